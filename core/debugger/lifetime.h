#pragma once

#include "core/ir/history.h"

// What became of one node. Both questions bisect the history, and never walk it.
namespace passlens {

/// 0 for a node of the first graph. Nothing for one that no step has left behind.
std::optional<int> step_that_makes(const History& history, NodeId id);

/// Those up to `last` that make, change or remove the node, in order.
std::vector<int> steps_that_touch(const History& history, NodeId id, int last);

}  // namespace passlens
