#pragma once

#include "core/ir/history.h"

namespace passlens {

/// A history by node instead of by step, so that a question about any step costs a search among the versions of one
/// node. It reads each step once, when somebody first wants it. Any thread may use it.
class Chronicle {
 public:
  explicit Chronicle(const History& history) : history_(history) {}

  /// This comes before any question about `step`.
  void read_up_to(int step);

  NodeVersion version(NodeId id, int step) const;
  /// By user, and then by slot.
  std::vector<Use> uses(NodeId id, int step) const;
  /// By id.
  std::vector<NodeId> members(RegionId region, int step) const;

 private:
  struct Version {
    int since;
    const NodeVersion* node;
  };
  struct Life {
    std::vector<Version> versions;  ///< Those after the first graph's.
    std::vector<Use> gained_uses;   ///< At any step, and perhaps lost again.
  };

  void read(const Change& change);
  Life& life(NodeId id);
  const NodeVersion* rewritten(NodeId id, int step) const;

  const History& history_;
  mutable std::mutex mutex_;
  int steps_read_ = 0;
  std::deque<Life> lives_;
  std::map<RegionId, std::vector<NodeId>> gained_members_;
};

}  // namespace passlens
