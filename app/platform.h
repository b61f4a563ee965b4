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

/// Flushes the streams, and runs no destructor.
[[noreturn]] void exit_now(int status);

/// What `main` returns through. An ordinary exit on Windows first kills the other threads, and a destructor may then
/// wait for ever on a lock that one of them held.
int leave_main(int status);

}  // namespace passlens
