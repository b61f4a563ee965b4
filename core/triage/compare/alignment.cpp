#include "core/triage/compare/alignment.h"

#include "core/triage/compare/matcher.h"

namespace passlens::pairing {
namespace {

/// Outputs that are as close as this are taken for the same one, wherever they stand. The closest are paired first.
constexpr std::array telling_distances{1e-4, 0.02, 0.1};

class Aligner {
 public:
  explicit Aligner(const Alignment& alignment)
      : given_(alignment),
        lead_(alignment.leader),
        follow_(1 - lead_),
        links_(*given_.subjects[lead_], *given_.subjects[follow_]),
        matcher_(links_, pins_by_leader(), given_.memo, given_.allowance, given_.stop) {
    report_.subjects = given_.subjects;
    report_.leader = lead_;
    link_inputs();
  }

  Report run() && {
    matcher_.walk();
    link_outputs();
    return std::move(*this).finish();
  }

  Report run_by_pins(Evidence evidence) && {
    std::vector<Both<ValueId>> pins = given_.pins;
    std::ranges::sort(pins, {}, [&](const auto& pin) { return links_.follower.place(pin[follow_].node); });
    for (const auto& pin : pins) matcher_.link(pin[lead_], pin[follow_], evidence);
    for (const NodeId id : links_.follower.outputs()) {
      const ValueId value = links_.follower.graph()[id].operands[0];
      if (const Link* link = links_.of_follower(value)) outputs_.emplace(link->leader, value);
    }
    return std::move(*this).finish();
  }

 private:
  std::map<ValueId, ValueId> pins_by_leader() const {
    std::map<ValueId, ValueId> pins;
    for (const auto& pin : given_.pins) pins[pin[lead_]] = pin[follow_];
    return pins;
  }

  void link_inputs() {
    const Judge judge(links_, given_.memo, given_.allowance, given_.stop);
    for (const InputPair& pair : given_.inputs) {
      const ValueId led = links_.leader.inputs()[pair.index[lead_]];
      const ValueId followed = links_.follower.inputs()[pair.index[follow_]];
      const auto way = likely_arrangement(links_.follower.type(followed).dims(), links_.leader.type(led).dims());
      links_.add(judge({led, followed, way.value_or(Arrangement()), pair.evidence}));
    }
  }

  /// By the pins and by name; then by their numbers; and what is left in order.
  void link_outputs() {
    Both<std::vector<const NodeData*>> open;
    for (std::size_t side = 0; side < 2; ++side) {
      for (const NodeId id : given_.subjects[side]->outputs())
        open[side].push_back(&given_.subjects[side]->graph()[id]);
    }
    const bool are_as_many = open[0].size() == open[1].size();
    const std::map<ValueId, ValueId> pins = pins_by_leader();
    // `unlikeness` gives nothing for two that are out of the question.
    const auto pair_by = [&](Evidence evidence, const auto& unlikeness) {
      std::erase_if(open[lead_], [&](const NodeData* led) {
        std::optional<std::pair<double, std::size_t>> best;
        for (std::size_t i = 0; i < open[follow_].size(); ++i) {
          const std::optional<double> score = unlikeness(*led, *open[follow_][i]);
          if (score && (!best || *score < best->first)) best = {*score, i};
          if (score == 0) break;
        }
        if (!best) return false;
        const NodeData& followed = *open[follow_][best->second];
        open[follow_].erase(open[follow_].begin() + static_cast<std::ptrdiff_t>(best->second));
        link_output(*led, followed, evidence);
        return true;
      });
    };
    const auto when = [](bool fits) { return fits ? std::optional(0.0) : std::nullopt; };
    const auto distance = [&](const NodeData& a, const NodeData& b) {
      return matcher_.distance(a.operands[0], b.operands[0]);
    };
    pair_by(Evidence::pin, [&](const NodeData& a, const NodeData& b) {
      return when(pins.contains(a.operands[0]) && pins.at(a.operands[0]) == b.operands[0]);
    });
    if (names_mean_something(open))
      pair_by(Evidence::name, [&](const NodeData& a, const NodeData& b) { return when(is_same_name(a.name, b.name)); });
    if (open[0].size() > 1 || open[1].size() > 1) {
      pair_by(Evidence::values, [&](const NodeData& a, const NodeData& b) {
        const Link* link = links_.of_leader(a.operands[0]);
        return when(link != nullptr && link->follower == b.operands[0]);
      });
      for (const double most : telling_distances) {
        pair_by(Evidence::values, [&](const NodeData& a, const NodeData& b) {
          const std::optional<double> found = distance(a, b);
          return found < most ? found : std::nullopt;
        });
      }
    }
    pair_by(Evidence::position,
            [&](const NodeData& a, const NodeData& b) { return when(a.index() == b.index() && distance(a, b)); });
    pair_by(Evidence::shape, distance);
    if (are_as_many) pair_by(Evidence::position, [&](const NodeData&, const NodeData&) { return when(true); });
    for (std::size_t side = 0; side < 2; ++side) {
      for (const NodeData* output : open[side]) note_lone_output(side, *output);
    }
  }

  /// Names such as `t7` meet by chance, but then not all of them.
  static bool names_mean_something(const Both<std::vector<const NodeData*>>& outputs) {
    const std::size_t fewer = outputs[0].size() <= outputs[1].size() ? 0 : 1;
    return std::ranges::all_of(outputs[fewer], [&](const NodeData* a) {
      return std::ranges::any_of(outputs[1 - fewer], [&](const NodeData* b) { return is_same_name(a->name, b->name); });
    });
  }

  void link_output(const NodeData& led, const NodeData& followed, Evidence evidence) {
    matcher_.insist(led.operands[0], followed.operands[0], evidence);
    outputs_.emplace(led.operands[0], followed.operands[0]);
    if (led.index() != followed.index() && links_.leader.outputs().size() == links_.follower.outputs().size()) {
      const Both<const NodeData*> nodes = in_file_order(&led, &followed);
      report_.notes.push_back(fmt::format("Output {} of A, '{}', is output {} of B, '{}'.", nodes[0]->index(),
                                          nodes[0]->name, nodes[1]->index(), nodes[1]->name));
    }
  }

  void note_lone_output(std::size_t side, const NodeData& output) {
    const std::string text =
        fmt::format("the output '{}' of {} is not an output of {}", output.name, letters[side], letters[1 - side]);
    if (report_.why_unchecked.empty()) report_.why_unchecked = text;
    report_.notes.push_back(as_sentence(text));
  }

  template <class T>
  Both<T> in_file_order(T led, T followed) const {
    return lead_ == 0 ? Both<T>{std::move(led), std::move(followed)} : Both<T>{std::move(followed), std::move(led)};
  }

  Pair pair_of(const Link& link) const {
    const bool is_input = links_.leader.graph()[link.leader.node].is(Category::input) &&
                          links_.follower.graph()[link.follower.node].is(Category::input);
    Pair pair{.role = outputs_.contains({link.leader, link.follower}) ? Pair::Role::output
                      : is_input                                      ? Pair::Role::input
                                                                      : Pair::Role::inner,
              .subjects = given_.subjects,
              .values = in_file_order(link.leader, link.follower),
              .regions = in_file_order(link.leader_region, link.follower_region),
              .evidence = link.evidence,
              .arrangement = lead_ == 0 ? link.arrangement.inverse() : link.arrangement,
              .local = link.judgement};
    if (!link.computed.raw) return pair;
    Stored led = links_.leader.numbers(link.leader);
    led.quantization = in_units_of(links_.leader.type(link.leader), links_.follower.type(link.follower)).quantization;
    pair.fed = in_file_order(led, link.computed);
    if (led.raw.dims() != link.computed.raw.dims()) return pair;
    try {
      Stored followed = links_.follower.numbers(link.follower);
      followed.quantization =
          in_units_of(links_.follower.type(link.follower), links_.leader.type(link.leader)).quantization;
      pair.own = in_file_order(led, link.arrangement(followed));
      const std::vector<Tensor> real =
          given_.memo.compute(std::array{pair.own[0].real(), pair.own[1].real()}, given_.stop);
      pair.total = deviation_between(real[0], real[1]);
    } catch (const Error&) {
      pair.own = {};  // On its own, the follower does not get this far.
    }
    return pair;
  }

  Report finish() && {
    Both<std::set<ValueId>> paired;
    std::vector<const Link*> links = links_.all();
    // Saved tensors have no order of their own.
    if (links_.leader.values().empty())
      std::ranges::stable_sort(links, {}, [&](const Link* link) { return links_.follower.place(link->follower.node); });
    for (const Link* link : links) {
      const Pair& pair = report_.pairs.emplace_back(pair_of(*link));
      for (std::size_t side = 0; side < 2; ++side) paired[side].insert(pair.values[side]);
      // A value that is not finite in either file leaves nothing open, unless it is an output.
      const bool is_gap =
          pair.local.status == Status::unchecked && (!link->computed.raw || pair.role == Pair::Role::output);
      if (is_gap && report_.why_unchecked.empty()) report_.why_unchecked = pair.local.why;
    }
    for (std::size_t side = 0; side < 2; ++side) {
      std::ranges::copy_if(given_.subjects[side]->values(), std::back_inserter(report_.unpaired[side]),
                           [&](ValueId value) { return !paired[side].contains(value); });
    }
    return std::move(report_);
  }

  const Alignment& given_;
  std::size_t lead_;
  std::size_t follow_;
  Links links_;
  Matcher matcher_;
  std::set<std::pair<ValueId, ValueId>> outputs_;
  Report report_;
};

}  // namespace

Report Alignment::run() const { return Aligner(*this).run(); }

Report Alignment::run_by_pins(Evidence evidence) const { return Aligner(*this).run_by_pins(evidence); }

}  // namespace passlens::pairing
