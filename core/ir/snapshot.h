#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/ir/op.h"
#include "core/ir/operand_list.h"

namespace passlens {

/// A node as it is between two edits.
struct NodeData {
  NodeId id = no_node;
  const Op* op = nullptr;
  std::string name;
  OperandList operands = {};
  Attributes attributes = {};
  std::vector<Type> results = {};
  RegionId region = {};
  std::vector<NodeId> origins = {};  ///< The nodes that a rule made it from.
  std::string problem = {};          ///< Why it cannot be evaluated or rewritten, if it cannot.

  bool is(Category category) const { return op->category == category; }
  bool is_boundary() const { return is(Category::input) || is(Category::output); }
  /// An input's or output's place among the others.
  Int index() const { return attributes.get("index").integer(); }
  /// A constant's contents.
  const Tensor& tensor() const { return attributes.get("value").tensor(); }

  bool operator==(const NodeData&) const = default;
};

/// Versions are immutable, and shared by the graph, its history and every reader.
using NodeVersion = std::shared_ptr<const NodeData>;

/// Calls `visit(slot, from, to)` for each operand in which two versions of a node differ. Either may be null.
template <class Visit>
void for_each_rewiring(const NodeVersion& before, const NodeVersion& after, const Visit& visit) {
  const OperandList none;
  for_each_difference(before ? before->operands : none, after ? after->operands : none, visit);
}

/// The nodes of all regions at one moment, with their use lists.
class Snapshot {
 public:
  /// Makes `version` the node `id`. A null version removes it.
  void put(NodeId id, NodeVersion version);
  /// Adds a node under the next id.
  NodeId append(NodeData node);
  /// Forgets ids from `limit` on, which must all be vacant.
  void truncate(NodeId limit);

  /// One more than the highest id so far.
  NodeId id_limit() const { return static_cast<NodeId>(nodes_.size()); }
  bool contains(NodeId id) const { return id < nodes_.size() && nodes_[id] != nullptr; }
  bool contains(ValueId id) const { return contains(id.node) && id.result < nodes_[id.node]->results.size(); }
  /// Null if there is no such node now.
  NodeVersion version(NodeId id) const { return id < nodes_.size() ? nodes_[id] : nullptr; }
  const NodeData& operator[](NodeId id) const {
    if (!contains(id)) fail("node {} is not in the graph", id);
    return *nodes_[id];
  }
  const Type& type(ValueId value) const;

  /// The uses of all the node's results, by user and then by slot.
  std::span<const Use> uses(NodeId id) const;
  ValueId operand(Use use) const { return (*this)[use.user].operands[use.slot]; }

  /// Every node, by id.
  std::vector<NodeId> ids() const;
  /// The nodes of one region by id, without those that are nested deeper.
  std::vector<NodeId> members(RegionId region) const;
  /// A region's inputs or outputs, by index.
  std::vector<NodeId> inputs(RegionId region = {}) const { return boundary(Category::input, region); }
  std::vector<NodeId> outputs(RegionId region = {}) const { return boundary(Category::output, region); }
  /// `roots` and all that they depend on, each after its operands. The walk stops at nodes that `skip` picks.
  std::vector<NodeId> post_order(std::span<const NodeId> roots, const std::function<bool(NodeId)>& skip = {}) const;
  /// Every node, each after its operands: the inputs, then what the outputs need, then the rest.
  std::vector<NodeId> post_order() const;
  /// The members of one region, in that same order.
  std::vector<NodeId> in_order(RegionId region) const;

 private:
  std::vector<NodeId> boundary(Category category, RegionId region) const;

  std::vector<NodeVersion> nodes_;
  std::vector<std::vector<Use>> uses_;
  std::map<RegionId, std::set<NodeId>> nested_;  ///< The members of every region but the model's own.
};

}  // namespace passlens
