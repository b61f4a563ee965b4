#pragma once

#include <vector>

#include "core/ir/step.h"

namespace passlens {

/// Verifies the nodes that `step` touched in `graph`, inferring their types afresh, and throws an Error that says
/// what it broke. Returns the nodes whose types are now better known, which may lie further downstream.
std::vector<NodeData> verify_step(const Snapshot& graph, const Step& step);

/// Finds the cycles that a step makes, without a walk over the whole graph.
class CycleGuard {
 public:
  explicit CycleGuard(const Snapshot& graph);

  void verify(const Snapshot& graph, const Step& step);

 private:
  /// Never lower at a user than at its operand, so all the nodes of a cycle share one level.
  std::vector<std::uint32_t> levels_;
};

}  // namespace passlens
