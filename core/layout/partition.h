#pragma once

#include "core/ir/step.h"

namespace passlens::layout {

/// A value with more users gets a stub at each of them, instead of edges.
inline constexpr std::size_t most_edges_from_one_node = 8;

/// Cuts a region into pieces that dot can lay out quickly, and keeps the cuts as the graph is rewritten.
///
/// The nodes of the first graph get an order, depth first from the outputs, and a piece is a range of that order. A
/// new node takes the order of the node that it stands in for, so a step disturbs only its own piece. A piece lists
/// all the nodes that it ever has, and so answers as quickly for one step as for another.
class Partition {
 public:
  Partition(const Snapshot& first, RegionId region);

  /// Gives a place to the nodes that a step creates, of which those in `region` are members. Steps must come in turn.
  void learn(const Step& step, int number, RegionId region);

  std::size_t size() const { return pieces_.size(); }
  std::size_t piece_of(NodeId id) const;
  /// The nodes on either side of a step, but for constants.
  std::vector<NodeId> members(std::size_t piece, int step) const;

  /// Splits a piece that is too large at this step in two. False if it is fine as it is.
  bool split(std::size_t piece, int step);
  /// Joins a piece and the next if one of them is too small at this step.
  bool merge(std::size_t piece, int step);

 private:
  using Place = std::pair<std::uint32_t, NodeId>;
  struct Resident {
    bool is_at(int step) const { return first_step <= step && step <= last_step; }

    Place place;
    int first_step = 0;
    int last_step = std::numeric_limits<int>::max();
  };

  Place place(NodeId id) const;
  std::size_t count(std::size_t piece, int step) const;
  void cut(const Snapshot& graph, const std::vector<NodeId>& drawn);
  void give_order(const Step& step);

  std::vector<std::uint32_t> order_;
  std::vector<Place> starts_;
  std::vector<std::vector<Resident>> pieces_;  ///< Each by place.
  std::vector<Place> first_cuts_;
};

}  // namespace passlens::layout
