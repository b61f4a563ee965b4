#pragma once

#include "views/window/main_window.h"

namespace passlens::views {

/// Adds to the menus the ways to find, walk, show and export the graph, and the choice of theme and text size.
void add_looking(MainWindow& window);

}  // namespace passlens::views
