#include "core/layout/partition.h"

#include <numeric>

namespace passlens::layout {
namespace {

// A piece's size in nodes: when it is cut, and the range that it may drift in afterwards.
constexpr std::size_t fewest_when_cut = 24;
constexpr std::size_t most_when_cut = 120;
constexpr std::size_t fewest = 12;
constexpr std::size_t most = 200;
constexpr std::uint32_t unordered = std::numeric_limits<std::uint32_t>::max();

/// The deepest operand goes first, so that a short side branch lands next to its user.
std::vector<NodeId> depth_first_order(const Snapshot& graph, RegionId region) {
  constexpr Int head_start_for_inputs = Int{1} << 32U;
  std::vector<Int> depth(graph.id_limit());
  for (const NodeId id : graph.in_order(region)) {
    if (graph[id].is(Category::input)) depth[id] = head_start_for_inputs;
    for (const ValueId operand : graph[id].operands)
      depth[id] = std::max(depth[id], operand ? depth[operand.node] + 1 : 0);
  }
  std::vector<NodeId> order;
  std::vector<bool> is_seen(graph.id_limit());
  std::vector<std::pair<NodeId, bool>> pending;
  const auto schedule = [&](const std::vector<NodeId>& roots) {
    for (const NodeId id : std::views::reverse(roots)) pending.emplace_back(id, false);
  };
  schedule(graph.members(region));
  schedule(graph.outputs(region));
  while (!pending.empty()) {
    const auto [id, operands_done] = pending.back();
    pending.pop_back();
    if (operands_done) order.push_back(id);
    if (is_seen[id]) continue;
    is_seen[id] = true;
    pending.emplace_back(id, true);
    std::vector<NodeId> operands;
    for (const ValueId operand : graph[id].operands) {
      if (operand) operands.push_back(operand.node);
    }
    std::ranges::stable_sort(operands, std::greater<>(), [&](NodeId operand) { return depth[operand]; });
    schedule(operands);
  }
  return order;
}

}  // namespace

Partition::Partition(const Snapshot& initial, RegionId region) : order_(initial.id_limit()), starts_(1) {
  std::vector<NodeId> drawn;
  for (const NodeId id : depth_first_order(initial, region)) {
    order_[id] = static_cast<std::uint32_t>(drawn.size());
    if (initial[id].is(Category::constant) || initial[id].region != region) continue;
    drawn.push_back(id);
    drawn_.insert(drawn_.end(), place(id));
  }
  cut(initial, drawn);
  first_cuts_ = starts_;
}

void Partition::cut(const Snapshot& graph, const std::vector<NodeId>& drawn) {
  // crossing[i] counts the values that are made before node i and read from it on. Hubs have no edges to cross.
  std::vector<int> crossing(drawn.size() + 1);
  for (const NodeId id : drawn) {
    if (graph.uses(id).size() > most_edges_from_one_node) continue;
    std::uint32_t last = order_[id];
    for (const Use use : graph.uses(id)) last = std::max(last, order_[use.user]);
    ++crossing[order_[id] + 1];
    --crossing[last + 1];
  }
  std::partial_sum(crossing.begin(), crossing.end(), crossing.begin());
  for (std::size_t start = 0; drawn.size() - start >= 2 * fewest_when_cut;) {
    const auto first = crossing.begin() + static_cast<std::ptrdiff_t>(start + fewest_when_cut);
    const auto last =
        crossing.begin() + static_cast<std::ptrdiff_t>(std::min(start + most_when_cut, drawn.size() - fewest));
    const auto narrowest = std::min_element(first, last, [](int a, int b) { return std::max(a, 1) < std::max(b, 1); });
    if (*narrowest > 1 && drawn.size() - start <= most_when_cut) break;
    start = narrowest - crossing.begin();
    starts_.emplace_back(start, 0);
  }
}

void Partition::learn(const Step& step) {
  const auto first_new = std::ranges::find(step.changes, nullptr, &Change::before);
  if (first_new == step.changes.end()) return;
  const NodeId known = first_new->id;
  order_.resize(known, unordered);
  order_.resize(step.changes.back().id + 1, unordered);
  const auto follow = [&](NodeId id, NodeId leader) {
    if (id >= known && id < order_.size() && leader < order_.size()) order_[id] = std::min(order_[id], order_[leader]);
  };
  for (const Edit& edit : step.edits) {
    if (edit.kind == Edit::Kind::replace || edit.kind == Edit::Kind::rewire) follow(edit.other.node, edit.subject.node);
  }
  for (auto change = step.changes.rbegin(); change != step.changes.rend() && change->id >= known; ++change) {
    if (order_[change->id] == unordered) order_[change->id] = step.root == no_node ? 0 : order_[step.root];
    for (const ValueId operand : change->after->operands) follow(operand.node, change->id);
  }
}

void Partition::set_drawn(NodeId id, bool is_drawn) {
  if (is_drawn) {
    drawn_.insert(place(id));
  } else {
    drawn_.erase(place(id));
  }
}

std::size_t Partition::piece_of(NodeId id) const {
  return std::ranges::upper_bound(starts_, place(id)) - starts_.begin() - 1;
}

std::vector<NodeId> Partition::members(std::size_t piece) const {
  std::vector<NodeId> ids;
  const auto end = piece + 1 < size() ? drawn_.lower_bound(starts_[piece + 1]) : drawn_.end();
  for (auto member = drawn_.lower_bound(starts_[piece]); member != end; ++member) ids.push_back(member->second);
  return ids;
}

bool Partition::split(std::size_t piece) {
  const std::vector<NodeId> ids = members(piece);
  if (ids.size() <= most) return false;
  // Stepping backwards regrows merged pieces. Their first cuts were chosen for being narrow, so use one if it is there.
  const auto narrow = std::ranges::upper_bound(first_cuts_, place(ids[fewest]));
  const bool is_inside = narrow != first_cuts_.end() && *narrow <= place(ids[ids.size() - fewest]);
  starts_.insert(starts_.begin() + static_cast<std::ptrdiff_t>(piece) + 1,
                 is_inside ? *narrow : place(ids[ids.size() / 2]));
  return true;
}

bool Partition::merge(std::size_t piece) {
  if (piece + 1 >= size()) return false;
  const std::size_t upper = members(piece).size();
  const std::size_t lower = members(piece + 1).size();
  if (std::min(upper, lower) >= fewest || upper + lower > most) return false;
  starts_.erase(starts_.begin() + static_cast<std::ptrdiff_t>(piece) + 1);
  return true;
}

}  // namespace passlens::layout
