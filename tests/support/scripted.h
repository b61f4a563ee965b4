#pragma once
// Rules in Lua on a graph, and the files of cases that pair the two.

#include "core/triage/check.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"

namespace passlens::test {

/// A built-in pipeline with the rules of a script called `rules.lua`.
Pipeline scripted(std::string_view script, std::string_view pipeline = "none");

/// The check with its default settings, on generated inputs for those that are not given.
triage::Report checked(const Run& run, const NamedTensors& given = {});

/// One case in a `.lua` file of cases. It starts at a line `--- Name`, and its lines `-- key: value` are its fields.
/// Whatever comes before the file's first case belongs to every script.
struct ScriptCase {
  std::string field(std::string_view key, std::string_view fallback = "") const;

  std::string name;
  std::string script;
};

/// The cases of every file in a folder of the repository.
std::vector<ScriptCase> script_cases(std::string_view folder);

}  // namespace passlens::test
