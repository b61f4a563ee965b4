#pragma once

#include "core/ir/snapshot.h"

// What TensorFlow Lite's kernels ask of an op, beyond its schema.
namespace passlens::tflite {

/// Throws if the node has an element type, a rank or a form that its kernel does not take.
void require_runnable(const Snapshot& graph, const NodeData& node);

/// The version that tells an older runtime to refuse the node, instead of ignoring an option that it does not know.
int operator_version(const Snapshot& graph, const NodeData& node);

}  // namespace passlens::tflite
