#include "views/panels/why_not_panel.h"

#include <QHeaderView>

#include "core/ir/text.h"
#include "views/style/text.h"
#include "views/window/panels.h"

namespace passlens::views {
namespace {

enum Column : std::uint8_t { rule_column, reason_column, node_column, line_column };

}  // namespace

WhyNotPanel::WhyNotPanel(MainWindow& window) : window_(window), session_(window.session()) {
  setHeaderLabels({tr("Rule"), tr("What it says of the selected node"), tr("About"), tr("Line")});
  setRootIsDecorated(false);
  header()->setStretchLastSection(false);
  header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  header()->setSectionResizeMode(reason_column, QHeaderView::Stretch);
  QLabel* empty = show_when_empty(*this, {});
  const std::function<void()> ask =
      when_seen(*window.add_panel({.title = tr("Why not"), .content = this, .key = tr("Ctrl+Y")}),
                [this] { session_.ask_why_not(); });
  window.menus().add(window.menus().menu(tr("&Debug")), tr("&Apply a Rule to the Selected Node"), {tr("Ctrl+Return")},
                     [this] { apply_current(); });
  connect(&session_, &Session::opened, this, &QTreeWidget::clear);
  connect(&session_, &Session::step_changed, this, &QTreeWidget::clear);
  connect(&session_, &Session::inspected, this, [this, ask, empty] {
    empty->clear();
    clear();
    ask();
  });
  connect(&session_, &Session::answered, empty, [empty] { empty->setText(tr("No rule takes this op.")); });
  connect(&session_, &Session::answered, this, &WhyNotPanel::show_answers);
  connect(this, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
    if (item == nullptr) return;
    const Answer& answer = answers_.at(indexOfTopLevelItem(item));
    std::vector<NodeId> nodes = answer.matched;
    if (answer.outcome.objection != no_node) nodes.push_back(answer.outcome.objection);
    session_.highlight(std::move(nodes));
  });
  connect(this, &QTreeWidget::clicked, this, &WhyNotPanel::follow);
  connect(this, &QTreeWidget::activated, this,
          [this](const QModelIndex& cell) { follow(cell.siblingAtColumn(line_column)); });
}

void WhyNotPanel::show_answers(const std::vector<Answer>& answers) {
  clear();
  // The user's own rules go first, then those that would apply, and then the latest in the pipeline.
  answers_.assign(answers.rbegin(), answers.rend());
  std::ranges::stable_partition(answers_, [](const Answer& answer) { return answer.outcome.is_applied; });
  std::ranges::stable_partition(answers_, [](const Answer& answer) {
    return answer.outcome.where.line > 0 && !answer.outcome.where.file.starts_with("core/");
  });
  QFont link = font();
  link.setUnderline(true);
  for (const auto& [pass, rule, outcome, matched] : answers_) {
    const NodeVersion objection = session_.debugger()->history()->latest(outcome.objection);
    const QString reason = outcome.is_applied ? tr("✓ it would apply") : qt(outcome.reason);
    const QString line = outcome.where.line > 0 ? qt(to_string(outcome.where)).section('/', -1) : "";
    const QString about = outcome.is_applied ? tr("Apply") : objection ? qt(label(*objection)) : "";
    auto* item = new QTreeWidgetItem(this, {qt(rule), reason, about, line});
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
  if (cell.column() == node_column && answer.outcome.is_applied) session_.apply_by_hand(answer.rule);
  if (cell.column() == node_column && !answer.outcome.is_applied) session_.reveal(answer.outcome.objection);
  if (cell.column() == line_column) {
    Q_EMIT line_chosen(answer.outcome.where,
                       QString("%1: %2").arg(qt(answer.rule), cell.siblingAtColumn(reason_column).data().toString()));
  }
}

void WhyNotPanel::apply_current() {
  if (visibleRegion().isEmpty() || currentItem() == nullptr) {
    window_.show_panel(tr("Why not"));
    setFocus();
    note(session_, tr("Choose a rule that would apply, and press Ctrl+Return again"));
  } else if (const Answer& answer = answers_.at(currentIndex().row()); answer.outcome.is_applied) {
    session_.apply_by_hand(answer.rule);
  } else {
    setFocus();
    note(session_, tr("%1 declines: %2").arg(qt(answer.rule), qt(answer.outcome.reason)));
  }
}

void ask_why_not(MainWindow& window, Tally::Example example) {
  window.session().go_to(example.step);
  window.session().reveal(example.node);
  window.show_panel(WhyNotPanel::tr("Why not"));
}

}  // namespace passlens::views
