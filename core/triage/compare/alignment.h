#pragma once

#include "core/triage/compare/inputs.h"

namespace passlens::pairing {

/// Two graphs with their inputs paired, and all that is needed to pair the rest.
struct Alignment {
  /// Links all that can be linked between the inputs and the outputs.
  Report run() const;
  /// Links just the given values, in the follower's order, and searches for nothing.
  Report run_by_pins(Evidence evidence) const;

  Both<std::shared_ptr<const Subject>> subjects;
  std::size_t leader;
  std::vector<InputPair> inputs;
  std::vector<Both<ValueId>> pins;
  Allowance allowance;
  Memo& memo;
  std::stop_token stop;
};

}  // namespace passlens::pairing
