#pragma once

#include "core/layout/piece_builder.h"

namespace passlens::layout {

/// Follows a history, and lays out any step of it at the cost of what has changed since the last. It belongs to one
/// thread, and the scenes that it gives are immutable.
class Layouter {
 public:
  explicit Layouter(std::shared_ptr<const History> history);

  /// The pieces around `anchor`, or around the rewrite, and any others that are still up to date. They are those
  /// of the region that it is in.
  Scene show(int step, NodeId anchor = no_node);
  /// Lays out up to `count` more pieces, nearest first. False if none was missing.
  bool extend(std::size_t count);
  Scene scene() const;

  /// Only `nodes`, or else what the step changed, and whatever is within `reach` edges of that.
  Scene show_around(int step, std::vector<NodeId> nodes = {}, int reach = 2);
  /// For every scene from now on.
  void set_detail(Detail detail);

 private:
  struct State {
    std::shared_ptr<const Piece> piece;  ///< Null while out of date.
    double last_height = 0;
  };

  /// The pieces of the model's own graph, while those of a region are shown.
  struct Parked {
    Partition partition;
    std::vector<State> states;
  };

  void move_to(int step);
  void enter_region();
  void leave_region();
  PerSide<RegionId> region_of(NodeId id) const;
  void invalidate(NodeId id);
  void invalidate_around(const NodeData& node);
  void rebalance();
  NodeId default_anchor() const;
  double build(std::size_t index);
  void locate_anchor(Scene& scene) const;

  Cursor cursor_;
  std::unique_ptr<StepView> view_;
  Partition partition_;
  Dot dot_;
  std::vector<State> states_;
  std::optional<Parked> parked_;
  RegionId region_;
  std::vector<bool> was_hub_;
  int steps_learnt_ = 0;
  NodeId anchor_ = no_node;
  std::size_t anchor_piece_ = 0;
};

}  // namespace passlens::layout
