#pragma once

#include "core/formats/files.h"

namespace passlens {

/// Where the examples, the lessons and the icon are, wherever the program has been moved to.
Path data_folder();

/// On Windows, joins the console that the program was started from, and has it read UTF-8. Elsewhere it does nothing.
void prepare_console();

}  // namespace passlens
