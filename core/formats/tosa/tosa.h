#pragma once

#include "core/formats/files.h"
#include "core/ir/snapshot.h"

namespace passlens::tosa {

/// By the file's content.
bool is_file(const Path& path);

/// The graph of a file of version 1.0 or 0.80, in the ops of 1.0. What cannot be evaluated is marked with a problem.
/// If there are `outputs`, the tensors of those names take the place of the file's own.
Snapshot read(const Path& path, const std::vector<std::string>& outputs = {});

/// The nodes that a file would hold, those in regions too, each after its operands.
std::vector<NodeId> nodes_to_write(const Snapshot& graph);
/// Whether passlens cannot evaluate the node, but can write it back.
bool is_custom(const NodeData& node);

/// Writes a graph of `tosa` ops, constants, inputs and outputs as version 1.0. Anything else is refused by name.
void write(const Path& path, const Snapshot& graph);

}  // namespace passlens::tosa
