#include "views/step_tree.h"

#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>

namespace passlens::views {

StepTree::StepTree(Session& session, QWidget* parent) : QTreeView(parent), session_(session), model_(session) {
  setModel(&model_);
  setAccessibleName(tr("Phases, passes and steps"));
  setUniformRowHeights(true);
  setHeaderHidden(true);
  setIndentation(12);
  setTextElideMode(Qt::ElideMiddle);
  header()->setStretchLastSection(false);
  header()->setSectionResizeMode(0, QHeaderView::Stretch);
  header()->resizeSection(1, fontMetrics().horizontalAdvance("✓ 00,000") + 8);
  connect(&session, &Session::step_changed, this, &StepTree::follow_session);
  connect(&session, &Session::verdicts_arrived, viewport(), qOverload<>(&QWidget::update));
  connect(&session, &Session::compiled, viewport(), qOverload<>(&QWidget::update));
  connect(&model_, &QAbstractItemModel::rowsInserted, this, [this](const QModelIndex& under, int row) {
    if (!under.isValid()) expand(model_.index(row, 0));
  });
}

void StepTree::next_pass() {
  const int step = session_.current_step();
  session_.go_to(step == 0 ? 1 : model_.pass_around(step).last + 1);
}

void StepTree::previous_pass() {
  const int step = session_.current_step();
  session_.go_to(step <= 1 ? 0 : model_.pass_around(step - 1).first);
}

void StepTree::finish_pass() {
  const int step = session_.current_step();
  if (step < session_.step_count()) session_.go_to(model_.pass_around(step + 1).last);
}

void StepTree::paintEvent(QPaintEvent* event) {
  QTreeView::paintEvent(event);
  if (model_.rowCount() > 0 || session_.compilation() == nullptr) return;
  QPainter(viewport())
      .drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, tr("No rule changes this model."));
}

void StepTree::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
  QTreeView::currentChanged(current, previous);
  if (!current.isValid() || is_leading_) return;
  const QScopedValueRollback leading(is_leading_, true);
  session_.go_to(model_.range_of(current).first);
}

void StepTree::follow_session() {
  if (is_leading_) return;
  const QScopedValueRollback leading(is_leading_, true);
  const QModelIndex step = model_.index_of(session_.current_step());
  const bool is_far =
      !currentIndex().isValid() || std::abs(model_.range_of(currentIndex()).first - session_.current_step()) > 1;
  if (opened_pass_ != step.parent()) {
    collapse(opened_pass_);
    opened_pass_ = isExpanded(step.parent()) ? QModelIndex() : step.parent();
  }
  setCurrentIndex(step);
  if (step.isValid()) scrollTo(step, is_far ? PositionAtCenter : EnsureVisible);
}

}  // namespace passlens::views
