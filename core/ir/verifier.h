#pragma once

#include <vector>

#include "core/ir/snapshot.h"

namespace passlens {

/// How many results the node has by its row.
std::size_t result_count(const NodeData& node);

/// Applies the node's op to `operands`. Throws an Error that says what contradicts the op's row or its kernels.
Terms apply_op(const Snapshot& graph, const NodeData& node, const Terms& operands);

/// What inference may know of a value: its type, and the contents of a constant.
Term static_term(const Snapshot& graph, ValueId value);

/// The node's result types, worked out afresh from its operands. Throws as `apply_op` does.
std::vector<Type> infer_types(const Snapshot& graph, const NodeData& node);

/// Throws unless the node's operands and attributes are those that its row describes.
void verify_signature(const NodeData& node);

/// Throws unless the signature is right and each operand is a live value of the node's own region.
void verify_structure(const Snapshot& graph, const NodeData& node);

/// Throws if a node depends on itself.
void verify_acyclic(const Snapshot& graph);

/// The graph after a full inference, which carries the types of operands into regions.
Snapshot with_types(Snapshot graph);

/// Every node whose types or problem a full inference would change, as it would be afterwards.
std::vector<NodeData> infer_all(const Snapshot& graph);

}  // namespace passlens
