#include "core/triage/compare/judge.h"

#include <cmath>

#include "core/kernels/elementwise.h"
#include "core/triage/compare/rounding.h"
#include "core/triage/tolerance.h"

namespace passlens::pairing {
namespace {

constexpr int shaking_trials = 8;
constexpr Int dithering_trials = 16;
/// Half a step of rounding, and a whole one for kernels that work from tables or round twice.
constexpr double steps_for_the_kernel = 1.5;
/// With 16 bits those tables are interpolated, and are good to about 11 bits.
constexpr double share_of_range_for_the_kernel = 0x1p-11;
/// Saturating is part of quantising, but a range that cuts off more of the signal than this is no range for it.
constexpr double most_clipped = 0.75;
/// No further trial would explain an error that is so many times what the first ones do.
constexpr double hopeless = 20;
constexpr std::size_t most_nodes_in_common = 256;

double slack_of(const Type& type, const Range& range, double largest) {
  if (type.dtype == DType::f16 || type.dtype == DType::bf16)
    return largest * (type.dtype == DType::f16 ? 0x1p-9 : 0x1p-6);
  const double span = std::isfinite(range.high) ? 2 * range.high : 0;
  return std::max(steps_for_the_kernel * step_of(type),
                  type.dtype == DType::i16 ? share_of_range_for_the_kernel * span : 0);
}

double share_lost(const Tensor& whole, const Tensor& cut) {
  const double lost = deviation_between(whole, cut).rms;
  return lost > 0 ? lost / deviation_between(whole, Tensor::filled(DType::f32, whole.dims(), 0)).rms : 0;
}

}  // namespace

double largest_magnitude(const Tensor& real) {
  float largest = 0;
  for (const float x : real.values<float>()) largest = std::isfinite(x) ? std::max(largest, std::abs(x)) : largest;
  return largest;
}

Deviation deviation_between(const Tensor& a, const Tensor& b) {
  const std::span<const float> xs = a.values<float>();
  const std::span<const float> ys = b.values<float>();
  Deviation found;
  double squares = 0;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    double distance = std::abs(double{xs[i]} - ys[i]);
    if (std::isnan(distance)) distance = xs[i] == ys[i] || (std::isnan(xs[i]) && std::isnan(ys[i])) ? 0 : HUGE_VAL;
    squares += distance * distance;
    if (distance > found.worst) found = {distance, 0, static_cast<Int>(i)};
  }
  found.rms = std::sqrt(squares / static_cast<double>(std::max<std::size_t>(xs.size(), 1)));
  return found;
}

/// A link, and how each of its sides is computed.
struct Judge::Case {
  const Link& link;
  Stored led;
  Rounding leader_rounding;
  Rounding follower_rounding;
  Terms sources;
  /// The leader's region on what the follower's is fed, if that was rounded or saturated on its way in.
  std::optional<Rounding> leader_fed_alike;
};

Link Judge::operator()(Link link) const {
  const Subject& leader = links_.leader;
  const Subject& follower = links_.follower;
  link.leader_region = links_.leader_region(link.leader);
  link.follower_region =
      follower.region_behind(link.follower, [&](ValueId value) { return links_.of_follower(value); });
  try {
    std::vector<ValueId> anchors = link.leader_region.boundary;
    anchors.push_back(link.leader);
    Feeding feeding(links_, std::move(anchors));
    Stored led = leader.numbers(link.leader);
    link.computed = feeding.numbers(link.follower, leader.type(link.leader));
    if (element_count(link.computed.raw.dims()) != element_count(led.raw.dims())) {
      link.judgement = {.status = Status::differs, .why = "their shapes differ"};
      return link;
    }
    led.quantization = in_units_of(leader.type(link.leader), follower.type(link.follower)).quantization;
    link.computed = link.arrangement(link.computed);

    std::unordered_map<ValueId, Rounding::Fed> fed;
    std::set<ValueId> feeders;
    std::unordered_map<ValueId, Rounding::Fed> alike;
    for (const ValueId value : link.follower_region.boundary) {
      const Link* feed = feeding.link_of(value);
      if (feed == nullptr) continue;
      const Type type = feeding.type_fed(*feed);
      const bool is_rounded = is_coarse(type) && grid_of(type) != grid_of(in_units_of(leader.type(feed->leader), type));
      fed[value] = {feeding.numbers(value, type).raw, is_rounded};
      feeders.insert(feed->leader);
      if (is_rounded)
        alike[feed->leader] = {feed->arrangement(feeding.numbers(value, type)).stored_as(leader.type(feed->leader))};
    }
    // The follower may start from earlier values than the leader's nearest, and then so must the account of rounding.
    Region common = leader.region_behind(
        link.leader, [&](ValueId value) { return feeders.contains(value); },
        link.leader_region.nodes.size() + most_nodes_in_common);
    const auto is_feeder = [&](ValueId value) { return feeders.contains(value); };
    if (!common.is_whole || !std::ranges::all_of(common.boundary, is_feeder)) common = link.leader_region;
    if (common.nodes.empty()) link.leader_region = common;
    feeders.insert(common.boundary.begin(), common.boundary.end());
    std::unordered_map<ValueId, Rounding::Fed> own;
    Terms sources;
    for (const ValueId value : feeders) {
      own[value] = {sources.emplace_back(leader.numbers(value).raw)};
    }
    std::optional<Rounding> leader_fed_alike;
    if (!alike.empty()) {
      alike.insert(own.begin(), own.end());
      leader_fed_alike.emplace(leader, link.leader, std::move(alike));
    }
    link.judgement =
        weigh({link, led, Rounding(leader, link.leader, std::move(own)),
               Rounding(follower, link.follower, std::move(fed)), std::move(sources), std::move(leader_fed_alike)});
  } catch (const Error& error) {
    link.judgement = {.status = Status::unchecked, .why = error.what()};
    link.computed = {};
  }
  return link;
}

Judgement Judge::weigh(const Case& both) const {
  const Link& link = both.link;
  const Type led{both.led.raw.dtype(), {}, both.led.quantization};
  const Type followed{link.computed.raw.dtype(), {}, link.computed.quantization};
  const std::vector<Tensor> real = memo_.compute(std::array{both.led.real(), link.computed.real()}, stop_);
  Judgement judgement{.status = Status::differs,
                      .deviation = deviation_between(real[0], real[1]),
                      .step = std::max(step_of(led), step_of(followed))};
  if (real[0].size() > 0 && std::ranges::none_of(real[0].values<float>(), [](float x) { return std::isfinite(x); }) &&
      judgement.deviation.worst == 0)
    return {.status = Status::unchecked, .why = "no element is finite in either file"};
  if (std::isinf(judgement.deviation.worst)) return judgement;

  // A file that is all plain integers, or saved tensors, says nothing of its grids, and is taken to have the other's.
  const std::set<Hash> led_grids = both.leader_rounding.grids();
  const std::set<Hash> followed_grids = both.follower_rounding.grids();
  const bool is_silent = (is_integer(led.dtype) && (led_grids.empty() || followed_grids.empty())) ||
                         (links_.leader.at(link.leader).is_given && link.leader_region.nodes.empty());
  if (!both.leader_fed_alike && grid_of(led) == grid_of(followed) && (led_grids == followed_grids || is_silent)) {
    weigh_strictly(both, judgement);
  } else {
    weigh_coarsely(both, judgement);
  }
  return judgement;
}

void Judge::weigh_strictly(const Case& both, Judgement& judgement) const {
  const Stored& computed = both.link.computed;
  const Type narrower = size_of(computed.raw.dtype()) < size_of(both.led.raw.dtype()) && is_float(computed.raw.dtype())
                            ? Type{computed.raw.dtype(), {}, computed.quantization}
                            : Type{both.led.raw.dtype(), {}, both.led.quantization};
  const triage::Sides sides{{computed.stored_as(narrower)}, {both.led.stored_as(narrower)}, both.sources};
  const std::vector<Tensor> raw = memo_.compute(std::array{sides.before[0], sides.after[0]}, stop_);
  if (judgement.deviation.worst == 0 && raw[0] == raw[1]) {
    judgement.status = Status::identical;
    return;
  }
  if (judgement.step > 0) {
    judgement.bound = allowance_.steps * judgement.step;
    if (std::round(judgement.deviation.worst / judgement.step) <= allowance_.steps) judgement.status = Status::agrees;
    return;
  }
  const triage::Comparison comparison = triage::compare(sides, memo_, allowance_.relative, shaking_trials, stop_);
  if (comparison.result == triage::Comparison::Result::nothing_compared) {
    judgement = {.status = Status::unchecked, .why = "no element is finite and stable"};
  } else if (comparison.mismatch) {
    judgement.bound = comparison.mismatch->bound;
  } else {
    judgement.status = Status::agrees;
  }
}

void Judge::weigh_coarsely(const Case& both, Judgement& judgement) const {
  const Link& link = both.link;
  const Range led_range = links_.leader.range(link.leader);
  const Range followed_range = links_.follower.range(link.follower);
  const Both<Term> real{both.led.real(), link.computed.real()};
  Both<Tensor> clipped;
  double largest = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    const Range& range = side == 0 ? followed_range : led_range;
    const Tensor whole = memo_.compute(real[side], stop_);
    largest = std::max(largest, largest_magnitude(whole));
    clipped[side] = std::isinf(range.high) ? whole : kernels::clamp(whole, range.low, range.high).value();
    judgement.clipped += share_lost(whole, clipped[side]);
  }
  const double kernel_slack = std::max(slack_of(links_.leader.type(link.leader), led_range, largest),
                                       slack_of(links_.follower.type(link.follower), followed_range, largest));
  const double slack = kernel_slack + (allowance_.steps * judgement.step) + ((allowance_.relative + 0x1p-16) * largest);
  const double unclipped_worst = judgement.deviation.worst;
  if (judgement.clipped > most_clipped && unclipped_worst > slack) {
    judgement.blame_range(judgement.deviation);
    return;
  }
  judgement.deviation = deviation_between(clipped[0], clipped[1]);
  double fixed = slack;
  if (both.leader_fed_alike && judgement.deviation.worst > slack) {
    const Stored fed_alike{both.leader_fed_alike->dithered(0, false), both.led.quantization};
    const double move = deviation_between(memo_.compute(real[0], stop_), memo_.compute(fed_alike.real(), stop_)).worst;
    fixed += std::isfinite(move) ? move : 0;
  }
  judgement.bound = fixed;
  Both<double> moves{};
  for (Int trial = 0; trial < dithering_trials && judgement.deviation.worst > judgement.bound; ++trial) {
    if (trial > 1 && judgement.deviation.worst > hopeless * judgement.bound) break;
    const Both<Stored> dithered{
        Stored{both.leader_rounding.dithered(trial, both.follower_rounding.has_hidden_rounding()),
               both.led.quantization},
        link.arrangement(Stored{both.follower_rounding.dithered(trial, both.leader_rounding.has_hidden_rounding()),
                                links_.follower.type(link.follower).quantization})};
    for (std::size_t side = 0; side < 2; ++side) {
      const std::vector<Tensor> tensors = memo_.compute(std::array{real[side], dithered[side].real()}, stop_);
      const double move = deviation_between(tensors[0], tensors[1]).worst;
      if (std::isfinite(move)) moves[side] = std::max(moves[side], move);
    }
    judgement.bound = fixed + ((moves[0] + moves[1]) / 2);
  }
  if (judgement.deviation.worst > judgement.bound) discount_saturation(both, judgement);
  if (judgement.deviation.worst <= judgement.bound) judgement.status = Status::agrees;
}

/// A value on the way to the root may have been cut off, as a value in a branch or a loop can be.
void Judge::discount_saturation(const Case& both, Judgement& judgement) const try {
  const Both<const Rounding*> regions{&both.leader_rounding, &both.follower_rounding};
  if (std::ranges::none_of(regions, &Rounding::may_saturate_inside)) return;
  Both<Tensor> uncut;
  double clipped = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    const Tensor whole = uncut[side] = memo_.compute((side == 0 ? both.led : both.link.computed).real(), stop_);
    if (!regions[side]->may_saturate_inside()) continue;
    std::optional<Saturation>& known = saturations_[side];
    const Saturation& saturation = known ? *known : known.emplace(side == 0 ? links_.leader : links_.follower);
    const Term effect = saturation.effect_on(*regions[side]);
    uncut[side] = memo_.compute(Term(whole) - (side == 0 ? effect : both.link.arrangement(effect)), stop_);
    clipped += share_lost(uncut[side], whole);
  }
  const Deviation rest = deviation_between(uncut[0], uncut[1]);
  if (rest.worst > judgement.bound || clipped > most_clipped) return;
  judgement.deviation = rest;
  judgement.clipped = clipped;
} catch (const Error&) {
  return;  // What cannot be computed in floats explains nothing.
}

}  // namespace passlens::pairing
