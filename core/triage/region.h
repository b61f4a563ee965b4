#pragma once

#include <set>

#include "core/ir/step.h"

namespace passlens::triage {

/// A value before a step, and the value that its readers get afterwards.
struct ValuePair {
  ValueId before;
  ValueId after;

  auto operator<=>(const ValuePair&) const = default;
};

/// The part of a graph that one step is answerable for.
struct Region {
  /// Evaluated on each side. Any other value is on the boundary, and is the same on both.
  std::set<NodeId> inside;
  /// Where what the step changed is read from outside. That includes bystanders: other users of an edited node.
  std::vector<ValuePair> pairs;
};

/// How far downstream of its edits a step is judged.
enum class Reach : std::uint8_t {
  edits,  ///< Right at them.
  reads,  ///< Past the nodes that the rule looked at too, since it may have moved a factor from one side of them to the
          ///< other.
};

Region region_of(const Snapshot& before, const Snapshot& after, const Step& step, Reach reach);

}  // namespace passlens::triage
