#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/ir/snapshot.h"
#include "core/ir/source.h"

namespace passlens {

/// One thing that a rule did, and the line that did it.
struct Edit {
  enum class Kind : std::uint8_t { create, set, rewire, replace, retype, erase };

  Kind kind;
  ValueId subject;               ///< The node; for `replace`, the old value.
  ValueId other = {};            ///< The new value of a `replace` or `rewire`.
  std::string_view detail = {};  ///< The attribute of a `set`.
  Source source = {};
};

/// What a step made of one node: created if there is no `before`, dead if there is no `after`.
struct Change {
  NodeId id;
  NodeVersion before;
  NodeVersion after;
};

/// One application of one rule.
struct Step {
  std::string_view phase;
  std::string_view pass;
  std::string_view rule;
  NodeId root = no_node;  ///< None for a rule over the whole graph.
  std::vector<Edit> edits;
  std::vector<Change> changes;  ///< By id.
  std::vector<NodeId> read;     ///< The nodes whose op, operands or attributes the rule looked at, by id.
  double loss = 0;              ///< How far the rule may move results on purpose, relative to their size.
  std::string failure;          ///< Why the graph is invalid after it, if it is.

  /// The edit that tells most: its first `replace`, or else its first edit of a node that was there before.
  const Edit& main_edit() const;
  /// The line of its first `replace`, or else of its first edit.
  const Source& source() const;
  const Change* change(NodeId id) const;
  /// Whether the rule itself set an attribute or an operand of the node. Rewiring by `replace` does not count.
  bool edits_in_place(NodeId id) const;
};

}  // namespace passlens
