#pragma once

#include <optional>
#include <unordered_map>

#include "core/ir/lookalikes.h"
#include "core/ir/step_verifier.h"

namespace passlens {

/// What a rule looked at. A rule that declined is worth another try once any of it changes.
struct Reads {
  std::vector<NodeId> definitions;  ///< Op, operands or attributes.
  std::vector<NodeId> types;        ///< Only a result's type, or whether it is a constant.
  std::vector<NodeId> uses;
};

/// The compiling thread's mutable graph. It changes only inside a transaction, and a transaction ends either undone
/// or as a Step, so there is no way to change it unrecorded. Rules reach it through Node and Value.
class Graph {
 public:
  explicit Graph(Snapshot initial);

  const Snapshot& snapshot() const { return snapshot_; }
  Reads& reads() { return reads_; }
  /// Built at the first call, and kept up from then on.
  const Lookalikes& lookalikes();

  /// Starts the work of a rule on `root`, or on the whole graph.
  void begin(NodeId root = no_node);
  /// Undoes the transaction, down to the id counter.
  void rollback();
  /// Removes the nodes left dead, verifies what was touched, and returns the record. Nothing if nothing changed.
  std::optional<Step> commit();
  /// Takes back the step that `commit` has just returned.
  void undo(const Step& step);

  /// The new node's id and result types are filled in. It joins the region of its operands, or else that of the root.
  NodeId create(NodeData node, const Source& where);
  NodeId create_in(RegionId region, NodeData node, const Source& where);
  /// Adds `node`, an edited version of a node of the graph, as a new one with a copy of that node's regions.
  NodeId copy(NodeData node, const Source& where);
  /// Hands the regions of one node to another. Their nodes keep their ids.
  void move_regions(NodeId from, NodeId to);
  void set_attribute(NodeId id, std::string_view name, Attribute value, const Source& where);
  void set_operand(NodeId id, std::size_t slot, ValueId value, const Source& where);
  void set_types(NodeId id, std::vector<Type> types, std::string problem, const Source& where);
  /// Moves every use of `old` to `replacement`, except uses by new nodes that the replacement depends on.
  void replace(ValueId old, ValueId replacement, const Source& where);
  /// Removes a node that nothing reads.
  void erase(NodeId id, const Source& where);

 private:
  bool is_new(NodeId id) const { return id >= first_new_; }
  void put(NodeId id, NodeVersion version);
  template <class Modify>
  void edit(NodeId id, const Modify& modify);
  void infer_afresh(NodeData& node) const;
  RegionId root_region() const;
  void hand_over(ValueId old, ValueId replacement);
  std::vector<NodeId> new_nodes_behind(NodeId id) const;
  void sweep_dead_nodes();
  void credit_new_nodes();

  Snapshot snapshot_;
  CycleGuard cycle_guard_;
  std::optional<Lookalikes> lookalikes_;

  bool open_ = false;
  NodeId first_new_ = 0;
  Step step_;
  std::unordered_map<NodeId, std::size_t> change_index_;
  std::vector<NodeVersion> superseded_;  ///< Keeps a rule's references valid while it edits.
  Reads reads_;
};

}  // namespace passlens
