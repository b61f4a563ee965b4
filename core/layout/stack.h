#pragma once

#include "core/layout/dot.h"
#include "core/layout/partition.h"
#include "core/layout/step_view.h"

namespace passlens::layout {

/// The pieces of one region, from top to bottom. It lays each out when it is asked to, and keeps it for as long as no
/// step disturbs it.
class Stack {
 public:
  /// `partition` is of the graph after `step` steps. No earlier one can be shown.
  Stack(Partition partition, RegionId region, int step);

  RegionId region() const { return region_; }
  /// Whether it could turn to this step without reading far ahead.
  bool is_near(int step) const;
  /// Finds places for the nodes that are made up to this step. Each step costs this only once.
  void learn(const History& history, int step);
  int steps_learnt() const { return steps_learnt_; }
  void turn_to(std::shared_ptr<const StepView> view);

  std::size_t size() const { return entries_.size(); }
  std::size_t piece_of(NodeId id) const { return partition_.piece_of(view_->slot(id)); }
  /// The nodes that have a place of their own in a piece.
  std::vector<NodeId> members(std::size_t index) const;
  bool is_built(std::size_t index) const { return entries_[index].piece != nullptr; }
  const Piece& build(std::size_t index, Dot& dot);
  std::vector<Scene::Strip> strips() const;

 private:
  struct Entry {
    std::shared_ptr<const Piece> piece;  ///< Null while out of date.
    Rect rect{-200, 0, 400, 2000};       ///< About the middle line. Out of date, it is the best guess.
  };

  bool forget_around_steps(const StepView& earlier);
  void forget_around(const Change& change, const StepView& earlier);
  void forget(NodeId id);
  void rebalance();

  Partition partition_;
  RegionId region_;
  int first_step_;
  int steps_learnt_;
  std::shared_ptr<const StepView> view_;
  std::vector<Entry> entries_;
  std::vector<NodeId> unused_constants_;  ///< Those that the step touched, and that have no user to stand beside.
};

}  // namespace passlens::layout
