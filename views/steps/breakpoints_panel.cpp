#include "views/steps/breakpoints_panel.h"

#include <QBoxLayout>
#include <QCompleter>
#include <QHeaderView>
#include <QMenu>

#include "views/style/text.h"
#include "views/window/panels.h"

namespace passlens::views {

using Kind = Breakpoint::Kind;

BreakpointsPanel::BreakpointsPanel(MainWindow& window, StepTree& steps, Timeline& timeline)
    : window_(window),
      session_(window.session()),
      steps_(steps),
      timeline_(timeline),
      worker_(session_.add_worker()),
      breakpoints_(new Breakpoints(session_, this)) {
  for (const Kind kind : {Kind::pass, Kind::rule, Kind::op, Kind::node, Kind::verdict})
    kind_->addItem(qt(to_string(kind)));
  kind_->setCurrentIndex(static_cast<int>(Kind::rule));
  kind_->setObjectName("breakpoint kind");
  kind_->setAccessibleName(tr("What to break on"));
  subject_->setObjectName("breakpoint subject");
  subject_->setAccessibleName(tr("Its name"));
  subject_->setPlaceholderText(tr("Type a name to add"));
  auto* completer = new QCompleter(subjects_, this);
  completer->setCaseSensitivity(Qt::CaseInsensitive);
  completer->setFilterMode(Qt::MatchContains);
  subject_->setCompleter(completer);
  list_->setObjectName("breakpoints");
  list_->setAccessibleName(tr("Breakpoints, and how often each stops"));
  list_->setColumnCount(2);
  list_->setHeaderHidden(true);
  list_->setRootIsDecorated(false);
  list_->setTextElideMode(Qt::ElideMiddle);
  list_->setContextMenuPolicy(Qt::ActionsContextMenu);
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  show_when_empty(
      *list_,
      tr("F9 sets a breakpoint on the selected node, pass or rule. With none, F5 runs to the first bad rewrite."));
  auto* top = new QHBoxLayout;
  top->addWidget(kind_);
  top->addWidget(subject_, 1);
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins({});
  rows->setSpacing(2);
  rows->addLayout(top);
  rows->addWidget(list_);
  setFocusProxy(list_);

  window.add_panel({tr("Breakpoints"), this, Qt::LeftDockWidgetArea, tr("History"), tr("Alt+5")});
  add_actions();
  connect(&session_, &Session::compiled, this, &BreakpointsPanel::offer_subjects);
  connect(kind_, &QComboBox::currentIndexChanged, this, &BreakpointsPanel::offer_subjects);
  // Queued, since the completer fills the line in after it has passed the key on.
  connect(subject_, &QLineEdit::returnPressed, this, &BreakpointsPanel::add_typed, Qt::QueuedConnection);
  connect(completer, qOverload<const QString&>(&QCompleter::activated), this, &BreakpointsPanel::add_typed,
          Qt::QueuedConnection);
  connect(breakpoints_, &Breakpoints::changed, this, &BreakpointsPanel::refresh);
  connect(list_, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
    breakpoints_->enable(list_->indexOfTopLevelItem(item), item->checkState(0) == Qt::Checked);
  });
  connect(list_, &QTreeWidget::activated, this, [this](const QModelIndex& cell) {
    const std::vector<int>& hits = breakpoints_->entries().at(cell.row()).hits;
    const auto next = std::ranges::upper_bound(hits, session_.current_step());
    if (!hits.empty()) session_.go_to(next != hits.end() ? *next : hits.front());
  });
  refresh();
}

void BreakpointsPanel::add_actions() {
  using Direction = Breakpoints::Direction;
  Menus& menus = window_.menus();
  QMenu* menu = menus.menu(tr("&Debug"));
  continue_ = menus.add(menu, tr("&Continue"), {tr("F5")}, [this] { breakpoints_->run(Direction::forwards); });
  timeline_.add_button(continue_);
  menus.add(menu, tr("Continue &Backwards"), {tr("Ctrl+Shift+F5")},
            [this] { breakpoints_->run(Direction::backwards); });
  menu->addSeparator();
  menus.add(menu, tr("&Toggle Breakpoint"), {tr("F9")}, [this] { toggle_at_focus(); });
  QMenu* kinds = menu->addMenu(tr("Break &On"));
  for (const auto& [text, kind] : {std::pair(tr("This &Pass"), Kind::pass),
                                   {tr("This &Rule"), Kind::rule},
                                   {tr("The Selected &Op"), Kind::op},
                                   {tr("The Selected &Node"), Kind::node}}) {
    QAction* action = menus.add(kinds, text, {}, [this, kind] { toggle_here(kind); });
    if (kind == Kind::op) action->setShortcut(tr("Ctrl+F9"));
  }
  kinds->addSeparator();
  for (const std::string& verdict : subjects_for(Kind::verdict, History({}))) {
    menus.add(kinds, tr("Verdict: %1").arg(qt(verdict)), {},
              [this, verdict] { breakpoints_->toggle({Kind::verdict, verdict}); });
  }
  menus.add(menu, tr("&New Breakpoint…"), {tr("Ctrl+B")}, [this] {
    window_.show_panel(tr("Breakpoints"));
    subject_->setFocus();
  });
  confine_to(*list_, menus.add(menu, tr("&Remove Breakpoint"), {QKeySequence::Delete}, [this] {
    if (const int row = list_->currentIndex().row(); row >= 0)
      breakpoints_->toggle(Breakpoint(breakpoints_->entries().at(row).breakpoint));
  }));
  menus.add(menu, tr("Remove A&ll Breakpoints"), {tr("Ctrl+Shift+F9")}, [this] { breakpoints_->clear(); });
}

void BreakpointsPanel::offer_subjects() {
  // A pass or a rule that has taken no step yet may be the very one that the user is working on.
  QStringList planned;
  for (const Phase& phase : session_.debugger()->plan()) {
    for (const Pass& pass : phase.passes) {
      if (typed_kind() == Kind::pass) planned << qt(pass.name);
      for (const Rule& rule : typed_kind() == Kind::rule ? std::span(pass.rules) : std::span<const Rule>())
        planned << qt(rule.name);
    }
  }
  const auto job = [this, planned, kind = typed_kind(),
                    history = session_.debugger()->history()](const Worker::Context& context) {
    QStringList names;
    for (const std::string& subject : subjects_for(kind, *history)) names << qt(subject);
    names << planned;
    names.removeDuplicates();
    context.report([this, names] { subjects_->setStringList(names); });
  };
  worker_.start(job, failure_to(session_));
}

void BreakpointsPanel::add_typed() {
  const QString typed = subject_->text().trimmed();
  if (typed.isEmpty()) return;
  // Part of a name will do if only one name has it. Any other is kept, since it may come up in a later run.
  const QStringList matches = subjects_->stringList().filter(typed, Qt::CaseInsensitive);
  const QString subject = matches.size() == 1 ? matches.front() : typed;
  if (typed_kind() == Kind::verdict && !matches.contains(subject)) {
    note(session_, tr("The verdicts are: %1").arg(subjects_->stringList().join(", ")));
    return;
  }
  breakpoints_->add({typed_kind(), subject.toStdString()});
  subject_->clear();
}

void BreakpointsPanel::toggle_here(Kind kind) {
  const NodeVersion node = session_.debugger()->history()->latest(subject_of(session_).node);
  const bool is_of_node = kind == Kind::op || kind == Kind::node;
  if (is_of_node && node) {
    breakpoints_->toggle({kind, kind == Kind::op ? std::string(node->op->name) : lasting_name(*node)});
  } else if (!is_of_node && session_.current_step() > 0) {
    const Step& step = session_.step(session_.shown_range().first);
    breakpoints_->toggle({kind, std::string(kind == Kind::pass ? step.pass : step.rule)});
  } else {
    note(session_, tr("There is no %1 here to break on").arg(qt(to_string(kind))));
  }
}

void BreakpointsPanel::toggle_at_focus() {
  const QModelIndex row = steps_.currentIndex();
  const bool is_on_node = session_.followed() && !steps_.hasFocus();
  toggle_here(is_on_node || session_.current_step() == 0 ? Kind::node
              : steps_.steps().is_pass(row)              ? Kind::pass
                                                         : Kind::rule);
}

void BreakpointsPanel::refresh() {
  const QSignalBlocker blocker(list_);
  const std::vector<Breakpoints::Entry>& entries = breakpoints_->entries();
  while (list_->topLevelItemCount() > std::ssize(entries)) delete list_->topLevelItem(list_->topLevelItemCount() - 1);
  for (int row = 0; row < std::ssize(entries); ++row) {
    const auto& [breakpoint, is_enabled, hits] = entries[row];
    QTreeWidgetItem* item = row < list_->topLevelItemCount() ? list_->topLevelItem(row) : new QTreeWidgetItem(list_);
    const bool is_open = breakpoint.kind == Kind::verdict && !session_.has_whole_report();
    item->setCheckState(0, is_enabled ? Qt::Checked : Qt::Unchecked);
    item->setText(0, describe(breakpoint));
    item->setToolTip(0, tooltip(describe(breakpoint)));
    item->setText(1, is_open ? tr("F5 checks") : hits.size() == 1 ? tr("1 stop") : tr("%L1 stops").arg(hits.size()));
    item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
  }
  const QString goal = breakpoints_->is_any_enabled() ? tr("Run to next breakpoint") : tr("Run to first bad rewrite");
  continue_->setIconText(goal);
  continue_->setToolTip(QString("%1 (%2)").arg(goal, continue_->shortcut().toString(QKeySequence::NativeText)));
  steps_.steps().mark(breakpoints_->stops());
  steps_.viewport()->update();
  timeline_.mark_stops(breakpoints_->stops());
}

}  // namespace passlens::views
