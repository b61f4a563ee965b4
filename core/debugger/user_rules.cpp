#include "core/debugger/user_rules.h"

namespace passlens {

std::vector<const Rule*> user_rules(const Debugger& debugger) {
  std::set<std::string, std::less<>> files;
  for (const RuleFile& file : debugger.rule_files()) files.insert(to_string(file.path().filename()));
  const Knobs& knobs = debugger.options().knobs;
  std::vector<const Rule*> rules;
  for (const Phase& phase : debugger.plan()) {
    for (const Pass& pass : phase.passes) {
      if (!files.contains(pass.name)) continue;
      const auto knob = knobs.find(pass.rules.front().name);
      if (knob == knobs.end() || knob->second) rules.push_back(&pass.rules.front());
    }
  }
  return rules;
}

}  // namespace passlens
