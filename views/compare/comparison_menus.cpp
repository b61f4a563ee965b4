#include "views/compare/comparison_menus.h"

#include <QFileDialog>
#include <QMenuBar>

#include "views/style/appearance_menu.h"
#include "views/style/text.h"

namespace passlens::views {
namespace {

QString tr(const char* text) { return ComparisonWindow::tr(text); }

QAction* add(QMenu* menu, const char* text, const char* keys, const std::function<void()>& run) {
  QAction* action = menu->addAction(tr(text), menu, run);
  action->setShortcuts(QKeySequence::listFromString(keys));
  return action;
}

void add_toggle(QMenu* menu, const char* text, const char* keys, const std::function<void(bool)>& apply) {
  QAction* action = add(menu, text, keys, [] {});
  action->setCheckable(true);
  QObject::connect(action, &QAction::toggled, menu, apply);
}

/// The selected pair if it differs, and otherwise the first that does, if any does.
const pairing::Pair* pair_of_interest(const ComparisonWindow& window) {
  const pairing::Pair* first = window.report()->first_divergence();
  const pairing::Pair* selected = window.pair();
  return first == nullptr || (selected != nullptr && selected->local.status == pairing::Status::differs) ? selected
                                                                                                         : first;
}

void add_file_menu(ComparisonWindow& window) {
  ComparisonSession& session = window.session();
  const auto folder = [&session] { return session.options().other.parent_path(); };
  QMenu* menu = window.menuBar()->addMenu(tr("&File"));
  add(menu, "Load &Inputs and Saved Tensors…", "Ctrl+I", [&window, folder] {
    const QString file =
        QFileDialog::getOpenFileName(&window, tr("Load tensors"), qt_path(folder()), tr("NumPy archives (*.npz)"));
    if (!file.isEmpty()) window.load_tensors(to_path(file));
  });
  add(menu, "Re&load", "Ctrl+R", [&session] { session.open(session.options()); });
  menu->addSeparator();
  add(menu, "Export a &Reproducer…", "Ctrl+E", [&window, &session, folder] {
    const QString chosen =
        QFileDialog::getExistingDirectory(&window, tr("A folder for both regions"), qt_path(folder()));
    if (!chosen.isEmpty() && window.report() != nullptr && pair_of_interest(window) != nullptr)
      session.write_reproducer(*window.report(), *pair_of_interest(window), to_path(chosen));
  });
  add(menu, "&Export a Report or a Picture…", "Ctrl+Shift+E", [&window, &session, folder] {
    const Path file = ask_where_to_save(&window, tr("Export"), folder() / "comparison",
                                        {"HTML (*.html)", "SVG (*.svg)", "PNG (*.png)", "PDF (*.pdf)"});
    if (!file.empty() && window.report() != nullptr)
      session.export_file(file, window.report() == &session.result()->report ? window.pair() : nullptr);
  });
  menu->addSeparator();
  add(menu, "&Close", "Ctrl+W; Ctrl+Q", [&window] { window.close(); });
}

void add_compare_menu(ComparisonWindow& window) {
  QMenu* menu = window.menuBar()->addMenu(tr("&Compare"));
  add(menu, "&First Divergence", "F5", [&window] { window.go_to_first_divergence(); });
  add(menu, "&Next Divergence", "F10; Ctrl+Right", [&window] { window.go_to_neighbour(1, true); });
  add(menu, "&Previous Divergence", "Shift+F10; Ctrl+Left", [&window] { window.go_to_neighbour(-1, true); });
  add(menu, "Ne&xt Pair", "F11; Right", [&window] { window.go_to_neighbour(1, false); });
  add(menu, "Pre&vious Pair", "Ctrl+Shift+F11; Left", [&window] { window.go_to_neighbour(-1, false); });
  menu->addSeparator();
  add(menu, "P&in to a Node of the Other File", "Ctrl+P", [&window] { window.begin_pin(); });
  add(menu, "&Unpin", "Ctrl+Shift+P", [&window] { window.unpin(); });
  menu->addSeparator();
  add_toggle(menu, "Against the Saved &Tensors", "Ctrl+D", [&window](bool is_on) { window.show_device(is_on); });
  add(menu, "&Stop Work", "Shift+F5", [&window] { window.session().cancel(); });
}

void add_view_menu(ComparisonWindow& window, const QList<QDockWidget*>& docks) {
  QMenu* menu = window.menuBar()->addMenu(tr("&View"));
  const auto for_both = [&window](const std::function<void(Camera&)>& move) {
    return [&window, move] {
      for (std::size_t side = 0; side < 2; ++side) move(window.pane(side).camera());
    };
  };
  add(menu, "&Find a Node…", "Ctrl+F", [&window] {
    const bool is_in_a = window.pane(1).isHidden() || window.pane(0).isAncestorOf(window.focusWidget());
    window.pane(is_in_a ? 0 : 1).begin_search();
  });
  add(menu, "Zoom &In", "Ctrl++; Ctrl+=; Shift+Up", for_both([](Camera& camera) { camera.zoom_by(1.25); }));
  add(menu, "Zoom &Out", "Ctrl+-; Shift+Down", for_both([](Camera& camera) { camera.zoom_by(0.8); }));
  add(menu, "&Whole Graphs", "Ctrl+Shift+0", for_both(&Camera::fit_all));
  add(menu, "&Back to the Pair", "Ctrl+0; Shift+Backspace", for_both(&Camera::reset));
  add_toggle(menu, "Paint Inh&erited Error Too", "Ctrl+T", [&window](bool is_on) { window.paint_by(!is_on); });
  menu->addSeparator();
  add_appearance_menus(menu);
  menu->addSeparator();
  for (const QDockWidget* dock : docks) menu->addAction(dock->toggleViewAction());
}

}  // namespace

void add_comparison_menus(ComparisonWindow& window, const QList<QDockWidget*>& docks, QMenu& value_menu) {
  add_file_menu(window);
  add_compare_menu(window);
  add_view_menu(window, docks);
  window.menuBar()->addMenu(&value_menu)->setText(tr("V&alue"));
}

}  // namespace passlens::views
