#include "app/platform.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#elif defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

#include <cstdio>
#include <cstdlib>

namespace passlens {

#ifdef _WIN32
namespace {

UINT code_page_of_shell = 0;

}  // namespace
#endif

Path own_program() {
#ifdef _WIN32
  std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  return name;
#else
  std::string name = "/proc/self/exe";
#ifdef __APPLE__
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  name.resize(size);
  _NSGetExecutablePath(name.data(), &size);
  name.pop_back();  // The size counts the final zero.
#endif
  std::error_code ignored;
  return std::filesystem::canonical(name, ignored);
#endif
}

Path data_folder() {
  const Path programs = own_program().parent_path();
  const bool is_in_bundle = programs.filename() == "MacOS";
  return (programs / (is_in_bundle ? "../Resources" : PASSLENS_BIN_TO_DATA)).lexically_normal();
}

void prepare_console() {
#ifdef _WIN32
  // A program with a window starts with no console, and with no streams but those that were redirected.
  const bool borrows_console = AttachConsole(ATTACH_PARENT_PROCESS) != 0;
  for (FILE* stream : {stdout, stderr}) {
    if (_fileno(stream) < 0) std::freopen(borrows_console ? "CONOUT$" : null_device, "w", stream);
  }
  // What is printed is then the same on every system, line ends included.
  if (_fileno(stdout) >= 0) _setmode(_fileno(stdout), _O_BINARY);
  if (borrows_console) return;  // The shell does not wait for a window, and goes on using its own code page.
  code_page_of_shell = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
#endif
}

void exit_now(int status) {
  std::fflush(nullptr);
#ifdef _WIN32
  if (code_page_of_shell != 0) SetConsoleOutputCP(code_page_of_shell);
  TerminateProcess(GetCurrentProcess(), static_cast<UINT>(status));  // Even _Exit runs the destructors of DLLs.
#endif
  std::_Exit(status);
}

int leave_main(int status) {
#ifdef _WIN32
  exit_now(status);
#else
  return status;
#endif
}

}  // namespace passlens
