#pragma once

#include "core/debugger/model.h"
#include "core/teaching/lesson.h"

namespace passlens::teaching {

/// One graph that a student's rules are tried on.
struct Case {
  std::string about;
  Setup setup;
  bool must_fire = false;                    ///< Otherwise it must decline.
  std::map<std::string, int> ops_left = {};  ///< How many of these ops may remain, at most.
  std::shared_ptr<const Model> model = {};
};

/// The `exercise.txt` of a lesson.
struct Exercise {
  /// Reads every graph. Errors name the file and the line.
  explicit Exercise(const Lesson& lesson);
  /// Adds the graphs of the `exercise.txt` in another folder.
  void add(const Path& folder);

  std::string name;
  std::string start;
  Setup setup;  ///< What each case starts from.
  std::vector<Case> cases;
  /// Rules with a bug, if students must also hand in a model and inputs on which that shows.
  std::optional<PipelineOptions> faulty_pipeline;
};

}  // namespace passlens::teaching
