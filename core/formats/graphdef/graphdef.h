#pragma once

#include <map>
#include <set>

#include "core/formats/files.h"
#include "core/ir/snapshot.h"

/// TensorFlow's frozen GraphDefs, binary and text.
namespace passlens::graphdef {

struct ReadOptions {
  /// Tensor names. By default, the outputs are the nodes that nothing reads.
  std::vector<std::string> outputs;
  /// A PlaceholderWithDefault is an input only if it is named here.
  std::set<std::string, std::less<>> fed;
};

/// Nodes are in the `tf` dialect, and have only the types that the file states.
Snapshot read(const Path& path, const ReadOptions& options = {});

/// The graph must be in the `tf` dialect. The suffix `.pbtxt` asks for text.
void write(const Path& path, const Snapshot& graph);

}  // namespace passlens::graphdef
