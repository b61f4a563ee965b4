#include "views/window/menus.h"

#include <QFileDialog>
#include <QMenuBar>

#include "views/style/arrow_icon.h"
#include "views/style/text.h"

namespace passlens::views {

Menus::Menus(QMainWindow& window, Session& session, Camera& camera, StepTree& steps)
    : window_(window), session_(session) {
  for (const char* title : {"&File", "&Step", "&Debug", "&Check", "P&ipeline", "&View"}) menu(tr(title));
  add_file_menu();
  add_step_menu(steps);
  add_check_menu();
  add_view_menu(camera);
  connect(&session, &Session::opened, this, [this] {
    for (QAction* action : model_actions_) action->setEnabled(true);
  });
}

QMenu* Menus::menu(const QString& title) {
  for (const QAction* entry : window_.menuBar()->actions()) {
    if (entry->text() == title) return entry->menu();
  }
  return window_.menuBar()->addMenu(title);
}

QAction* Menus::add(QMenu* menu, const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run,
                    bool needs_model) {
  QAction* action = menu->addAction(text, this, run);
  action->setShortcuts(keys);
  if (!action->shortcut().isEmpty())
    action->setToolTip(QString("%1 (%2)").arg(action->toolTip(), keys.front().toString(QKeySequence::NativeText)));
  action->setEnabled(!needs_model);
  if (needs_model) model_actions_.push_back(action);
  return action;
}

void Menus::add_file_menu() {
  QMenu* menu = this->menu(tr("&File"));
  add(menu, tr("&Open…"), {tr("Ctrl+O")}, [this] { choose_model(); }, false);
  add(menu, tr("Re&load"), {tr("Ctrl+R")},
      [this] { session_.open(session_.debugger()->model()->options, session_.debugger()->options()); });
  menu->addSeparator();
  add(menu, tr("Load &Inputs…"), {tr("Ctrl+I")},
      [this] { choose_file(tr("Load inputs"), tr("NumPy archives (*.npz)")); });
  add(menu, tr("&Add Rules…"), {tr("Ctrl+L")},
      [this] { choose_file(tr("Add rules"), tr("Rules (*.lua *.so *.dylib *.dll)")); });
  add(menu, tr("&Remove Added Rules"), {},
      [this] { session_.run_again({.name = session_.debugger()->options().name}); });
  menu->addSeparator();
  add(menu, tr("&Save Recording…"), {tr("Ctrl+S")}, [this] {
    if (const Path path = choose_output(tr("Save a recording"), "passlens"); !path.empty())
      session_.save_recording(path);
  });
  add(menu, tr("&Export the Result…"), {tr("Ctrl+E")}, [this] {
    const std::string suffix(session_.debugger()->result_format().suffixes.front().substr(1));
    if (const Path path = choose_output(tr("Export the result"), suffix.c_str()); !path.empty())
      session_.export_model(path);
  });
  menu->addSeparator();
  add(menu, tr("&Quit"), {tr("Ctrl+Q")}, [this] { window_.close(); }, false);
}

void Menus::add_step_menu(StepTree& steps) {
  QMenu* menu = this->menu(tr("&Step"));
  const auto add_button = [&](const QString& text, const QIcon& icon, const QList<QKeySequence>& keys,
                              const std::function<void()>& run) {
    stepping_actions_.emplace_back(add(menu, text, keys, run))->setIcon(icon);
  };
  add_button(tr("To the &Start"), arrow_icon(Arrow::to_bar, Qt::LeftArrow), {tr("Home"), tr("Ctrl+Home")},
             [this] { session_.go_to(0); });
  add_button(tr("Pre&vious Pass"), arrow_icon(Arrow::twin, Qt::LeftArrow),
             {tr("Ctrl+Shift+F10"), tr("Shift+F10"), tr("Ctrl+Left")}, [&steps] { steps.previous_pass(); });
  add_button(tr("&Previous Rewrite"), arrow_icon(Arrow::single, Qt::LeftArrow), {tr("Ctrl+Shift+F11"), tr("Left")},
             [&steps] { steps.previous_rewrite(); });
  add_button(tr("&Next Rewrite"), arrow_icon(Arrow::single, Qt::RightArrow), {tr("F11"), tr("Right")},
             [&steps] { steps.next_rewrite(); });
  add_button(tr("Ne&xt Pass"), arrow_icon(Arrow::twin, Qt::RightArrow), {tr("F10"), tr("Ctrl+Right")},
             [&steps] { steps.next_pass(); });
  add_button(tr("To the &End"), arrow_icon(Arrow::to_bar, Qt::RightArrow), {tr("End"), tr("Ctrl+End")},
             [this] { session_.go_to(session_.step_count()); });
  add(menu, tr("&Finish the Pass"), {tr("Shift+F11")}, [&steps] { steps.finish_pass(); });
}

void Menus::add_check_menu() {
  QMenu* menu = this->menu(tr("&Check"));
  add(menu, tr("&Run to First Bad Rewrite"), {tr("Ctrl+F5")}, [this] { session_.run_to_bad_rewrite(); });
  add(menu, tr("S&kip This Step"), {tr("Ctrl+K")}, [this] { session_.skip_step(session_.shown_range().first); });
  add(menu, tr("&Stop Work"), {tr("Shift+F5")}, [this] { session_.cancel(); }, false);
}

void Menus::add_view_menu(Camera& camera) {
  constexpr double zoom_step = 1.25;
  QMenu* menu = this->menu(tr("&View"));
  add(menu, tr("Zoom &In"), {tr("Ctrl++"), tr("Ctrl+="), tr("Shift+Up")}, [&camera] { camera.zoom_by(zoom_step); });
  add(menu, tr("Zoom &Out"), {tr("Ctrl+-"), tr("Shift+Down")}, [&camera] { camera.zoom_by(1 / zoom_step); });
  add(menu, tr("&Whole Graph"), {tr("Ctrl+Shift+0")}, [&camera] { camera.fit_all(); });
  add(menu, tr("&Back to the Rewrite"), {tr("Ctrl+0"), tr("Shift+Backspace")}, [this, &camera] {
    camera.reset();
    session_.point_out(no_node);
  });
}

void Menus::choose_model() {
  choose_file(tr("Open a model"),
              tr("Models and recordings (%1 *.passlens);;All files (*)").arg(qt(format_patterns())));
}

void Menus::choose_file(const QString& title, const QString& filter) {
  const QString file = QFileDialog::getOpenFileName(&window_, title, {}, filter);
  if (!file.isEmpty()) Q_EMIT file_chosen(to_path(file));
}

Path Menus::choose_output(const QString& title, const char* suffix) {
  const Path& model = session_.debugger()->model()->options.file;
  Path suggestion = Path(model).replace_extension(suffix);
  if (suggestion == model) suggestion.replace_extension(fmt::format("new.{}", suffix));
  return ask_where_to_save(&window_, title, suggestion, {QString("*.%1").arg(suffix)});
}

}  // namespace passlens::views
