#include "views/view_menu.h"

#include <QActionGroup>
#include <QMenu>

#include "views/appearance.h"
#include "views/graph_pane.h"
#include "views/model_watcher.h"

namespace passlens::views {
namespace {

/// `name` is what it is remembered by.
QAction* add_tick(QMenu* menu, const QString& text, const QString& name, bool is_on,
                  const std::function<void(bool)>& apply) {
  QAction* action = menu->addAction(text);
  action->setObjectName(name);
  action->setCheckable(true);
  action->setChecked(is_on);
  QObject::connect(action, &QAction::toggled, action, apply);
  return action;
}

void add_choice(QMenu* menu, QActionGroup* group, const QString& text, const QString& name,
                const std::function<void()>& apply) {
  group->addAction(add_tick(menu, text, name, group->actions().isEmpty(), [apply](bool is_on) {
    if (is_on) apply();
  }));
}

void add_themes(QMenu* menu) {
  auto* group = new QActionGroup(menu);
  add_choice(menu, group, QObject::tr("Follow the &System"), "theme_system", [] { set_scheme(Scheme::system); });
  add_choice(menu, group, QObject::tr("&Light"), "theme_light", [] { set_scheme(Scheme::light); });
  add_choice(menu, group, QObject::tr("&Dark"), "theme_dark", [] { set_scheme(Scheme::dark); });
}

void add_text_sizes(Menus& menus, QMenu* menu) {
  auto* group = new QActionGroup(menu);
  const auto move_by = [group](int distance) {
    return [group, distance] {
      QAction* next = group->actions().value(group->actions().indexOf(group->checkedAction()) + distance);
      if (next != nullptr) next->setChecked(true);
    };
  };
  menus.add(menu, QObject::tr("&Larger"), {QObject::tr("Ctrl+]")}, move_by(1), false);
  menus.add(menu, QObject::tr("&Smaller"), {QObject::tr("Ctrl+[")}, move_by(-1), false);
  menu->addSeparator();
  for (const int percent : {100, 125, 150, 175, 200}) {
    add_choice(menu, group, QObject::tr("%1%").arg(percent), QString("text_%1").arg(percent),
               [percent] { set_text_scale(percent / 100.0); });
  }
}

void add_pane_ticks(MainWindow& window, QMenu* menu) {
  auto* before = window.findChild<GraphPane*>("before");
  auto* after = window.findChild<GraphPane*>("after");
  add_tick(menu, QObject::tr("Na&mes as Titles"), "names", false, [before, after](bool is_on) {
    for (GraphPane* pane : {before, after}) pane->set_titles_are_names(is_on);
  })->setShortcut(QObject::tr("Ctrl+U"));
  add_tick(menu, QObject::tr("Minima&p"), "minimap", true, [after](bool is_on) {
    after->set_has_minimap(is_on);
  })->setShortcut(QObject::tr("Ctrl+M"));
  add_tick(menu, QObject::tr("Anima&te Steps"), "animation", true, [after](bool is_on) { after->set_animated(is_on); });
  after->set_animated(true);
}

}  // namespace

void add_looking(MainWindow& window) {
  new ModelWatcher(window.session(), window.banner());
  QMenu* view = window.menus().menu(QObject::tr("&View"));
  view->addSeparator();
  add_pane_ticks(window, view);
  view->addSeparator();
  add_themes(view->addMenu(QObject::tr("T&heme")));
  add_text_sizes(window.menus(), view->addMenu(QObject::tr("Text &Size")));
}

}  // namespace passlens::views
