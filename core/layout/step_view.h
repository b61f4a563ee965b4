#pragma once

#include <map>

#include "core/ir/history.h"
#include "core/layout/scene.h"

namespace passlens::layout {

/// The graph on both sides of the step that a cursor has just passed.
class StepView {
 public:
  explicit StepView(const Cursor& cursor, Detail detail = {});

  const Detail& detail() const { return detail_; }
  /// Null at the start of the history.
  const Step* step() const { return step_; }
  NodeVersion node(Side side, NodeId id) const;
  /// The node after the step, or before it if it died.
  NodeVersion either(NodeId id) const;
  /// The users of a node on one side, once for each use.
  std::vector<NodeId> users(Side side, NodeId id) const;
  /// Whether it has too many users to draw an edge to each.
  bool is_hub(NodeId id) const;

  /// A one-for-one replacement stands where the node that it replaces stood. Any other node has its own slot.
  NodeId slot(NodeId id) const;
  /// Who stands in a slot.
  NodeId occupant(Side side, NodeId slot) const;
  /// Whether the node gets a box. A constant does only when the step touches it, and is otherwise a row in its user.
  bool has_box(NodeId id) const;
  /// What `side` shows in a slot.
  Face face(Side side, NodeId slot) const;

 private:
  Mark mark(Side side, NodeId id) const;
  std::vector<Row> rows(Side side, const NodeData& node, const NodeData* counterpart) const;

  const Snapshot& graph_;
  Detail detail_;
  const Step* step_ = nullptr;
  std::set<NodeId> replaced_;  ///< A range of steps may have as many edits as the graph has nodes.
  std::set<NodeId> edited_;
  std::map<NodeId, NodeId> slot_of_;
  std::map<NodeId, NodeId> heir_of_;
  std::map<NodeId, std::vector<NodeId>> former_users_;  ///< Among the nodes whose operands the step changed.
};

}  // namespace passlens::layout
