#pragma once

#include <map>

#include "core/ir/moment.h"
#include "core/layout/scene.h"

namespace passlens::layout {

/// The graph on both sides of the step that has led to a moment.
class StepView {
 public:
  explicit StepView(const Moment& now, Detail detail = {});

  const Detail& detail() const { return detail_; }
  const Moment& moment(Side side) const { return moments_[side]; }
  int number() const { return moments_[after].position(); }
  /// Null at the start of the history.
  const Step* step() const { return step_; }
  /// Whether there is a step, and it is about one node and not the whole graph.
  bool is_rewrite() const { return step_ != nullptr && step_->root != no_node; }
  NodeVersion node(Side side, NodeId id) const { return moments_[side].version(id); }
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
  /// The node that a constant is drawn in or beside, if it has a user. For any other node, that node.
  NodeId host(NodeId id) const;
  /// What `side` shows in a slot.
  Face face(Side side, NodeId slot) const;

 private:
  Mark mark(Side side, NodeId id) const;
  std::vector<Row> rows(Side side, const NodeData& node, const NodeData* counterpart) const;

  PerSide<Moment> moments_;
  Detail detail_;
  const Step* step_;
  std::set<NodeId> replaced_;  ///< A range of steps may have as many edits as the graph has nodes.
  std::set<NodeId> edited_;
  std::map<NodeId, NodeId> slot_of_;
  std::map<NodeId, NodeId> heir_of_;
};

}  // namespace passlens::layout
