#pragma once

#include "core/formats/files.h"
#include "core/formats/tflite/envelope.h"
#include "core/ir/snapshot.h"

namespace passlens::tflite {

/// By the file's content. Nothing if it is neither format, or cannot be read.
std::optional<Format> format_of(const Path& path);

struct Contents {
  Snapshot graph;
  Envelope envelope;
};

/// The main graph of a TFLite or Circle file. What cannot be evaluated is marked with a problem. If there are
/// `outputs`, the tensors of those names take the place of the file's own.
Contents read(const Path& path, const std::vector<std::string>& outputs = {});

/// Whether a TFLite or Circle file brought the node. It can then be written back, even if it cannot be evaluated.
bool came_from_file(const NodeData& node);

/// Writes a graph of `tfl` ops, constants, inputs and outputs. What TensorFlow Lite could not run is refused by name,
/// unless it came from a file, and so is an envelope that is not complete.
void write(const Path& path, const Snapshot& graph, Format format = Format::tflite,
           const std::optional<Envelope>& envelope = {});

}  // namespace passlens::tflite
