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

/// In a tangle, dot's time grows much faster than a piece. So one more edge may cross if that saves many nodes.
auto earliest_fair_cut(std::vector<int>::iterator first, std::vector<int>::iterator narrowest) {
  constexpr std::ptrdiff_t nodes_worth_an_edge = 24;
  const auto cost = [&](auto cut) { return (*cut * nodes_worth_an_edge) + (cut - first); };
  return std::ranges::min(std::views::iota(first, narrowest + 1), {}, cost);
}

}  // namespace

Partition::Partition(const Snapshot& first, RegionId region) : order_(first.id_limit()), starts_(1) {
  std::vector<NodeId> drawn;
  for (const NodeId id : depth_first_order(first, region)) {
    order_[id] = static_cast<std::uint32_t>(drawn.size());
    if (!first[id].is(Category::constant) && first[id].region == region) drawn.push_back(id);
  }
  cut(first, drawn);
  first_cuts_ = starts_;
  pieces_.resize(starts_.size());
  for (const NodeId id : drawn) pieces_[piece_of(id)].push_back({place(id)});
}

void Partition::cut(const Snapshot& graph, const std::vector<NodeId>& drawn) {
  // crossing[i] counts the values that are made before node i and read from it on. Those that will end in stubs, as
  // the values of hubs and of parallel towers do, have no edges to cross.
  std::vector<int> crossing(drawn.size() + 1);
  for (const NodeId id : drawn) {
    if (graph.uses(id).size() > most_edges_from_one_node) continue;
    std::uint32_t last = order_[id];
    for (const Use use : graph.uses(id)) {
      const bool is_one_of_many = graph[use.user].operands.size() > fewest_when_cut;
      if (!is_one_of_many && order_[use.user] <= order_[id] + most) last = std::max(last, order_[use.user]);
    }
    ++crossing[order_[id] + 1];
    --crossing[last + 1];
  }
  std::partial_sum(crossing.begin(), crossing.end(), crossing.begin());
  for (std::size_t start = 0; drawn.size() - start >= 2 * fewest_when_cut;) {
    const auto first = crossing.begin() + static_cast<std::ptrdiff_t>(start + fewest_when_cut);
    const auto last =
        crossing.begin() + static_cast<std::ptrdiff_t>(std::min(start + most_when_cut, drawn.size() - fewest));
    const auto narrowest = std::min_element(first, last);
    if (*narrowest > 1 && drawn.size() - start <= most_when_cut) break;
    start = (*narrowest > 1 ? earliest_fair_cut(first, narrowest) : narrowest) - crossing.begin();
    starts_.emplace_back(start, 0);
  }
}

void Partition::give_order(const Step& step) {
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

void Partition::learn(const Step& step, int number, RegionId region) {
  give_order(step);
  for (const auto& [id, was, is] : step.changes) {
    if ((was && is) || (is ? is : was)->is(Category::constant)) continue;
    std::vector<Resident>& piece = pieces_[piece_of(id)];
    const auto resident = std::ranges::lower_bound(piece, place(id), {}, &Resident::place);
    if (is && is->region == region) {
      piece.insert(resident, {place(id), number});
    } else if (resident != piece.end() && resident->place == place(id)) {
      resident->last_step = number;
    }
  }
}

Partition::Place Partition::place(NodeId id) const { return {id < order_.size() ? order_[id] : unordered, id}; }

std::size_t Partition::piece_of(NodeId id) const {
  return std::ranges::upper_bound(starts_, place(id)) - starts_.begin() - 1;
}

std::size_t Partition::count(std::size_t piece, int step) const {
  return std::ranges::count_if(pieces_[piece], [&](const Resident& resident) { return resident.is_at(step); });
}

std::vector<NodeId> Partition::members(std::size_t piece, int step) const {
  std::vector<NodeId> ids;
  for (const Resident& resident : pieces_[piece]) {
    if (resident.is_at(step)) ids.push_back(resident.place.second);
  }
  return ids;
}

bool Partition::split(std::size_t piece, int step) {
  if (count(piece, step) <= most) return false;
  const std::vector<NodeId> ids = members(piece, step);
  // Stepping backwards regrows merged pieces. Their first cuts were chosen for being narrow, so use one if it is there.
  const auto narrow = std::ranges::upper_bound(first_cuts_, place(ids[fewest]));
  const bool is_inside = narrow != first_cuts_.end() && *narrow <= place(ids[ids.size() - fewest]);
  const Place start = is_inside ? *narrow : place(ids[ids.size() / 2]);
  std::vector<Resident>& upper = pieces_[piece];
  std::vector<Resident> lower(std::ranges::lower_bound(upper, start, {}, &Resident::place), upper.end());
  upper.resize(upper.size() - lower.size());
  const auto next = static_cast<std::ptrdiff_t>(piece) + 1;
  starts_.insert(starts_.begin() + next, start);
  pieces_.insert(pieces_.begin() + next, std::move(lower));
  return true;
}

bool Partition::merge(std::size_t piece, int step) {
  if (piece + 1 >= size()) return false;
  const std::size_t upper = count(piece, step);
  const std::size_t lower = count(piece + 1, step);
  if (std::min(upper, lower) >= fewest || upper + lower > most) return false;
  std::ranges::copy(pieces_[piece + 1], std::back_inserter(pieces_[piece]));
  const auto next = static_cast<std::ptrdiff_t>(piece) + 1;
  starts_.erase(starts_.begin() + next);
  pieces_.erase(pieces_.begin() + next);
  return true;
}

}  // namespace passlens::layout
