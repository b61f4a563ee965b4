#include "core/passes/worklists.h"

namespace passlens {

Worklists::Worklists(const Phase& phase, const Snapshot& graph) : phase_(phase), lists_(phase.passes.size()) {
  for (const NodeId id : graph.post_order()) offer(graph[id]);
}

void Worklists::push(const Waiter& waiter) {
  List& list = lists_[waiter.pass];
  if (waiter.root >= list.is_queued.size()) list.is_queued.resize(2 * (std::size_t{waiter.root} + 1));
  if (list.is_queued[waiter.root]) return;
  list.is_queued[waiter.root] = true;
  list.nodes.push_back(waiter.root);
}

const Worklists::RulesByPass& Worklists::rules_by_pass(const Op& op) {
  const auto [entry, is_first] = rules_by_op_.try_emplace(&op, phase_.passes.size());
  for (std::size_t pass = 0; is_first && pass < phase_.passes.size(); ++pass) {
    for (const Rule& rule : phase_.passes[pass].rules) {
      if (rule.roots.includes(op)) entry->second[pass].push_back(&rule);
    }
  }
  return entry->second;
}

void Worklists::offer(const NodeData& node) {
  const RulesByPass& rules = rules_by_pass(*node.op);
  for (std::size_t pass = 0; pass < rules.size(); ++pass) {
    if (!rules[pass].empty()) push({pass, node.id});
  }
}

std::optional<NodeId> Worklists::pop(std::size_t pass) {
  List& list = lists_[pass];
  if (list.nodes.empty()) return std::nullopt;
  const NodeId id = list.nodes.front();
  list.nodes.pop_front();
  list.is_queued[id] = false;
  return id;
}

void Worklists::wait(std::size_t pass, NodeId root, const Reads& reads) {
  const Waiter waiter{pass, root};
  const auto add = [&](Waiters& waiters, NodeId id) {
    if (id >= waiters.size()) waiters.resize(2 * (std::size_t{id} + 1));
    if (waiters[id].empty() || waiters[id].back() != waiter) waiters[id].push_back(waiter);
  };
  for (const auto* ids : {&reads.definitions, &reads.types}) {
    for (const NodeId id : *ids) {
      if (id != root) add(on_definition_, id);
    }
  }
  for (const NodeId id : reads.uses) add(on_uses_, id);
}

void Worklists::wake(Waiters& waiters, NodeId id) {
  if (id >= waiters.size()) return;
  for (const Waiter& waiter : std::exchange(waiters[id], {})) push(waiter);
}

void Worklists::notice(const Step& step) {
  for (const Change& change : step.changes) {
    if (change.after) offer(*change.after);
    wake(on_definition_, change.id);
    for_each_rewiring(change.before, change.after, [&](std::uint32_t, ValueId from, ValueId to) {
      wake(on_uses_, from.node);
      wake(on_uses_, to.node);
    });
  }
}

}  // namespace passlens
