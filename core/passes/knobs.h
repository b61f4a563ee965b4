#pragma once

#include <map>
#include <string>

#include "core/passes/rule.h"

namespace passlens {

/// The knobs that were set. Every other knob is on.
using Knobs = std::map<std::string, bool, std::less<>>;

struct Knob {
  std::string name;
  std::string_view phase;
  std::string_view summary;
};

/// The knob that turns the rule off, unless its pass has none.
std::string knob_name(const Pass& pass, const Rule& rule);

/// In the order in which the pipeline meets them.
std::vector<Knob> knobs_of(const Pipeline& pipeline);

/// The pipeline without the passes and rules whose knobs are off.
Pipeline with_knobs(Pipeline pipeline, const Knobs& knobs);

}  // namespace passlens
