#pragma once

#include "views/window/main_window.h"

namespace passlens::views {

/// Adds to `menu` the ways to give the graph more room: one pane in place of two, and no panels.
void add_room_actions(MainWindow& window, QMenu* menu);

}  // namespace passlens::views
