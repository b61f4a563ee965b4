#pragma once

#include <source_location>
#include <string>
#include <string_view>

namespace passlens {

/// A copy of `text` that lasts as long as the program, for names that are repeated in many places.
std::string_view intern(std::string_view text);

/// `Source where = Here::current()` as a last parameter captures the caller's line.
using Here = std::source_location;

/// A line of a rule. Built-in files are named relative to the repository.
struct Source {
  Source() = default;
  Source(const Here& here) : file(here.file_name()), line(static_cast<int>(here.line())) {}
  Source(std::string_view file_name, int line_number) : file(intern(file_name)), line(line_number) {}

  bool operator==(const Source&) const = default;

  std::string_view file;
  int line = 0;
};

/// As `file:line`.
std::string to_string(const Source& source);

}  // namespace passlens
