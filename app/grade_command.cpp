#include "app/grade_command.h"

#include <nlohmann/json.hpp>

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include "app/status.h"
#include "core/teaching/grading.h"

namespace passlens::teaching {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Marks::Share, right, of)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Grade, passes, graphs, fires, declines, values, has_counterexample, remark)

}  // namespace passlens::teaching

namespace passlens::commands {
namespace {

using nlohmann::json;
using namespace teaching;

struct GradeRequest {
  std::vector<std::string> paths;
  std::string hidden;
  int seconds = 20;
  bool is_json = false;
};

std::string dump(const json& value) { return value.dump(2, ' ', false, json::error_handler_t::replace); }

/// In a process of its own, so that whatever a submission does ends with its own row.
Grade grade_apart(const Exercise& exercise, const Path& submission, [[maybe_unused]] int seconds) {
#ifdef _WIN32
  return grade(exercise, submission);
#else
  const std::unique_ptr<FILE, int (*)(FILE*)> result(std::tmpfile(), std::fclose);
  std::fflush(nullptr);
  const pid_t child = result ? fork() : -1;
  require(child >= 0, "a process for the submission cannot be started: {}", std::generic_category().message(errno));
  if (child == 0) {
    const rlimit time{static_cast<rlim_t>(seconds), static_cast<rlim_t>(seconds) + 1};
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CPU, &time);
    setrlimit(RLIMIT_CORE, &no_core_file);
    [[maybe_unused]] const FILE* silenced = std::freopen("/dev/null", "w", stderr);
    const auto write = [&]() noexcept { return std::fputs(dump(grade(exercise, submission)).c_str(), result.get()); };
    _exit(write() < 0 || std::fflush(result.get()) != 0 ? 1 : 0);
  }
  int ending = 0;
  waitpid(child, &ending, 0);
  if (WIFEXITED(ending) && WEXITSTATUS(ending) == 0 && std::fseek(result.get(), 0, SEEK_SET) == 0)
    return json::parse(result.get()).get<Grade>();
  return failed_grade(exercise, WIFSIGNALED(ending) && WTERMSIG(ending) == SIGXCPU
                                    ? fmt::format("it was stopped after {} s", seconds)
                                    : "it crashed, or ran out of memory");
#endif
}

/// A folder, or the name of a lesson that came with the program.
Path lesson_folder(const std::string& name, const char* program) {
  if (is_directory(path_from(name))) return path_from(name);
  std::error_code error;
  Path self = std::filesystem::canonical("/proc/self/exe", error);
  if (error) self = weakly_canonical(path_from(program));
  const Path bundled = self.parent_path() / ".." / PASSLENS_DATA_DIR / "lessons" / path_from(name);
  require(is_directory(bundled), "{}: it is neither a folder nor a lesson that comes with passlens", name);
  return bundled;
}

int run_grade(const GradeRequest& request, const char* program) {
  const std::vector<Path> submissions = submissions_in(path_from(request.paths.back()));
  std::vector<Exercise> exercises;
  for (const std::string& name : std::span(request.paths).first(request.paths.size() - 1)) {
    Exercise& exercise = exercises.emplace_back(Lesson(lesson_folder(name, program)));
    if (request.hidden.empty()) continue;
    const Path hidden = path_from(request.hidden);
    const Path own = hidden / path_from(exercise.name);
    exercise.add(is_directory(own) || request.paths.size() > 2 ? own : hidden);
  }
  json all = json::object();
  bool all_pass = true;
  for (const Exercise& exercise : exercises) {
    std::vector<std::pair<std::string, Grade>> grades;
    for (const Path& submission : submissions) {
      const auto& [student, row] =
          grades.emplace_back(student_of(submission), grade_apart(exercise, submission, request.seconds));
      all[exercise.name].emplace_back(row)["student"] = student;
      all_pass &= row.passes;
    }
    if (!request.is_json) fmt::print("{}{}", &exercise == exercises.data() ? "" : "\n", grade_table(exercise, grades));
  }
  if (request.is_json) fmt::print("{}\n", dump({{"exercises", all}}));
  return all_pass ? status::fine : status::fault_found;
}

}  // namespace

void add_grade(CLI::App& app, const char* program, std::function<int()>& chosen) {
  const auto request = std::make_shared<GradeRequest>();
  CLI::App* command = app.add_subcommand("grade", "Mark a folder of submissions against the exercise of a lesson");
  command->add_option("PATHS", request->paths, "Each lesson, by folder or by name, and then the folder of submissions")
      ->type_name("LESSON... SUBMISSIONS")
      ->expected(2, -1)
      ->required();
  command->add_option("--hidden", request->hidden, "More graphs: a folder with an exercise.txt, or one for each lesson")
      ->type_name("FOLDER");
  command->add_option("--time-limit", request->seconds, "Seconds of processor time for each submission; by default 20")
      ->check(CLI::PositiveNumber);
  command->add_flag("--json", request->is_json, "Print one JSON object");
  command->callback(
      [request, program, &chosen] { chosen = [request, program] { return run_grade(*request, program); }; });
}

}  // namespace passlens::commands
