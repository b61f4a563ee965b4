#pragma once

#include "views/window/main_window.h"

namespace passlens {

/// Where the system has no fonts, uses those of the Linux archive. It must come before the QApplication.
void provide_fonts();

/// Gives the application its name and its icon.
void introduce_application();

/// The QApplication gives C the user's locale, in which a Lua rule could write 1,5 and sort its words differently.
void undo_locale_of_user();

/// Opens the files that the desktop sends as events, which is what macOS does instead of passing arguments.
void accept_files_from_desktop(views::MainWindow& window);

}  // namespace passlens
