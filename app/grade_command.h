#pragma once

#include <CLI/CLI.hpp>
#include <functional>

namespace passlens::commands {

/// Adds `grade`, which leaves its work in `chosen`.
void add_grade(CLI::App& app, std::function<int()>& chosen);

}  // namespace passlens::commands
