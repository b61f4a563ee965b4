#include "views/compare/pair_panels.h"

#include <QHeaderView>
#include <QScopedValueRollback>

#include "core/triage/compare/contrast.h"
#include "views/canvas/side_by_side.h"
#include "views/style/text.h"

namespace passlens::views {

PairsTable::PairsTable(QWidget* parent) : QTreeView(parent) {
  setAccessibleName(tr("The pairs of tensors"));
  sorted_.setSourceModel(&pairs_);
  sorted_.setSortRole(PairsModel::sort_role);
  setModel(&sorted_);
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setAllColumnsShowFocus(true);
  setTextElideMode(Qt::ElideMiddle);
  setSortingEnabled(true);
  sortByColumn(PairsModel::order, Qt::AscendingOrder);
  header()->setStretchLastSection(false);
  header()->setSectionResizeMode(QHeaderView::Stretch);
  header()->setResizeContentsPrecision(100);
  for (const int column :
       {PairsModel::order, PairsModel::verdict, PairsModel::made_here, PairsModel::in_all, PairsModel::op})
    header()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
  connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& current) {
    if (current.isValid() && !is_marking_) Q_EMIT chosen(sorted_.mapToSource(current).row());
  });
}

void PairsTable::show_report(const pairing::Report* report) { pairs_.show(report); }

void PairsTable::mark(int pair) {
  const QScopedValueRollback marking(is_marking_, true);
  setCurrentIndex(sorted_.mapFromSource(pairs_.index(pair, 0)));
  scrollTo(currentIndex());
}

RegionsPanel::RegionsPanel(QWidget* parent) : QTextBrowser(parent) {
  setAccessibleName(tr("The regions of the selected pair"));
  setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
}

void RegionsPanel::show_pair(const pairing::Pair& pair) {
  SideBySide table(Theme(palette()), "A", "B");
  std::vector<pairing::Contrast> lines = contrast(pair);
  // What differs must be seen without scrolling.
  std::ranges::stable_partition(lines,
                                [](const pairing::Contrast& line) { return line.differs || line.name == "ops"; });
  for (const auto& [name, texts, differs] : lines) table.add_row(name, texts[0], texts[1], differs);
  QString remarks = tr("Evidence: %1.").arg(html(pair.grounds()));
  if (!pair.place.empty()) remarks += tr(" In %1.").arg(html(pair.place));
  if (!pair.local.why.empty()) remarks += " " + html(pairing::as_sentence(pair.local.why));
  if (pair.local.clipped >= 0.005)
    remarks += tr(" Saturation cuts off %1% of the signal.").arg(qRound(100 * pair.local.clipped));
  setHtml(QString("<div><b>%1</b> &nbsp;%2</div>%3").arg(status_text(pair.local.status), remarks, table.html()));
}

PairValues::PairValues(ComparisonSession& session, QWidget* parent) : TensorViewer(parent), session_(session) {
  feeding_->setObjectName("feeding");
  feeding_->setAccessibleName(tr("How the two tensors are computed"));
  feeding_->setToolTip(
      tr("Fed the same, the regions show only the error that they make. On their own, inherited error shows too."));
  feeding_->addItems({tr("Fed the same"), tr("On their own")});
  add_control(feeding_);
  connect(this, &TensorViewer::save_requested, &session, &ComparisonSession::save);
  connect(feeding_, &QComboBox::currentIndexChanged, this, [this] { show_pair(pair_); });
  connect(&session, &ComparisonSession::value_computed, this, [this](const ValueReport& report) {
    if (pair_ != nullptr) show_report(report);
  });
}

void PairValues::show_pair(const pairing::Pair* pair) {
  pair_ = pair;
  show_message(pair == nullptr ? tr("No pair is selected.") : tr("Computing…"));
  if (pair != nullptr) session_.compute(*pair, feeding_->currentIndex() == 0);
}

}  // namespace passlens::views
