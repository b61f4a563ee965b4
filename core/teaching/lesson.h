#pragma once

#include "core/teaching/setup.h"

namespace passlens::teaching {

/// One section of a lesson, and what the window shows beside it.
struct Page {
  /// The text, in which each `<details>` is a link `reveal:N`, followed by its contents only if N is `revealed`.
  std::string markdown(const std::set<int>& revealed) const;

  std::string title;
  std::string text;
  Setup setup;
  std::string step;                 ///< A number, "end", or the name of a rule, perhaps after "before".
  std::string selected;             ///< The name of a value.
  std::vector<std::string> panels;  ///< To bring to the front.
};

/// A folder with a `lesson.md`.
struct Lesson {
  /// Errors name the file and the line.
  explicit Lesson(const Path& given_folder);

  std::string name() const { return to_string(folder.filename()); }
  /// The Lua that a student starts from, and the answer. Either is empty if the folder has none.
  std::string start() const;
  std::string answer() const;

  Path folder;
  std::string title;
  Setup setup;  ///< What each page and the exercise start from.
  std::vector<Page> pages;
};

/// `folder` if it is a lesson, and otherwise the lessons in it.
std::vector<Path> lessons_in(const Path& folder);

}  // namespace passlens::teaching
