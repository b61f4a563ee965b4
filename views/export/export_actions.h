#pragma once

#include "views/window/main_window.h"

namespace passlens::views {

/// Adds to the menu File the export of pictures and of a report.
void add_export_actions(MainWindow& window);

}  // namespace passlens::views
