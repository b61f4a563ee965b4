#pragma once

#include <optional>

#include "core/eval/control_flow.h"

namespace passlens {

/// Runs the regions of a graph, computing each node as soon as it is reached. A value keeps the key that it would have
/// in the unrolled graph, so an Evaluation cannot tell a loop from that.
class RegionRunner {
 public:
  RegionRunner(const Snapshot& graph, Evaluation& evaluation)
      : graph_(graph), evaluation_(evaluation), visits_(graph.id_limit()) {}

  struct Outcome {
    Terms results;  ///< With contents.
    Int iterations = 0;
  };

  /// The operands must have contents. With `until`, a loop gives the arguments of that iteration instead.
  Outcome run(const NodeData& owner, Terms operands, std::optional<Int> until = {});

 private:
  struct Routine {
    std::vector<NodeId> inputs;
    std::vector<NodeId> order;  ///< Of the other nodes that the results need.
    std::vector<ValueId> results;
  };
  /// The last time that a node ran. With the same operands it need not run again.
  struct Visit {
    Terms operands;
    Terms results;
  };

  Outcome run_loop(const NodeData& loop, Terms carried, std::optional<Int> until);
  Terms run_region(RegionId region, const Terms& arguments, std::optional<Int> iteration);
  void run_node(const NodeData& node);
  const Routine& routine(RegionId region);

  const Snapshot& graph_;
  Evaluation& evaluation_;
  std::vector<Visit> visits_;
  std::map<RegionId, Routine> routines_;
};

}  // namespace passlens
