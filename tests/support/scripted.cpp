#include "tests/support/scripted.h"

#include "core/passes/pipelines.h"
#include "core/scripting/rule_file.h"
#include "tests/support/scratch.h"

namespace passlens::test {

Pipeline scripted(std::string_view script, std::string_view pipeline) {
  const Scratch scratch;
  const RuleFile file(scratch.write("rules.lua", script));
  return with_user_rules(builtin_pipeline(pipeline), {&file, 1});
}

triage::Report checked(const Run& run, const NamedTensors& given) {
  return triage::check(run.history, run.compilation.ending, generate_inputs(run.history->initial(), 0, 1, given));
}

std::string ScriptCase::field(std::string_view key, std::string_view fallback) const {
  const std::string label = fmt::format("\n-- {}: ", key);
  const std::size_t found = script.rfind(label);
  if (found == std::string::npos) return std::string(fallback);
  const std::size_t start = found + label.size();
  return script.substr(start, script.find_first_of("\r\n", start) - start);
}

std::vector<ScriptCase> script_cases(std::string_view folder) {
  constexpr std::string_view mark = "\n--- ";
  std::set<Path> files;
  for (const auto& entry : std::filesystem::directory_iterator(path_from(PASSLENS_SOURCE_DIR) / folder))
    files.insert(entry.path());
  std::vector<ScriptCase> cases;
  for (const Path& file : files) {
    const std::string text = read_file(file);
    const std::size_t first = text.find(mark);
    for (std::size_t start = first; start != std::string::npos;) {
      const std::size_t end = text.find(mark, start + 1);
      const std::size_t name = start + mark.size();
      cases.push_back({text.substr(name, text.find_first_of("\r\n", name) - name),
                       text.substr(0, first) + text.substr(start, end - start)});
      start = end;
    }
  }
  return cases;
}

}  // namespace passlens::test
