#pragma once

#include <functional>

#include "core/ir/limits.h"
#include "core/ir/snapshot.h"

// A file can say a thing once and use it many times, and so unfold to far more than its own size.
namespace passlens {

/// One graph of a file: the model's own, a function or a subgraph.
struct Outline {
  std::string name;  ///< For messages, such as "the function 'f'".
  Int nodes = 0;
  Int bytes = 0;                       ///< What each use of it adds to memory, as far as `unfolded_bytes` counts it.
  std::vector<std::size_t> uses = {};  ///< The graphs that its nodes call or hold, once for each time.
};

/// Throws if a graph contains itself, or if the whole would be over a limit. It copies nothing, and asks for the
/// outline of each graph at most once.
void verify_unfolding(std::size_t root, const std::function<Outline(std::size_t)>& outline_of);

/// Throws if a model cannot have so many nodes.
void verify_node_count(Int count);

/// Counts what a reader makes of a file, and stops it once that is out of all proportion.
class Allowance {
 public:
  explicit Allowance(std::size_t file_size) : left_(for_file(file_size)) {}
  static Int for_file(std::size_t size);

  void spend(std::size_t bytes);
  /// For a node that is about to enter a graph. Also verifies the shapes of its results.
  void admit(const NodeData& node);

 private:
  Int left_;
};

}  // namespace passlens
