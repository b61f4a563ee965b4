#pragma once

#include "core/ir/snapshot.h"

namespace passlens::fuzz {

/// One number, list or type in a node, replaced by one that no converter would write. Changing the bytes of a file
/// gets there too, but seldom.
struct Extreme {
  NodeId node = no_node;
  std::function<void(NodeData&)> edit;
};

std::vector<Extreme> extremes_of(const Snapshot& graph);

/// The computed shapes are forgotten, so that they do not give the edit away. Throws if no reader would let it in.
Snapshot with_extreme(Snapshot graph, const Extreme& extreme);

}  // namespace passlens::fuzz
