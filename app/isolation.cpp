#include "app/isolation.h"

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <csignal>
#include <memory>
#include <thread>

#include "app/platform.h"
#include "core/ir/error.h"

namespace passlens {
namespace {

[[noreturn]] void fail_to_start(std::error_code cause) { fail("a process cannot be started: {}", cause.message()); }

#ifdef _WIN32
constexpr const char* job_variable = "PASSLENS_ISOLATED_JOB";

constexpr int status_when_out_of_time = 124;

double processor_seconds_used() {
  FILETIME start{}, end{}, kernel{}, user{};
  GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user);
  const auto seconds = [](FILETIME time) { return (0x1p32 * time.dwHighDateTime + time.dwLowDateTime) * 1e-7; };
  return seconds(kernel) + seconds(user);
}

void end_process_at(double processor_seconds) {
  while (processor_seconds_used() < processor_seconds) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  exit_now(status_when_out_of_time);
}
#endif

}  // namespace

Isolation::Isolation(Job job, int processor_seconds) : job_(std::move(job)), seconds_(processor_seconds) {
#ifdef _WIN32
  if (const char* number = std::getenv(job_variable)) {
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    std::thread(end_process_at, processor_seconds_used() + seconds_).detach();
    work_and_exit(std::stoull(number), stdout);
  }
#endif
}

Isolation::Outcome Isolation::run(std::size_t number) const {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(std::tmpfile(), std::fclose);
  if (!output) fail_to_start({errno, std::generic_category()});
  std::fflush(nullptr);
  Outcome outcome{start_and_wait(number, output.get())};
  if (std::fseek(output.get(), 0, SEEK_SET) != 0) return {Ending::crashed};
  for (int c = 0; (c = std::fgetc(output.get())) != EOF;) outcome.text += static_cast<char>(c);
  return outcome;
}

void Isolation::work_and_exit(std::size_t number, std::FILE* output) const noexcept {
  [[maybe_unused]] const std::FILE* silenced = std::freopen(null_device, "w", stderr);
  exit_now(std::fputs(job_(number).c_str(), output) < 0 || std::fflush(output) != 0 ? 1 : 0);
}

#ifdef _WIN32
Isolation::Ending Isolation::start_and_wait(std::size_t number, std::FILE* output) const {
  STARTUPINFOW streams{.cb = sizeof(STARTUPINFOW), .dwFlags = STARTF_USESTDHANDLES};
  streams.hStdOutput = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(output)));
  SetHandleInformation(streams.hStdOutput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  SetEnvironmentVariableA(job_variable, std::to_string(number).c_str());
  std::wstring arguments = GetCommandLineW();
  PROCESS_INFORMATION child{};
  if (CreateProcessW(own_program().c_str(), arguments.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &streams,
                     &child) == 0)
    fail_to_start({static_cast<int>(GetLastError()), std::system_category()});
  WaitForSingleObject(child.hProcess, INFINITE);
  DWORD status = 1;
  GetExitCodeProcess(child.hProcess, &status);
  CloseHandle(child.hThread);
  CloseHandle(child.hProcess);
  if (status == 0) return Ending::finished;
  return status == status_when_out_of_time ? Ending::out_of_time : Ending::crashed;
}
#else
Isolation::Ending Isolation::start_and_wait(std::size_t number, std::FILE* output) const {
  const pid_t child = fork();
  if (child < 0) fail_to_start({errno, std::generic_category()});
  if (child == 0) {
    const rlimit time{static_cast<rlim_t>(seconds_), static_cast<rlim_t>(seconds_) + 1};
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CPU, &time);
    setrlimit(RLIMIT_CORE, &no_core_file);
    work_and_exit(number, output);
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0) return Ending::finished;
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU ? Ending::out_of_time : Ending::crashed;
}
#endif

}  // namespace passlens
