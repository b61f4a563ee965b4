#pragma once

#include <deque>
#include <mutex>

#include "core/ir/step.h"

namespace passlens {

class Chronicle;

/// A graph as it was loaded, and every step since. One thread appends while any others read.
class History {
 public:
  explicit History(Snapshot initial) : initial_(std::move(initial)) {}

  const Snapshot& initial() const { return initial_; }
  int size() const;
  /// Steps are numbered from 1, and stay where they are for as long as the history lives.
  const Step& step(int number) const;
  void append(Step step);
  /// The last version so far of a node, living or dead. Null if there has been no such node.
  NodeVersion latest(NodeId id) const;
  /// The same steps by node, which every Moment shares. Nothing is spent on it until it is asked for.
  Chronicle& chronicle() const;

 private:
  Snapshot initial_;
  mutable std::mutex mutex_;
  std::deque<Step> steps_;
  std::vector<NodeVersion> rewritten_;
  mutable std::shared_ptr<Chronicle> chronicle_;
};

/// A whole graph that moves through a history. Moving over a step costs as much as that step touched. To look at a
/// few nodes of a distant step, take a Moment.
class Cursor {
 public:
  explicit Cursor(std::shared_ptr<const History> history, int position = 0);

  /// The graph after `position()` steps.
  const Snapshot& graph() const { return graph_; }
  const History& history() const { return *history_; }
  int position() const { return position_; }
  void seek(int position);

 private:
  std::shared_ptr<const History> history_;
  Snapshot graph_;
  int position_ = 0;
};

}  // namespace passlens
