#include "views/steps/tally_panel.h"

#include <QHeaderView>

#include "views/panels/why_not_panel.h"
#include "views/style/text.h"

namespace passlens::views {
namespace {

constexpr int applied_column = 1;
constexpr int declined_column = 2;
constexpr int node_role = Qt::UserRole;
constexpr int step_role = Qt::UserRole + 1;

/// A count goes to the item and to all above it.
void add_count(QTreeWidgetItem* item, int column, int count) {
  for (; item != nullptr; item = item->parent()) {
    item->setData(column, Qt::DisplayRole, item->data(column, Qt::DisplayRole).toInt() + count);
    item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  }
}

}  // namespace

TallyPanel::TallyPanel(MainWindow& window) {
  const Session& session = window.session();
  window.add_panel({.title = tr("Counts"), .content = this, .key = tr("Alt+9")});
  setHeaderLabels({tr("Pass, rule and reason"), tr("Applied"), tr("Declined")});
  header()->setStretchLastSection(false);
  header()->setSectionResizeMode(0, QHeaderView::Stretch);
  connect(&session, &Session::compiled, this,
          [this, &session] { show_tallies(*session.debugger(), session.compilation()->tallies); });
  connect(&session, &Session::runs_compared, this, &TallyPanel::show_difference);
  connect(&session, &Session::opened, this, &QTreeWidget::clear);
  connect(this, &QTreeWidget::activated, this, [&window](const QModelIndex& cell) {
    const QModelIndex row = cell.siblingAtColumn(0);
    if (row.data(node_role).isValid()) ask_why_not(window, {row.data(node_role).toUInt(), row.data(step_role).toInt()});
  });
}

void TallyPanel::show_tallies(const Debugger& debugger, const std::vector<Tally>& tallies) {
  std::map<std::string_view, QTreeWidgetItem*> passes;
  for (const Tally& tally : tallies) {
    QTreeWidgetItem*& pass = passes[tally.pass];
    if (pass == nullptr) pass = new QTreeWidgetItem(this, {qt(tally.pass)});
    auto* rule = new QTreeWidgetItem(pass, {qt(tally.rule)});
    rule->setExpanded(true);
    add_count(rule, applied_column, tally.applied);
    add_count(rule, declined_column, 0);
    for (const auto& [reason, count] : tally.declined) {
      auto* item = new QTreeWidgetItem(rule, {qt(reason)});
      add_count(item, declined_column, count);
      const auto example = tally.examples.find(reason);
      if (example == tally.examples.end()) continue;
      item->setData(0, node_role, example->second.node);
      item->setData(0, step_role, example->second.step);
      item->setToolTip(0, tr("Double-click to see the first such node"));
    }
  }
  // The user's own rules are the ones that they came to see.
  for (const RuleFile& file : debugger.rule_files()) {
    const auto pass = passes.find(to_string(file.path().filename()));
    if (pass == passes.end()) continue;
    insertTopLevelItem(0, takeTopLevelItem(indexOfTopLevelItem(pass->second)));
    expandRecursively(indexFromItem(pass->second));
  }
}

void TallyPanel::show_difference(const RunDifference& difference) {
  constexpr std::size_t most_listed = 500;
  for (const auto& [title, rewrites] : {std::pair(tr("Gone since the last run"), &difference.gone),
                                        std::pair(tr("New since the last run"), &difference.added)}) {
    if (rewrites->empty()) continue;
    auto* group = new QTreeWidgetItem({title});
    insertTopLevelItem(0, group);
    add_count(group, applied_column, static_cast<int>(rewrites->size()));
    for (const Rewrite& rewrite : std::span(*rewrites).first(std::min(most_listed, rewrites->size()))) {
      new QTreeWidgetItem(group, {tr("%1 on '%2'").arg(qt(rewrite.rule), qt(rewrite.node_name))});
    }
    group->setExpanded(rewrites->size() <= 4);
  }
}

}  // namespace passlens::views
