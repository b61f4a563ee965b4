#include "views/style/appearance_menu.h"

#include <QActionGroup>

#include "views/style/appearance.h"

namespace passlens::views {
namespace {

QString tr(const char* text) { return QObject::tr(text); }

void add_choice(QMenu* menu, QActionGroup* group, const QString& text, const QString& name,
                const std::function<bool()>& is_chosen, const std::function<void()>& choose) {
  QAction* action = add_tick(menu, text, name, is_chosen(), [is_chosen, choose](bool is_on) {
    if (is_on && !is_chosen()) choose();
  });
  group->addAction(action);
  // Another window may have made the choice.
  QObject::connect(menu, &QMenu::aboutToShow, action, [action, is_chosen] { action->setChecked(is_chosen()); });
}

void add_themes(QMenu* menu) {
  auto* group = new QActionGroup(menu);
  const auto add = [&](const QString& text, const QString& name, Scheme scheme) {
    add_choice(
        menu, group, text, name, [scheme] { return chosen_scheme() == scheme; }, [scheme] { set_scheme(scheme); });
  };
  add(tr("Follow the &System"), "theme_system", Scheme::system);
  add(tr("&Light"), "theme_light", Scheme::light);
  add(tr("&Dark"), "theme_dark", Scheme::dark);
}

void add_text_sizes(QMenu* menu) {
  constexpr std::array scales{1.0, 1.25, 1.5, 1.75, 2.0};
  auto* group = new QActionGroup(menu);
  const auto move_by = [=](int distance) {
    return [=] {
      const auto now = std::ranges::find(scales, text_scale()) - scales.begin();
      if (QAction* next = group->actions().value(now + distance)) next->trigger();
    };
  };
  menu->addAction(tr("&Larger"), QKeySequence(tr("Ctrl+]")), group, move_by(1));
  menu->addAction(tr("&Smaller"), QKeySequence(tr("Ctrl+[")), group, move_by(-1));
  menu->addSeparator();
  for (const double scale : scales) {
    add_choice(
        menu, group, tr("%1%").arg(100 * scale), QString("text_%1").arg(100 * scale),
        [scale] { return text_scale() == scale; }, [scale] { set_text_scale(scale); });
  }
}

}  // namespace

QAction* add_tick(QMenu* menu, const QString& text, const QString& name, bool is_on,
                  const std::function<void(bool)>& apply) {
  QAction* action = menu->addAction(text);
  action->setObjectName(name);
  action->setCheckable(true);
  action->setChecked(is_on);
  QObject::connect(action, &QAction::toggled, action, apply);
  return action;
}

void add_appearance_menus(QMenu* menu) {
  add_themes(menu->addMenu(tr("T&heme")));
  add_text_sizes(menu->addMenu(tr("Text &Size")));
}

}  // namespace passlens::views
