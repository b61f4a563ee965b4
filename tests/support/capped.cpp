#include "tests/support/capped.h"

#include <QProcess>

#include "core/ir/limits.h"

#ifdef __linux__
#include <dlfcn.h>
#include <sys/resource.h>
#endif

namespace passlens::test {

std::string complaint_under_caps(const Path& model, const std::vector<std::string>& arguments) {
  QProcess process;
#ifdef __linux__
  const bool is_sanitized = dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") != nullptr;
  process.setChildProcessModifier([=] {
    const auto cap = [](auto resource, rlim_t most) {
      const rlimit limit{most, most};
      setrlimit(resource, &limit);
    };
    cap(RLIMIT_CPU, is_sanitized ? 200 : 20);
    if (is_sanitized) return;
    cap(RLIMIT_DATA, 2 * gibibyte);
    cap(RLIMIT_STACK, mebibyte);
  });
#endif
  QStringList words{"run", QString::fromStdString(to_string(model))};
  for (const std::string& argument : arguments) words.push_back(QString::fromStdString(argument));
  process.start(PASSLENS_BIN_DIR "/passlens-cli", words);
  if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit) return "it crashed";
  if (process.exitCode() == 0) return "it runs";
  const std::string errors = process.readAllStandardError().toStdString();
  return process.exitCode() == 2 ? errors : "it crashed";
}

}  // namespace passlens::test
