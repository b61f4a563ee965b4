#pragma once

#include <unordered_map>

#include "core/ir/history.h"

namespace passlens {

/// A hash of what the graph computes and how, which ignores ids and names.
Hash structural_hash(const Snapshot& graph);

/// Notices rules that undo each other. It follows chains, in which each step rewrites what the one before it made,
/// and hashes the graph only when the longest chain grows past any length that honest rules need.
class LoopDetector {
 public:
  /// Call after each step. True if the graph has been in this very state before.
  bool has_come_round(const Snapshot& graph, const Step& step, int number);

  /// The steps that belong to the loop or to the runaway chain, latest first, back to where it began.
  std::vector<int> culprits(const History& history) const;

 private:
  struct Link {
    int length = 0;
    int step = 0;
  };

  std::vector<Link> last_link_;     ///< By node.
  std::vector<int> previous_step_;  ///< By step.
  std::unordered_map<Hash, int> seen_after_step_;
  int longest_ = 0;
  int tip_ = 0;
  int first_of_round_ = 0;
};

}  // namespace passlens
