#pragma once

#include <CLI/CLI.hpp>
#include <functional>

namespace passlens::commands {

/// Adds `grade`, which leaves its work in `chosen`. `program` is the path that the program was started by.
void add_grade(CLI::App& app, const char* program, std::function<int()>& chosen);

}  // namespace passlens::commands
