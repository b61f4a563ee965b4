#pragma once

#include <unordered_map>

#include "core/ir/history.h"

namespace passlens {

/// The graph after some steps, looked up node by node. It costs the same to take at any step, and nothing for the
/// nodes that nobody asks about. It belongs to one thread, and the history must outlive it.
class Moment {
 public:
  Moment(const History& history, int position);

  const History& history() const { return *history_; }
  int position() const { return position_; }
  /// The step that has led here. Null at the start.
  const Step* step() const { return position_ > 0 ? &history_->step(position_) : nullptr; }
  /// The moment before that step, or else this one.
  Moment earlier() const { return {*history_, std::max(position_ - 1, 0)}; }

  /// Null if there is no such node now.
  NodeVersion version(NodeId id) const;
  /// The uses of all the node's results, by user and then by slot.
  std::span<const Use> uses(NodeId id) const;
  /// The nodes of one region by id, without those that are nested deeper.
  std::vector<NodeId> members(RegionId region) const;

  /// Those of `ids` that are in the graph, for code that reads a Snapshot. It has a slot for every lower id too.
  Snapshot excerpt(const std::vector<NodeId>& ids) const;

 private:
  const History* history_;
  Chronicle* chronicle_;
  int position_;
  mutable std::unordered_map<NodeId, std::vector<Use>> uses_;
};

}  // namespace passlens
