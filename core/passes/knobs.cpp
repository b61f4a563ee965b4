#include "core/passes/knobs.h"

namespace passlens {

std::string knob_name(const Pass& pass, const Rule& rule) {
  return pass.knob == Pass::Switch::whole ? fmt::format("Use{}", pass.name) : std::string(rule.name);
}

std::vector<Knob> knobs_of(const Pipeline& pipeline) {
  std::vector<Knob> knobs;
  for (const Phase& phase : pipeline) {
    for (const Pass& pass : phase.passes) {
      for (const Rule& rule : pass.rules) {
        std::string name = knob_name(pass, rule);
        if (pass.knob == Pass::Switch::never || std::ranges::count(knobs, name, &Knob::name) > 0) continue;
        knobs.push_back({std::move(name), phase.name, rule.legal_when});
      }
    }
  }
  return knobs;
}

Pipeline with_knobs(Pipeline pipeline, const Knobs& knobs) {
  for (Phase& phase : pipeline) {
    for (Pass& pass : phase.passes) {
      std::erase_if(pass.rules, [&](const Rule& rule) {
        const auto setting = knobs.find(knob_name(pass, rule));
        return pass.knob != Pass::Switch::never && setting != knobs.end() && !setting->second;
      });
    }
    std::erase_if(phase.passes, [](const Pass& pass) { return pass.rules.empty() && !pass.whole_graph; });
  }
  return pipeline;
}

}  // namespace passlens
