#pragma once

#include "core/layout/stack.h"

namespace passlens::layout {

/// Lays out any step of a history, at the cost of the pieces that are asked for and have changed. It belongs to one
/// thread, and the scenes that it gives are immutable.
class Layouter {
 public:
  explicit Layouter(std::shared_ptr<const History> history);

  /// The pieces around `anchor`, or around the rewrite, and any others that are still up to date. They are those
  /// of the region that it is in.
  Scene show(int step, NodeId anchor = no_node);
  /// Lays out up to `count` more pieces, nearest first. False if none was missing.
  bool extend(std::size_t count);
  /// Lays out one of the pieces from `first` to `last`, from the middle outwards. False if none was missing.
  bool extend_within(std::size_t first, std::size_t last);
  bool is_complete() const { return !missing_near(0, shown_->size()); }
  Scene scene() const;

  /// Only `nodes`, or else what the step changed, and whatever is within `reach` edges of that.
  Scene show_around(int step, std::vector<NodeId> nodes = {}, int reach = 2);
  /// For every scene from now on.
  void set_detail(Detail detail) { detail_ = detail; }
  /// Reads a little further into the history, which the first jump there must otherwise do. False at its end.
  bool read_ahead();

 private:
  void view_step(int step);
  PerSide<RegionId> region_of(NodeId id) const;
  Stack& stack_for(NodeId id);
  NodeId default_anchor();
  std::optional<std::size_t> missing_near(std::size_t middle, std::size_t reach) const;
  void locate_anchor(Scene& scene) const;

  std::shared_ptr<const History> history_;
  Detail detail_;
  Dot dot_;
  std::shared_ptr<const StepView> view_;
  Stack model_;
  std::optional<Stack> nested_;  ///< That of the last region that was shown.
  Stack* shown_ = &model_;
  NodeId anchor_ = no_node;
  bool is_default_anchor_ = true;
  std::size_t anchor_piece_ = 0;
};

}  // namespace passlens::layout
