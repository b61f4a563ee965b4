#include "core/teaching/grading.h"

#include "core/debugger/debugger.h"

namespace passlens::teaching {
namespace {

/// Of the submission itself, or of the folder's file for this exercise, or else of its only Lua file.
std::string read_rules(const Path& submission, const Exercise& exercise) {
  constexpr std::uintmax_t most_bytes = 1U << 20U;
  Path file = submission;
  if (is_directory(submission)) {
    std::vector<Path> scripts = entries_of(submission);
    std::erase_if(scripts, [](const Path& entry) { return suffix_of(entry) != ".lua"; });
    file = rules_in(submission, exercise);
    if (!exists(file) && scripts.size() == 1) file = scripts[0];
    require(exists(file), "it has no {}", to_string(file.filename()));
  }
  require(suffix_of(file) == ".lua" && is_regular_file(symlink_status(file)), "{} is not a Lua file",
          to_string(file.filename()));
  require(file_size(file) <= most_bytes, "{} is larger than 1 MiB", to_string(file.filename()));
  return read_text(file);
}

void require_counterexample(const Path& submission, const Exercise& exercise, const PipelineOptions& faulty) {
  const auto is_reproducer = [](const Path& folder) {
    return is_directory(folder) && is_regular_file(folder / "inputs.npz") && is_regular_file(model_in(folder));
  };
  std::vector<Path> folders = entries_of(submission);
  folders.insert(folders.begin(), {counterexample_in(submission, exercise), submission});
  const auto folder = std::ranges::find_if(folders, is_reproducer);
  require(folder != folders.end(), "there is no counterexample: a folder with model.* and inputs.npz");
  const auto model =
      std::make_shared<const Model>(ModelOptions{.file = model_in(*folder), .inputs_file = *folder / "inputs.npz"});
  require(!model->recording, "the counterexample is a recording, and must be a model");
  Debugger debugger(model, faulty);
  const triage::Report report = debugger.check(debugger.compile().ending, {.stops_at_first = false});
  const auto shows_the_bug = [&](const triage::Finding& finding) {
    return finding.changes_outputs.value_or(false) &&
           faulty.rule_texts.contains(path_from(debugger.history()->step(finding.step).pass));
  };
  require(std::ranges::any_of(report.findings, shows_the_bug), "the bug does not change the counterexample's outputs");
}

/// Students choose their names and their messages, and neither may break the table.
std::string one_line(std::string_view text, std::size_t most_characters) {
  std::string line;
  std::size_t characters = 0;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if ((byte & 0xC0U) != 0x80U && ++characters > most_characters) return line + "…";
    if (line.size() > 4 * most_characters) break;
    line += byte < ' ' || byte == 0x7FU ? ' ' : c;
  }
  return line;
}

}  // namespace

std::vector<Path> submissions_in(const Path& path) {
  std::error_code ignored;
  require(exists(path, ignored), "{}: there is no such file or folder", to_string(path));
  std::vector<Path> found = is_directory(path) ? entries_of(path) : std::vector{path};
  require(!found.empty(), "{}: the folder holds no submission", to_string(path));
  return found;
}

std::string student_of(const Path& submission) {
  return to_string(suffix_of(submission) == ".lua" ? submission.stem() : submission.filename());
}

Path rules_in(const Path& folder, const Exercise& exercise) { return folder / path_from(exercise.name + ".lua"); }

Path counterexample_in(const Path& folder, const Exercise& exercise) {
  return folder / path_from(exercise.name + "-counterexample");
}

Grade failed_grade(const Exercise& exercise, std::string remark) {
  const auto all = static_cast<int>(exercise.cases.size());
  const auto firing = static_cast<int>(std::ranges::count_if(exercise.cases, &Case::must_fire));
  return {false, {0, all}, {0, firing}, {0, all - firing}, {0, all}, false, std::move(remark)};
}

Grade grade(const Exercise& exercise, const Path& submission) {
  Grade result;
  try {
    const std::string lua = read_rules(submission, exercise);
    const Marks marks = mark(exercise, lua);
    result = {marks.passes(), marks.graphs, marks.fires, marks.declines, marks.values};
    const auto wrong =
        std::ranges::find_if(marks.cases, [](const CaseMark& m) { return m.kind != CaseMark::Kind::right; });
    if (wrong != marks.cases.end()) {
      result.remark = trimmed(lua) == trimmed(exercise.start) ? "it is the starting file, unchanged"
                      : marks.error                           ? marks.error->with_line()
                                    : exercise.cases[wrong - marks.cases.begin()].about + ": " + wrong->remark.text;
    }
  } catch (const std::runtime_error& error) {
    result = failed_grade(exercise, error.what());
  }
  if (!exercise.faulty_pipeline) return result;
  try {
    require_counterexample(submission, exercise, *exercise.faulty_pipeline);
    result.has_counterexample = true;
  } catch (const std::runtime_error& error) {
    result.passes = false;
    if (result.remark.empty()) result.remark = error.what();
  }
  return result;
}

std::string grade_table(const Exercise& exercise, std::span<const std::pair<std::string, Grade>> grades) {
  constexpr std::size_t longest_name = 40;
  constexpr std::size_t longest_remark = 110;
  std::size_t width = 7;
  for (const auto& [student, row] : grades) width = std::max(width, std::min(student.size(), longest_name + 1));
  std::string table = exercise.name + "\n";
  const auto add = [&](const std::array<std::string, 8>& cells) {
    const std::string counterexample = exercise.faulty_pipeline ? fmt::format("{:<16}", cells[6]) : "";
    const std::string line = fmt::format("{:<{}}  {:<8}{:<8}{:<7}{:<10}{:<8}{}{}", cells[0], width, cells[1], cells[2],
                                         cells[3], cells[4], cells[5], counterexample, cells[7]);
    table += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  };
  const auto text = [](Marks::Share share) { return fmt::format("{}/{}", share.right, share.of); };
  add({"Student", "Result", "Graphs", "Fires", "Declines", "Values", "Counterexample", "First fault"});
  for (const auto& [student, row] : grades) {
    add({one_line(student, longest_name), row.passes ? "pass" : "FAIL", text(row.graphs), text(row.fires),
         text(row.declines), text(row.values), row.has_counterexample ? "yes" : "no",
         one_line(row.remark, longest_remark)});
  }
  const auto passed = std::ranges::count_if(grades, [](const auto& entry) { return entry.second.passes; });
  return table + fmt::format("Passed: {} of {}.\n", passed, grades.size());
}

}  // namespace passlens::teaching
