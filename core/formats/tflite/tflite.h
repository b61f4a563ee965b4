#pragma once

#include "core/formats/files.h"
#include "core/ir/snapshot.h"

namespace passlens::tflite {

/// Writes a graph of `tfl` ops, constants, inputs and outputs. What TensorFlow Lite could not run is refused by name.
void write(const Path& path, const Snapshot& graph);

}  // namespace passlens::tflite
