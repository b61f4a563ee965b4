#include "views/window/debugging.h"

#include <QInputDialog>
#include <QMenu>
#include <QRegularExpression>

#include "views/canvas/graph_pane.h"
#include "views/panels/diff_panel.h"
#include "views/panels/findings_panel.h"
#include "views/panels/history_panel.h"
#include "views/panels/source_view.h"
#include "views/panels/watch_panel.h"
#include "views/panels/why_not_panel.h"
#include "views/steps/breakpoints_panel.h"
#include "views/steps/pipeline_panel.h"
#include "views/steps/steps_panel.h"
#include "views/steps/tally_panel.h"
#include "views/window/panels.h"

namespace passlens::views {
namespace {

QString tr(const char* text) { return MainWindow::tr(text); }

void ask_for_steps(MainWindow& window) {
  Session& session = window.session();
  const QString text = QInputDialog::getText(&window, tr("Go to step"), tr("A step, or a range such as 10-40:"));
  if (text.isEmpty()) return;
  const QRegularExpressionMatch match =
      QRegularExpression(R"(^\s*(\d{1,9})(?:\s*(?:-|–|\.\.|to)\s*(\d{1,9}))?\s*$)").match(text);
  const int one = match.captured(1).toInt();
  const int other = match.hasCaptured(2) ? match.captured(2).toInt() : one;
  if (!match.hasMatch() || std::max(one, other) > session.step_count()) {
    note(session, tr("There is no step '%1': they go from 0 to %2").arg(text, QString::number(session.step_count())));
    return;
  }
  session.show_steps({std::min(one, other), std::max(one, other)});
}

void add_range_actions(MainWindow& window) {
  Session& session = window.session();
  Menus& menus = window.menus();
  QMenu* menu = menus.menu(tr("&Step"));
  menus.add(menu, tr("&Go to Step or Range…"), {tr("Ctrl+G")}, [&window] { ask_for_steps(window); });
  menu->addSeparator();
  menus.add(menu, tr("Show the &Whole Pass"), {tr("Ctrl+P")}, [&session] {
    const int first = session.shown_range().first;
    if (first == 0) return;
    const StepRange pass = pass_around(*session.debugger()->history(), first);
    session.show_steps(pass == session.shown_range() ? StepRange{first, first} : pass);
  });
  menus.add(menu, tr("Show the Whole P&ipeline"), {}, [&session] { session.show_steps({1, session.step_count()}); });
  menus.add(menu, tr("Take In One &Later Step"), {tr("Shift+Right")},
            [&session] { session.show_steps({session.shown_range().first, session.current_step() + 1}); });
  menus.add(menu, tr("Take In &One Earlier Step"), {tr("Shift+Left")},
            [&session] { session.show_steps({session.shown_range().first - 1, session.current_step()}); });
}

void add_selection_actions(MainWindow& window, StepTree& steps) {
  Session& session = window.session();
  Menus& menus = window.menus();
  QMenu* menu = menus.menu(tr("&Debug"));
  menus.add(menu, tr("&Show the Selected Node"), {tr("F6")}, [&window, &session] {
    session.point_out(session.selection().either().node);
    window.findChild<GraphPane*>("after")->setFocus();
  });
  QAction* release =
      menus.add(menu, tr("Stop &Following the Selected Node"), {tr("Esc")}, [&session] { session.select({}); });
  confine_to(steps, release);
  for (GraphPane* pane : window.findChildren<GraphPane*>()) confine_to(*pane, release);
}

}  // namespace

void add_debugging(MainWindow& window, StepTree* steps) {
  Session& session = window.session();
  add_range_actions(window);
  window.add_panel({tr("Passes"), new StepsPanel(window, steps), Qt::LeftDockWidgetArea, {}, tr("Alt+1")});
  auto* source = new SourceView(session);
  window.add_panel({.title = tr("Rule"), .content = source, .key = tr("Alt+6")});
  // Each of these docks itself, and so finds its owner.
  new HistoryPanel(window);
  new BreakpointsPanel(window, *steps, *window.findChild<Timeline*>());
  window.menus().menu(tr("&Debug"))->addSeparator();
  new WatchPanel(window);
  add_selection_actions(window, *steps);
  new DiffPanel(window);
  new FindingsPanel(window);
  const auto* why_not = new WhyNotPanel(window);
  new TallyPanel(window);
  new PipelinePanel(window, *new OpsPanel(window));
  QObject::connect(why_not, &WhyNotPanel::line_chosen, source,
                   [&window, source](const Source& line, const QString& remark) {
                     window.show_panel(tr("Rule"));
                     source->show_line(line, remark);
                   });
}

}  // namespace passlens::views
