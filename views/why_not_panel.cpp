#include "views/why_not_panel.h"

#include <QHeaderView>

#include "core/ir/text.h"
#include "views/text.h"

namespace passlens::views {
namespace {

enum Column : std::uint8_t { rule_column, reason_column, node_column, line_column };

}  // namespace

WhyNotPanel::WhyNotPanel(Session& session, QWidget* parent) : QTreeWidget(parent), session_(session) {
  setHeaderLabels({tr("Rule"), tr("What it says of the selected node"), tr("About"), tr("Line")});
  setRootIsDecorated(false);
  header()->setStretchLastSection(false);
  header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  header()->setSectionResizeMode(reason_column, QHeaderView::Stretch);
  connect(&session, &Session::opened, this, &QTreeWidget::clear);
  connect(&session, &Session::inspected, this, [this] {
    clear();
    if (!visibleRegion().isEmpty()) session_.ask_why_not();
  });
  connect(&session, &Session::answered, this, &WhyNotPanel::show_answers);
  connect(this, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
    if (item != nullptr) session_.highlight(answers_.at(indexOfTopLevelItem(item)).matched);
  });
  connect(this, &QTreeWidget::clicked, this, &WhyNotPanel::follow);
  connect(this, &QTreeWidget::activated, this,
          [this](const QModelIndex& cell) { follow(cell.siblingAtColumn(line_column)); });
}

void WhyNotPanel::show_answers(const std::vector<Answer>& answers) {
  clear();
  // The user's own rules go first, and then the latest in the pipeline.
  answers_.assign(answers.rbegin(), answers.rend());
  std::ranges::stable_partition(answers_, [](const Answer& answer) {
    return answer.outcome.where.line > 0 && !answer.outcome.where.file.starts_with("core/");
  });
  QFont link = font();
  link.setUnderline(true);
  for (const auto& [pass, rule, outcome, matched] : answers_) {
    const NodeVersion objection = session_.debugger()->history()->latest(outcome.objection);
    const QString reason = outcome.is_applied ? tr("✓ it would apply") : qt(outcome.reason);
    const QString line = outcome.where.line > 0 ? qt(to_string(outcome.where)).section('/', -1) : "";
    auto* item = new QTreeWidgetItem(this, {qt(rule), reason, objection ? qt(label(*objection)) : "", line});
    item->setToolTip(rule_column, tooltip(qt(pass)));
    item->setToolTip(reason_column, tooltip(reason));
    for (const int column : {node_column, line_column}) {
      item->setFont(column, link);
      item->setForeground(column, palette().link());
    }
  }
  setCurrentItem(topLevelItem(0));
}

void WhyNotPanel::follow(const QModelIndex& cell) {
  const Answer& answer = answers_.at(cell.row());
  if (cell.data().toString().isEmpty()) return;
  if (cell.column() == node_column) session_.reveal(answer.outcome.objection);
  if (cell.column() == line_column) {
    Q_EMIT line_chosen(answer.outcome.where,
                       QString("%1: %2").arg(qt(answer.rule), cell.siblingAtColumn(reason_column).data().toString()));
  }
}

}  // namespace passlens::views
