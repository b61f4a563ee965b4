#pragma once

#include "views/window/main_window.h"

namespace passlens {

/// Gives the application its name and its icon, and a font where the system has none.
void introduce_application();

/// Opens the files that the desktop sends as events, which is what macOS does instead of passing arguments.
void accept_files_from_desktop(views::MainWindow& window);

}  // namespace passlens
