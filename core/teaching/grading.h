#pragma once

#include "core/teaching/marking.h"

namespace passlens::teaching {

/// One row of a teacher's table.
struct Grade {
  bool passes = false;
  Marks::Share graphs = {};
  Marks::Share fires = {};
  Marks::Share declines = {};
  Marks::Share values = {};
  bool has_counterexample = false;
  std::string remark = {};  ///< The first thing that is wrong.
};

/// A submission is a Lua file, or a student's folder. `path` is a folder of them, or one Lua file.
std::vector<Path> submissions_in(const Path& path);
std::string student_of(const Path& submission);

/// Where a student's folder has the rules, and the counterexample, for an exercise.
Path rules_in(const Path& folder, const Exercise& exercise);
Path counterexample_in(const Path& folder, const Exercise& exercise);

/// Whatever is wrong with the submission ends up in the remark.
Grade grade(const Exercise& exercise, const Path& submission);
/// For a submission that could not be marked.
Grade failed_grade(const Exercise& exercise, std::string remark);

/// With a heading, and a last line that counts the passes.
std::string grade_table(const Exercise& exercise, std::span<const std::pair<std::string, Grade>> grades);

}  // namespace passlens::teaching
