#include "core/ir/chronicle.h"

namespace passlens {
namespace {

NodeId producer_in(const NodeData* user, std::size_t slot) {
  return user != nullptr && slot < user->operands.size() ? user->operands[slot].node : no_node;
}

template <class T>
void sort_and_deduplicate(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace

void Chronicle::read_up_to(int step) {
  // One step at a time, so that a question about an early step need not wait.
  while (true) {
    const std::scoped_lock lock(mutex_);
    if (steps_read_ >= step) return;
    const Step& next = history_.step(steps_read_ + 1);
    ++steps_read_;
    for (const Change& change : next.changes) read(change);
  }
}

Chronicle::Life& Chronicle::life(NodeId id) {
  if (id >= lives_.size()) lives_.resize(id + 1);
  return lives_[id];
}

void Chronicle::read(const Change& change) {
  life(change.id).versions.push_back({steps_read_, &change.after});
  const NodeData* node = change.after.get();
  if (node == nullptr) return;
  if (!change.before || change.before->region != node->region) gained_members_[node->region].push_back(change.id);
  for_each_rewiring(change.before, change.after, [&](std::uint32_t slot, ValueId from, ValueId to) {
    if (to && to.node != from.node) life(to.node).gained_uses.push_back({change.id, slot});
  });
}

/// Null if the node is still as it was in the first graph.
const NodeVersion* Chronicle::rewritten(NodeId id, int step) const {
  if (id >= lives_.size()) return nullptr;
  const std::vector<Version>& versions = lives_[id].versions;
  const auto later = std::ranges::upper_bound(versions, step, {}, &Version::since);
  return later == versions.begin() ? nullptr : std::prev(later)->node;
}

NodeVersion Chronicle::version(NodeId id, int step) const {
  const std::scoped_lock lock(mutex_);
  const NodeVersion* node = rewritten(id, step);
  return node != nullptr ? *node : history_.initial().version(id);
}

std::vector<Use> Chronicle::uses(NodeId id, int step) const {
  const std::scoped_lock lock(mutex_);
  const Snapshot& initial = history_.initial();
  std::vector<Use> found(initial.uses(id).begin(), initial.uses(id).end());
  if (id < lives_.size()) std::ranges::copy(lives_[id].gained_uses, std::back_inserter(found));
  std::erase_if(found, [&](Use use) {
    const NodeVersion* user = rewritten(use.user, step);
    return producer_in(user != nullptr ? user->get() : initial.version(use.user).get(), use.slot) != id;
  });
  sort_and_deduplicate(found);
  return found;
}

std::vector<NodeId> Chronicle::members(RegionId region, int step) const {
  std::vector<NodeId> found = history_.initial().members(region);
  if (const std::scoped_lock lock(mutex_); gained_members_.contains(region))
    std::ranges::copy(gained_members_.at(region), std::back_inserter(found));
  std::erase_if(found, [&](NodeId id) {
    const NodeVersion node = version(id, step);
    return !node || node->region != region;
  });
  sort_and_deduplicate(found);
  return found;
}

}  // namespace passlens
