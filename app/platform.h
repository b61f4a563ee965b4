#pragma once

#include "core/formats/files.h"

namespace passlens {

#ifdef _WIN32
inline constexpr const char* null_device = "NUL";
#else
inline constexpr const char* null_device = "/dev/null";
#endif

/// Not argv[0], which is only a name when the program was found on the PATH.
Path own_program();

/// Where the examples, the lessons and the icon are, wherever the program has been moved to.
Path data_folder();

/// On Windows, gives the standard streams somewhere to go, as UTF-8. Elsewhere it does nothing.
void prepare_console();

}  // namespace passlens
