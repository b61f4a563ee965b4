#pragma once

#include <deque>
#include <unordered_map>

#include "core/passes/rule.h"

namespace passlens {

/// The nodes that each pass of a phase has yet to try. A node that was declined returns to its pass when something
/// that the rules read there changes, so the work stays in proportion to the steps and not to the restarts.
class Worklists {
 public:
  Worklists(const Phase& phase, const Snapshot& graph);

  /// The next node for `pass`, which may have died since. Nothing once the pass is done.
  std::optional<NodeId> pop(std::size_t pass);
  const std::vector<const Rule*>& rules_for(std::size_t pass, const Op& op) { return rules_by_pass(op)[pass]; }
  void wait(std::size_t pass, NodeId root, const Reads& reads);
  void retry(std::size_t pass, NodeId root) { push({pass, root}); }
  void notice(const Step& step);

 private:
  struct Waiter {
    Waiter(std::size_t index, NodeId node) : pass(static_cast<std::uint32_t>(index)), root(node) {}

    std::uint32_t pass;
    NodeId root;

    bool operator==(const Waiter&) const = default;
  };
  using Waiters = std::vector<std::vector<Waiter>>;
  struct List {
    std::deque<NodeId> nodes;
    std::vector<bool> is_queued;
  };

  using RulesByPass = std::vector<std::vector<const Rule*>>;

  const RulesByPass& rules_by_pass(const Op& op);
  void push(const Waiter& waiter);
  void offer(const NodeData& node);
  void wake(Waiters& waiters, NodeId id);

  const Phase& phase_;
  std::vector<List> lists_;
  std::unordered_map<const Op*, RulesByPass> rules_by_op_;
  Waiters on_definition_;
  Waiters on_uses_;
};

}  // namespace passlens
