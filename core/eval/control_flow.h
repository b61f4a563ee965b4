#pragma once

#include "core/eval/loop_limits.h"
#include "core/ir/regions.h"

// Conditionals and loops of every dialect, as terms. `operands` are the terms of the operands of the regions' owner.
// Nothing runs until a term is computed, unless running is the only way to learn its shape.
namespace passlens {

/// The last iteration that runs, or the first if none does.
inline constexpr Int last_iteration = -1;

Terms flow_results(const Snapshot& graph, const NodeData& owner, const Terms& operands);

/// How often the region runs, as an int64 scalar: 0 or 1 for a branch. A condition runs once more than its body.
Term run_count(const Snapshot& graph, RegionId region, const Terms& operands);

/// The region's arguments in one iteration, counted from 0. Bind its inputs to them to evaluate anything inside.
/// For a branch, and for iteration 0, they are the operands themselves, whether or not the region runs. An iteration
/// past the end gives the loop's results.
Terms region_arguments(const Snapshot& graph, RegionId region, const Terms& operands, Int iteration = 0);

}  // namespace passlens
