#pragma once

#include <set>

#include "core/eval/inputs.h"
#include "core/eval/memo.h"

// The ways in which the reducer makes a model smaller. Each gives a new model, or throws an Error if there is none.
namespace passlens::triage {

/// A model as it would be read from a file, with its types, and inputs for it.
struct Specimen {
  /// The nodes that compute something, at any depth.
  std::vector<NodeId> ops() const;
  /// Those of one region.
  std::vector<NodeId> ops(RegionId region) const;
  /// Every size above 1 of a value, largest first.
  Ints sizes() const;
  /// Whether every output can be computed from these inputs.
  bool can_run() const;

  Snapshot graph;
  NamedTensors inputs;
};

/// Only the `kept` ops. What they read from the others becomes an input or a constant with the values that it had,
/// and what the others read from them becomes an output. They must be in one region, which becomes the model, with the
/// values of that `iteration` of any loops around it.
Specimen cut(const Specimen& whole, const std::set<NodeId>& kept, Memo& memo, Int iteration = 0);

/// Without one output, and whatever only that needed.
Specimen without_output(const Specimen& whole, NodeId output, Memo& memo);

/// With the users of a node reading one of its operands instead.
Specimen bypass(const Specimen& whole, NodeId id, std::size_t slot, Memo& memo);

/// With an input or a constant that is one larger integer, and so may be the count of a loop, set to `count`.
Specimen with_count(const Specimen& whole, NodeId id, Int count);

/// With every dimension of the size `from` cropped to `to`. A dimension that a reshape merges from such ones, or splits
/// into them, shrinks with them.
Specimen shrink(const Specimen& whole, Int from, Int to);

}  // namespace passlens::triage
