// The matcher's search for two values that differ, and yet are the same one.

#include "core/triage/compare/matcher.h"

namespace passlens::pairing {
namespace {

/// A repair is judged on what follows it, up to the first of these two limits.
constexpr int layers_ahead = 2;
constexpr std::size_t values_ahead = 24;
constexpr std::size_t most_repairs_tried = 8;

/// Whether the op would hardly come out right on the wrong operand. Any tensor gets through a reshape or a Relu.
bool is_discerning(const Snapshot& graph, const NodeData& node) {
  const auto is_data = [&](ValueId operand) {
    return operand && (is_float(graph.type(operand).dtype) || graph.type(operand).quantization ||
                       !graph[operand.node].is(Category::constant));
  };
  const auto is_output = [&](Use use) { return graph[use.user].is(Category::output); };
  return is_layer(node) || std::ranges::count_if(node.operands, is_data) > 1 ||
         std::ranges::any_of(graph.uses(node.id), is_output);
}

/// A link that agrees gives way only to a value a few light ops further on, or to another order of the same axes.
bool may_supersede(const Candidate& candidate, const Link& old, const Subject& follower) {
  if (candidate.value == old.follower)
    return candidate.arrangement.permutation.empty() && !old.arrangement.permutation.empty();
  const auto is_early = [&](ValueId value) { return follower.place(value.node) <= follower.place(old.follower.node); };
  const Region between = follower.region_behind(candidate.value, is_early, values_ahead);
  return between.layers == 0 && std::ranges::count(between.boundary, old.follower) > 0;
}

/// The first of `values` that depend on `suspect`, and whether they are enough to judge a repair by.
std::pair<std::vector<ValueId>, bool> lookahead(const Snapshot& graph, ValueId suspect,
                                                std::span<const ValueId> values) {
  std::vector<ValueId> ahead;
  int layers = 0;
  for (const ValueId value : values) {
    const auto depends = [&](ValueId operand) { return operand == suspect || std::ranges::count(ahead, operand) > 0; };
    if (std::ranges::none_of(graph[value.node].operands, depends)) continue;
    ahead.push_back(value);
    layers += is_layer(graph[value.node]) ? 1 : 0;
    if (layers >= layers_ahead || ahead.size() >= values_ahead) return {ahead, true};
  }
  return {ahead, false};
}

}  // namespace

std::vector<ValueId> Matcher::values_of(const Region& region) const {
  std::vector<ValueId> values;
  for (const NodeId id : region.nodes) {
    for (std::uint32_t i = 0; i < leader_.graph()[id].results.size(); ++i) {
      if (leader_.at({id, i}).term && links_.of_leader({id, i}) == nullptr) values.push_back({id, i});
    }
  }
  return values;
}

std::optional<int> Matcher::repair(ValueId stuck, bool is_last_chance) {
  const std::size_t untouched = links_.mark();
  const auto region_now = [&] {
    return is_last_chance ? links_.leader_region(stuck) : links_.leader_region(stuck, most_nodes_unlinked);
  };
  // A link that only hands on an earlier one would hide that from suspicion.
  const auto hands_on = [&](ValueId anchor) {
    const Link* link = links_.of_leader(anchor);
    if (link == nullptr || link->evidence != Evidence::values || links_.of_follower(link->follower) == link)
      return false;
    links_.remove(*link);
    return true;
  };
  Region region = region_now();
  while (std::ranges::count_if(region.boundary, hands_on) > 0) region = region_now();

  // The last links are suspects too: where an activation was dropped, they lead to the value before it.
  std::vector<ValueId> suspects = region.boundary;
  std::erase_if(suspects, [&](ValueId anchor) {
    const auto vouches = [&](Use use) {
      return leader_.graph().operand(use) == anchor && links_.of_leader({use.user}) != nullptr;
    };
    const Link* link = links_.of_leader(anchor);
    return link == nullptr || link->evidence != Evidence::values ||
           std::ranges::any_of(leader_.graph().uses(anchor.node), vouches);
  });
  const std::vector<ValueId> unlinked = values_of(region);
  suspects.insert(suspects.end(), unlinked.begin(), unlinked.end());
  for (const ValueId suspect : region.is_whole ? suspects : std::vector<ValueId>()) {
    if (tried_.contains({suspect, true})) continue;
    const auto [ahead, is_enough] = lookahead(leader_.graph(), suspect, unlinked);
    if (ahead.empty() || !(is_enough || is_last_chance) || !tried_.emplace(suspect, is_enough).second) continue;
    std::optional<Repair> found = best_repair(suspect, ahead);
    if (!(found && found->is_confirmed) && links_.of_leader(suspect) == nullptr) {
      // An op that reads the wrong tensor may have cut a whole branch off, at whose end its counterpart lies.
      const auto is_alike = [&](const Candidate& candidate) {
        return candidate.arrangement.from == candidate.arrangement.to && candidate.arrangement.permutation.empty() &&
               links_.follower.graph()[candidate.value.node].is(leader_.graph()[suspect.node].op->category);
      };
      found = best_repair(suspect, ahead, is_alike, region.boundary);
    }
    if (found && found->is_confirmed) {
      adopt(found->link);
      return leader_.place(region.nodes.front());
    }
  }
  links_.rewind(untouched);
  return std::nullopt;
}

std::optional<Matcher::Repair> Matcher::best_repair(ValueId suspect, std::span<const ValueId> ahead,
                                                    const Filter& filter, std::span<const ValueId> other_starts) {
  const std::size_t untouched = links_.mark();
  const Link* old = links_.of_leader(suspect);
  links_.release(suspect);
  const Region region = links_.leader_region(suspect, most_nodes_unlinked);
  Region searched = region;
  searched.boundary.insert(searched.boundary.end(), other_starts.begin(), other_starts.end());
  searched.layers += other_starts.empty() ? 0 : layers_ahead;
  std::vector<Candidate> found;
  try {
    if (region.is_whole) found = candidates_for(suspect, searched, Search::far, links_, memo_, stop_);
  } catch (const Error&) {
    found.clear();  // The suspect itself cannot be computed.
  }
  std::erase_if(found, [&](const Candidate& candidate) {
    return (old != nullptr && !may_supersede(candidate, *old, links_.follower)) ||
           links_.follower.graph()[candidate.value.node].is(Category::input) || (filter && !filter(candidate));
  });
  std::ranges::stable_sort(found, {}, [&](const Candidate& candidate) {
    const Arrangement& way = candidate.arrangement;
    return std::pair(std::abs(candidate.layers - region.layers), (way.from == way.to) != way.permutation.empty());
  });
  found.resize(std::min(found.size(), most_repairs_tried));

  std::optional<Repair> best;
  for (const Candidate& candidate : found) {
    const std::size_t mark = links_.mark();
    Repair trial{{suspect, candidate.value, candidate.arrangement, Evidence::recovery, region}};
    links_.release(suspect, candidate.value);
    links_.add(trial.link);
    for (const ValueId value : ahead) {
      std::optional<Link> link = match(value);
      if (link && links_.follower.place(link->follower.node) < links_.follower.place(candidate.value.node))
        link.reset();
      trial.last = link ? std::optional(link->judgement.deviation) : std::nullopt;
      // A link is broken up only if that mends the very next op.
      if (!link && old != nullptr && trial.matches == 0 && !leader_.graph()[value.node].is(Category::shape)) break;
      if (!link) continue;
      ++trial.matches;
      trial.is_confirmed |= is_discerning(leader_.graph(), leader_.graph()[value.node]);
      links_.add(std::move(*link));
    }
    links_.rewind(mark);
    if (!best || std::pair(trial.is_confirmed, trial.matches) > std::pair(best->is_confirmed, best->matches))
      best = trial;
    if (trial.matches == std::ssize(ahead)) break;
  }
  links_.rewind(untouched);
  return best;
}

/// A mean, an ArgMax or a coarse grid can come out nearly right after a fault. So behind such a match, a value
/// without a counterpart is tried for a repair all the same.
std::optional<int> Matcher::unmask(const Link& weak) {
  const Type type = leader_.type(weak.leader);
  if (weak.leader_region.nodes.size() < 2 || (type.dtype == DType::f32 && weak.judgement.bound == 0))
    return std::nullopt;
  const std::vector<ValueId> unlinked = values_of(weak.leader_region);
  const auto is_on_the_way = [&](const Candidate& candidate) {
    return candidate.value != weak.follower && std::ranges::count(weak.follower_region.nodes, candidate.value.node) > 0;
  };
  for (const ValueId suspect : unlinked) {
    const NodeData& node = leader_.graph()[suspect.node];
    const std::vector<ValueId> ahead = lookahead(leader_.graph(), suspect, unlinked).first;
    if (ahead.empty() || ahead.back() != weak.leader || !tried_.emplace(suspect, false).second) continue;
    std::optional<Repair> found = best_repair(suspect, ahead, is_on_the_way);
    if (!found || !found->last) continue;
    // Other ops may well differ in ways that do not matter, as by the shift before a softmax.
    const double rms = weak.judgement.deviation.rms;
    if (is_layer(node) ? found->last->rms > 1.1 * rms : 1.5 * found->last->rms >= rms) continue;
    adopt(found->link);
    return leader_.place(suspect.node);
  }
  return std::nullopt;
}

std::optional<int> Matcher::guess(ValueId value) try {
  const Region region = links_.leader_region(value, most_nodes_unlinked);
  for (const Candidate& candidate : candidates_for(value, region, Search::far, links_, memo_, stop_)) {
    const Arrangement& way = candidate.arrangement;
    if (candidate.layers != region.layers || !std::ranges::is_permutation(way.from, way.to)) continue;
    adopt({value, candidate.value, way, Evidence::structure});
    return leader_.place(value.node);
  }
  return std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

void Matcher::adopt(const Link& link) {
  links_.release(link.leader, link.follower);
  links_.add(judged(link));
}

}  // namespace passlens::pairing
