#include "core/ir/lookalikes.h"

namespace passlens {
namespace {

/// Enough to tell nodes apart. A concatenation of thousands is looked at again whenever one of them is replaced.
constexpr std::size_t most_operands = 8;

Hash look_of(const Snapshot& graph, const NodeData& node) {
  Hasher hasher;
  const auto add_definition = [&](const NodeData& defined) {
    hasher.add(defined.op->name);
    for (const auto& [name, value] : defined.attributes) hasher.add(value.hash());
  };
  add_definition(node);
  for (std::size_t slot = 0; slot < std::min(node.operands.size(), most_operands); ++slot) {
    const ValueId operand = node.operands[slot];
    if (graph.contains(operand) && graph[operand.node].is(Category::constant)) {
      add_definition(graph[operand.node]);
    } else {
      hasher.add(operand.node).add(operand.result);
    }
  }
  return hasher.finish();
}

}  // namespace

Lookalikes::Lookalikes(const Snapshot& graph) {
  for (const NodeId id : graph.ids()) add(graph, id);
}

void Lookalikes::notice(const Snapshot& graph, const Step& step) {
  for (const Change& change : step.changes) {
    if (!change.after) continue;
    add(graph, change.id);
    if (!change.before || !change.after->is(Category::constant)) continue;
    for (const Use use : graph.uses(change.id)) add(graph, use.user);
  }
}

std::span<const NodeId> Lookalikes::of(const Snapshot& graph, const NodeData& node) const {
  const auto found = by_look_.find(look_of(graph, node));
  return found == by_look_.end() ? std::span<const NodeId>() : found->second;
}

void Lookalikes::add(const Snapshot& graph, NodeId id) {
  if (graph[id].operands.empty()) return;
  std::vector<NodeId>& ids = by_look_[look_of(graph, graph[id])];
  if (ids.empty() || ids.back() != id) ids.push_back(id);
}

}  // namespace passlens
