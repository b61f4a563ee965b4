#include "app/grade_command.h"

#include <nlohmann/json.hpp>

#include "app/isolation.h"
#include "app/platform.h"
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

Grade grade_from(const Isolation::Outcome& outcome, const Exercise& exercise, int seconds) {
  if (outcome.ending == Isolation::Ending::finished) return json::parse(outcome.text).get<Grade>();
  return failed_grade(exercise, outcome.ending == Isolation::Ending::out_of_time
                                    ? fmt::format("it was stopped after {} s", seconds)
                                    : "it crashed, or ran out of memory");
}

/// A folder, or the name of a lesson that came with the program.
Path lesson_folder(const std::string& name) {
  if (is_directory(path_from(name))) return path_from(name);
  const Path bundled = data_folder() / "lessons" / path_from(name);
  require(is_directory(bundled), "{}: it is neither a folder nor a lesson that comes with passlens", name);
  return bundled;
}

int run_grade(const GradeRequest& request) {
  const std::vector<Path> submissions = submissions_in(path_from(request.paths.back()));
  std::vector<Exercise> exercises;
  for (const std::string& name : std::span(request.paths).first(request.paths.size() - 1)) {
    Exercise& exercise = exercises.emplace_back(Lesson(lesson_folder(name)));
    if (request.hidden.empty()) continue;
    const Path hidden = path_from(request.hidden);
    const Path own = hidden / path_from(exercise.name);
    exercise.add(is_directory(own) || request.paths.size() > 2 ? own : hidden);
  }
  const auto mark = [&](std::size_t row) {
    return dump(grade(exercises.at(row / submissions.size()), submissions[row % submissions.size()]));
  };
  const Isolation marking(mark, request.seconds);
  std::size_t next_row = 0;
  json all = json::object();
  bool all_pass = true;
  for (const Exercise& exercise : exercises) {
    std::vector<std::pair<std::string, Grade>> grades;
    for (const Path& submission : submissions) {
      const auto& [student, row] =
          grades.emplace_back(student_of(submission), grade_from(marking.run(next_row++), exercise, request.seconds));
      all[exercise.name].emplace_back(row)["student"] = student;
      all_pass &= row.passes;
    }
    if (!request.is_json) fmt::print("{}{}", &exercise == exercises.data() ? "" : "\n", grade_table(exercise, grades));
  }
  if (request.is_json) fmt::print("{}\n", dump({{"exercises", all}}));
  return all_pass ? status::fine : status::fault_found;
}

}  // namespace

void add_grade(CLI::App& app, std::function<int()>& chosen) {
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
  command->callback([request, &chosen] { chosen = [request] { return run_grade(*request); }; });
}

}  // namespace passlens::commands
