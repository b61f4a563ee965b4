#pragma once

#include "core/ir/history.h"

namespace passlens {

/// Which steps to list. A step must meet all of it.
struct StepFilter {
  static constexpr std::string_view rule_prefix = "rule:";

  /// Words to find, in any case, in a step's phase, pass or rule, or in the label, op or name of a node that it
  /// rewrites. `rule:NAME` asks for exactly that rule.
  std::string text = {};
  /// If present, only the steps on this value's trail.
  ValueId touching = {};

  bool is_empty() const { return text.find_first_not_of(' ') == std::string::npos && !touching; }
  bool operator==(const StepFilter&) const = default;
};

/// Among the first `step_count` steps, in order.
std::vector<int> filter_steps(const History& history, int step_count, const StepFilter& filter);

}  // namespace passlens
