#pragma once

#include <deque>
#include <mutex>

#include "core/ir/step.h"

namespace passlens {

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

 private:
  Snapshot initial_;
  mutable std::mutex mutex_;
  std::deque<Step> steps_;
  std::vector<NodeVersion> rewritten_;
};

/// One reader's place in a history. Moving over a step costs as much as that step touched.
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
