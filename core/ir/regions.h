#pragma once

#include "core/ir/snapshot.h"

// Questions about the graphs that are nested in a node.
namespace passlens {

/// The indices of the regions of a conditional and of a loop.
inline constexpr std::uint32_t then_region = 0;
inline constexpr std::uint32_t else_region = 1;
inline constexpr std::uint32_t condition_region = 0;
inline constexpr std::uint32_t body_region = 1;

std::vector<RegionId> regions_of(const NodeData& node);
/// "then branch", "else branch", "condition" or "body".
std::string region_name(const Op& op, std::uint32_t index);
/// The regions from the outermost down to `region` itself. None for the model's own graph.
std::vector<RegionId> path_to(const Snapshot& graph, RegionId region);
/// The nodes in the regions of `owner` at any depth, each after its operands and its own owner.
std::vector<NodeId> nested_nodes(const Snapshot& graph, NodeId owner);

/// The values that a region's outputs read.
std::vector<ValueId> region_results(const Snapshot& graph, RegionId region);
/// The slot of the operand that is a region's first argument.
inline std::size_t first_argument_slot(const Op& op) { return op.flow == Flow::conditional ? 1 : 0; }

/// For each argument of the owner's regions, whether it is always the very operand. In a loop that takes a body which
/// passes it on untouched.
std::vector<bool> invariant_arguments(const Snapshot& graph, const NodeData& owner);

/// Copies all that is nested in `owner` for `new_owner`. `add` stores a node under a new id, which it returns.
void copy_regions(const Snapshot& graph, NodeId owner, NodeId new_owner, const std::function<NodeId(NodeData)>& add);

/// Throws unless a value of this type can be the condition of `op`.
void verify_condition(const Op& op, const Type& type);

}  // namespace passlens
