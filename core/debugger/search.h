#pragma once

#include "core/ir/history.h"

namespace passlens {

/// Finds nodes by name, op, type and shape. It keeps the text of each node, so only the first search of a history
/// has to spell them all.
///
/// A query is words, and a node must match each, in any case. A word is part of a name, label or op; the start of a
/// type, as `int8`; a run of dimensions, as `56x56` or `[1,?,3]`; or an id, as `#17`. After `name:`, `op:`, `type:` or
/// `shape:` it is only that.
class NodeSearch {
 public:
  explicit NodeSearch(std::shared_ptr<const History> history) : cursor_(std::move(history)) {}

  /// Among the nodes on either side of a step. Exact names come first and constants last, and otherwise the order is
  /// that of the graph.
  std::vector<NodeVersion> find(int step, std::string_view query);

 private:
  /// In lower case.
  struct Entry {
    NodeVersion node;
    std::string name;
    std::string label;
    std::string op;
    std::string types;   ///< As " int8[1,4]", for each result.
    std::string shapes;  ///< As ",1,4,", for each result.
  };
  struct Word;

  void learn(int step);

  Cursor cursor_;
  std::vector<Entry> entries_;  ///< By id.
  std::vector<NodeId> order_;   ///< The nodes around the cursor's last step.
};

}  // namespace passlens
