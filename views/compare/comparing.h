#pragma once

#include "views/window/main_window.h"

namespace passlens::views {

/// Lets the window open a comparison: from its menu, or for two files that are dropped on it together.
void add_comparing(MainWindow& window);

}  // namespace passlens::views
