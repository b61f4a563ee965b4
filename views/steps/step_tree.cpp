#include "views/steps/step_tree.h"

#include <QHeaderView>
#include <QScopedValueRollback>

#include "views/window/panels.h"

namespace passlens::views {

StepTree::StepTree(Session& session, QWidget* parent) : QTreeView(parent), session_(session), model_(session) {
  setModel(&model_);
  setAccessibleName(tr("Phases, passes and steps"));
  setUniformRowHeights(true);
  setHeaderHidden(true);
  setIndentation(10);
  setTextElideMode(Qt::ElideMiddle);
  setSelectionMode(ContiguousSelection);
  header()->setStretchLastSection(false);
  header()->setSectionResizeMode(0, QHeaderView::Stretch);
  empty_note_ = show_when_empty(*this, {});
  connect(&session, &Session::step_changed, this, &StepTree::follow_session);
  connect(&session, &Session::verdicts_arrived, viewport(), qOverload<>(&QWidget::update));
  connect(&session, &Session::compiled, this, [this] {
    if (!model_.is_filtered()) empty_note_->setText(tr("No rule changes this model."));
  });
  connect(&model_, &QAbstractItemModel::modelReset, this, &StepTree::open_rows);
  connect(&model_, &QAbstractItemModel::rowsInserted, this, [this](const QModelIndex& under, int row) {
    if (!under.isValid()) expand(model_.index(row, 0));
  });
}

int StepTree::listed_from(int step) const {
  const auto found = std::ranges::lower_bound(model_.listed(), step);
  if (found != model_.listed().end()) return *found;
  return model_.is_filtered() ? session_.current_step() : session_.step_count();
}

int StepTree::listed_up_to(int step) const {
  const auto found = std::ranges::upper_bound(model_.listed(), step);
  if (found != model_.listed().begin()) return *std::prev(found);
  return model_.is_filtered() ? session_.shown_range().first : 0;
}

int StepTree::next_listed() const {
  const StepRange shown = session_.shown_range();
  return listed_from(shown.size() > 1 ? shown.first : shown.last + 1);
}

StepRange StepTree::pass_of(int step) const {
  return step == 0 ? StepRange() : pass_around(*session_.debugger()->history(), step);
}

void StepTree::next_rewrite() { session_.go_to(next_listed()); }

void StepTree::previous_rewrite() { session_.go_to(listed_up_to(session_.shown_range().first - 1)); }

void StepTree::next_pass() { session_.go_to(listed_from(pass_of(session_.current_step()).last + 1)); }

void StepTree::previous_pass() {
  const int step = listed_up_to(session_.shown_range().first - 1);
  session_.go_to(step == 0 ? 0 : std::min(step, listed_from(pass_of(step).first)));
}

void StepTree::finish_pass() {
  const int step = next_listed();
  session_.go_to(std::max(step, listed_up_to(pass_of(step).last)));
}

void StepTree::open_rows() {
  constexpr std::size_t most_steps_laid_open = 200;
  header()->resizeSection(1, fontMetrics().horizontalAdvance("✓ 00,000") + 8);
  empty_note_->setText(model_.is_filtered()                ? tr("No step matches.")
                       : session_.compilation() != nullptr ? tr("No rule changes this model.")
                                                           : QString());
  expandToDepth(model_.is_filtered() && model_.listed().size() <= most_steps_laid_open ? 1 : 0);
  follow_session();
}

void StepTree::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
  QTreeView::selectionChanged(selected, deselected);
  if (is_leading_) return;
  const QScopedValueRollback leading(is_leading_, true);
  StepRange whole{session_.step_count(), 0};
  for (const QItemSelectionRange& rows : selectionModel()->selection()) {
    for (int row = rows.top(); row <= rows.bottom(); ++row) {
      const QModelIndex index = model_.index(row, 0, rows.parent());
      // A heading that a drag has passed over says no more than the rows beneath it.
      if (isExpanded(index) && selectionModel()->selection().size() > 1) continue;
      const StepRange range = model_.range_of(index).value_or(whole);
      whole = {std::min(whole.first, range.first), std::max(whole.last, range.last)};
    }
  }
  if (whole.last > 0) session_.show_steps(whole);
}

void StepTree::follow_session() {
  if (is_leading_) return;
  const QScopedValueRollback leading(is_leading_, true);
  const StepRange shown = session_.shown_range();
  QModelIndex last = model_.index_of(shown.last);
  QModelIndex first = model_.index_of(shown.first);
  for (QModelIndex group = last.parent(); shown.size() > 1 && group.isValid(); group = group.parent()) {
    if (model_.range_of(group) != shown) continue;
    first = last = group;
    break;
  }
  const std::optional<StepRange> was = model_.range_of(currentIndex());
  if (opened_pass_ != last.parent()) {
    collapse(opened_pass_);
    opened_pass_ = isExpanded(last.parent()) ? QModelIndex() : last.parent();
  }
  QItemSelection rows(first.parent() == last.parent() && first.isValid() ? first : last, last);
  if (first.parent() != last.parent()) rows.select(first, first);
  selectionModel()->setCurrentIndex(last, QItemSelectionModel::NoUpdate);
  selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  if (last.isValid()) scrollTo(last, was && std::abs(was->last - shown.last) <= 1 ? EnsureVisible : PositionAtCenter);
}

}  // namespace passlens::views
