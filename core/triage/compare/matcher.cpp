#include "core/triage/compare/matcher.h"

namespace passlens::pairing {
namespace {

bool has_coarse_values(const Subject& subject) {
  return std::ranges::any_of(subject.graph().ids(),
                             [&](NodeId id) { return std::ranges::any_of(subject.graph()[id].results, is_coarse); });
}

}  // namespace

Matcher::Matcher(Links& links, std::map<ValueId, ValueId> pins, Memo& memo, const Allowance& allowance,
                 std::stop_token stop)
    : links_(links),
      leader_(links.leader),
      pins_(std::move(pins)),
      memo_(memo),
      stop_(stop),
      judge_(links, memo, allowance, std::move(stop)),
      plausible_distance_(has_coarse_values(links.leader) || has_coarse_values(links.follower)
                              ? 0.5
                              : 0.01 + (10 * allowance.relative)) {}

void Matcher::walk(int start) {
  const std::vector<ValueId>& values = leader_.values();
  const auto from = [&](int place) {
    return std::ranges::lower_bound(values, place, {}, [&](ValueId value) { return leader_.place(value.node); });
  };
  for (auto next = from(start); next != values.end();) {
    stop_if_requested(stop_);
    const int place = visit(*next);
    next = place >= 0 ? from(place) : next + 1;
  }
}

int Matcher::visit(ValueId value) {
  constexpr int onwards = -1;
  if (links_.of_leader(value) != nullptr || !leader_.at(value).term) return onwards;
  if (const auto pin = pins_.find(value); pin != pins_.end()) {
    links_.release(value, pin->second);
    link(value, pin->second, Evidence::pin);
    return onwards;
  }
  if (is_blank(value)) return onwards;
  std::optional<Link> found = match(value);
  if (!found) return (guessable_.erase(value.node) > 0 ? guess(value) : repair(value, false)).value_or(onwards);
  if (const std::optional<int> place = unmask(*found)) return *place;
  links_.add(std::move(*found));
  return onwards;
}

bool Matcher::is_blank(ValueId value) const try {
  constexpr Int fewest_elements = 8;
  const Tensor numbers = memo_.compute(leader_.at(value).term, stop_);
  return numbers.dtype() == DType::f32 && numbers.size() >= fewest_elements && numbers.is_all(numbers.at(0));
} catch (const Error&) {
  return false;
}

std::optional<Link> Matcher::match(ValueId value) const try {
  const Region region = links_.leader_region(value, most_nodes_unlinked);
  if (!region.is_whole) return std::nullopt;
  ValueId rejected;
  for (const Search search : {Search::near, Search::far}) {
    const std::vector<Candidate> found = candidates_for(value, region, search, links_, memo_, stop_);
    if (found.empty() || found[0].distance > plausible_distance_ || found[0].value == rejected) continue;
    // An op that happens to change nothing on these inputs is not for that the same as no op.
    const NodeData& node = leader_.graph()[value.node];
    if (links_.of_follower(found[0].value) != nullptr && !node.is(Category::shape) && !node.is(Category::quantization))
      continue;
    Link link = judged({value, found[0].value, found[0].arrangement});
    if (link.judgement.status != Status::differs && link.computed.raw) return link;
    rejected = link.follower;
  }
  return std::nullopt;
} catch (const Error&) {
  return std::nullopt;  // The leader's value cannot be computed, which the outputs will report.
}

std::optional<double> Matcher::distance(ValueId value, ValueId follower_value) const try {
  const std::vector<Candidate> readings = readings_of(follower_value, value, links_, memo_, stop_);
  return readings.empty() ? std::nullopt : std::optional(readings[0].distance);
} catch (const Error&) {
  return 1;
}

/// The follower may read a tensor that the leader computes only for other users, with roundings that play no part here.
/// It then gets a second chance, from the values that the leader does read.
Link Matcher::judged(const Link& link) const {
  constexpr int most_generations = 3;
  Link first = judge_(link);
  const std::size_t untouched = links_.mark();
  Link last = first;
  for (int age = 0; age < most_generations && last.judgement.status == Status::differs && first.judgement.step > 0;
       ++age) {
    const std::size_t mark = links_.mark();
    for (const ValueId value : last.follower_region.boundary) {
      const Link* feed = links_.of_follower(value, first.leader_region.boundary);
      const bool is_aside = feed != nullptr && feed->evidence == Evidence::values &&
                            std::ranges::count(first.leader_region.boundary, feed->leader) == 0;
      if (is_aside) links_.remove(*feed);
    }
    if (links_.mark() == mark) break;
    last = judge_(link);
  }
  links_.rewind(untouched);
  return last.judgement.status == Status::agrees ? last : first;
}

Link Matcher::judged(ValueId value, ValueId follower_value, Evidence evidence) const {
  std::vector<Candidate> readings;
  try {
    readings = readings_of(follower_value, value, links_, memo_, stop_);
  } catch (const Error&) {
    readings.clear();  // The judge will say why.
  }
  return judged({value, follower_value, readings.empty() ? Arrangement() : readings[0].arrangement, evidence});
}

void Matcher::insist(ValueId value, ValueId follower_value, Evidence evidence) {
  for (bool has_guessed = false;;) {
    const Link* old = links_.of_leader(value);
    const bool is_linked = old != nullptr && old->follower == follower_value;
    const bool fits =
        is_linked && (old->arrangement.permutation.empty() || old->arrangement.from != old->arrangement.to);
    if (fits && old->evidence != Evidence::values) return;
    Link link = fits ? *old : judged(value, follower_value, evidence);
    link.evidence = evidence;
    if (fits) links_.remove(*old);
    if (fits || link.judgement.status < Status::differs) {
      links_.add(std::move(link));
      return;
    }
    if (const std::optional<int> place = old == nullptr ? repair(value, true) : std::nullopt) {
      walk(*place);
    } else if (link.judgement.status == Status::differs && link.leader_region.layers > 1 &&
               !std::exchange(has_guessed, true)) {
      // Faults that follow each other closely leave no repair anything to be confirmed by.
      for (const NodeId id : link.leader_region.nodes) {
        if (is_layer(leader_.graph()[id])) guessable_.insert(id);
      }
      walk(leader_.place(link.leader_region.nodes.front()));
    } else {
      links_.release(value, follower_value);
      links_.add(judged(value, follower_value, evidence));
      return;
    }
  }
}

}  // namespace passlens::pairing
