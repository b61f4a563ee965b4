#pragma once

#include <set>

#include "core/ir/history.h"

namespace passlens::layout {

/// A value with more users gets a stub at each of them, instead of edges.
inline constexpr std::size_t most_edges_from_one_node = 8;

/// Cuts a graph into pieces that dot can lay out quickly, and keeps the cuts as the graph is rewritten.
///
/// The nodes of the first graph get an order, depth first from the outputs, and a piece is a range of that order. A
/// new node takes the order of the node that it stands in for, so a step disturbs only its own piece.
class Partition {
 public:
  explicit Partition(const Snapshot& initial, RegionId region = {});

  /// Gives an order to the nodes that `step` creates. Steps must come in turn, and each only once.
  void learn(const Step& step);
  void set_drawn(NodeId id, bool is_drawn);

  std::size_t size() const { return starts_.size(); }
  std::size_t piece_of(NodeId id) const;
  std::vector<NodeId> members(std::size_t piece) const;

  /// Splits a piece that has grown too large in two. False if it is fine as it is.
  bool split(std::size_t piece);
  /// Joins a piece and the next if one of them has shrunk too far.
  bool merge(std::size_t piece);

 private:
  using Place = std::pair<std::uint32_t, NodeId>;

  Place place(NodeId id) const { return {order_[id], id}; }
  void cut(const Snapshot& graph, const std::vector<NodeId>& drawn);

  std::vector<std::uint32_t> order_;
  std::set<Place> drawn_;
  std::vector<Place> starts_;
  std::vector<Place> first_cuts_;
};

}  // namespace passlens::layout
