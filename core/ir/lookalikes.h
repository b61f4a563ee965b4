#pragma once

#include <unordered_map>

#include "core/ir/step.h"

namespace passlens {

/// Finds the nodes that have the same op, attributes and operands as a given one. Equal constants count as one.
class Lookalikes {
 public:
  explicit Lookalikes(const Snapshot& graph);

  void notice(const Snapshot& graph, const Step& step);
  /// All that are such nodes, and any that once were: nothing is taken out.
  std::span<const NodeId> of(const Snapshot& graph, const NodeData& node) const;

 private:
  void add(const Snapshot& graph, NodeId id);

  std::unordered_map<Hash, std::vector<NodeId>> by_look_;
};

}  // namespace passlens
