#include "core/ir/snapshot.h"

namespace passlens {

void Snapshot::put(NodeId id, NodeVersion version) {
  if (id >= nodes_.size()) nodes_.resize(id + 1);
  const NodeVersion old = std::exchange(nodes_[id], std::move(version));
  const NodeVersion& now = nodes_[id];
  const RegionId left = old ? old->region : RegionId();
  const RegionId entered = now ? now->region : RegionId();
  if (left != entered && left != RegionId()) {
    nested_[left].erase(id);
    if (nested_[left].empty()) nested_.erase(left);
  }
  if (left != entered && entered != RegionId()) nested_[entered].insert(id);
  for_each_rewiring(old, now, [&](std::uint32_t slot, ValueId from, ValueId to) {
    if (from.node == to.node) return;
    const Use use{.user = id, .slot = slot};
    if (from) uses_[from.node].erase(std::ranges::lower_bound(uses_[from.node], use));
    if (!to) return;
    if (to.node >= uses_.size()) uses_.resize(to.node + 1);
    uses_[to.node].insert(std::ranges::lower_bound(uses_[to.node], use), use);
  });
}

NodeId Snapshot::append(NodeData node) {
  const NodeId id = node.id = id_limit();
  put(id, std::make_shared<const NodeData>(std::move(node)));
  return id;
}

void Snapshot::truncate(NodeId limit) { nodes_.resize(limit); }

const Type& Snapshot::type(ValueId value) const {
  const NodeData& node = (*this)[value.node];
  require(value.result < node.results.size(), "{} '{}' has no result {}", node.op->name, node.name, value.result);
  return node.results[value.result];
}

std::span<const Use> Snapshot::uses(NodeId id) const { return id < uses_.size() ? uses_[id] : std::span<const Use>(); }

std::vector<NodeId> Snapshot::ids() const {
  std::vector<NodeId> ids;
  for (NodeId id = 0; id < id_limit(); ++id) {
    if (nodes_[id]) ids.push_back(id);
  }
  return ids;
}

std::vector<NodeId> Snapshot::members(RegionId region) const {
  if (region != RegionId()) {
    const auto found = nested_.find(region);
    return found == nested_.end() ? std::vector<NodeId>() : std::vector(found->second.begin(), found->second.end());
  }
  std::vector<NodeId> found = ids();
  if (!nested_.empty()) std::erase_if(found, [&](NodeId id) { return nodes_[id]->region != region; });
  return found;
}

std::vector<NodeId> Snapshot::boundary(Category category, RegionId region) const {
  std::vector<NodeId> found = members(region);
  std::erase_if(found, [&](NodeId id) { return !nodes_[id]->is(category); });
  std::ranges::stable_sort(found, {}, [&](NodeId id) { return nodes_[id]->index(); });
  return found;
}

std::vector<NodeId> Snapshot::post_order(std::span<const NodeId> roots, const std::function<bool(NodeId)>& skip) const {
  std::vector<NodeId> order;
  std::vector<bool> seen(nodes_.size());
  std::vector<Use> path;
  const auto enter = [&](NodeId id) {
    if (!contains(id) || seen[id]) return;
    seen[id] = true;
    if (!skip || !skip(id)) path.push_back({.user = id, .slot = 0});
  };
  for (const NodeId root : roots) {
    for (enter(root); !path.empty();) {
      Use& next = path.back();
      const OperandList& operands = nodes_[next.user]->operands;
      if (next.slot < operands.size()) {
        enter(operands[next.slot++].node);
      } else {
        order.push_back(next.user);
        path.pop_back();
      }
    }
  }
  return order;
}

std::vector<NodeId> Snapshot::post_order() const {
  std::vector<NodeId> roots = inputs();
  for (const auto& more : {outputs(), ids()}) roots.insert(roots.end(), more.begin(), more.end());
  return post_order(roots);
}

std::vector<NodeId> Snapshot::in_order(RegionId region) const {
  std::vector<NodeId> roots = inputs(region);
  for (const auto& more : {outputs(region), members(region)}) roots.insert(roots.end(), more.begin(), more.end());
  return post_order(roots, [&](NodeId id) { return nodes_[id]->region != region; });
}

}  // namespace passlens
