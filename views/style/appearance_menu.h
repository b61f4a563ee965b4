#pragma once

#include <QMenu>
#include <functional>

namespace passlens::views {

/// An entry that is on or off. `name` is what it is remembered by, if it has one.
QAction* add_tick(QMenu* menu, const QString& text, const QString& name, bool is_on,
                  const std::function<void(bool)>& apply);

/// The submenus Theme and Text Size, for any window.
void add_appearance_menus(QMenu* menu);

}  // namespace passlens::views
