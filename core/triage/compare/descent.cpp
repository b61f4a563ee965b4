#include "core/triage/compare/descent.h"

#include <set>

#include "core/eval/control_flow.h"
#include "core/ir/text.h"

namespace passlens::pairing {
namespace {

/// The first iteration of a loop in which the bodies differ is looked for among this many.
constexpr Int most_iterations_searched = 64;

class Descent {
 public:
  Descent(const Pair& pair, const Alignment& outer) : pair_(pair), outer_(outer) {}

  std::optional<Pair> find() try {
    for (std::size_t side = 0; side < 2; ++side) {
      const Subject& subject = *pair_.subjects[side];
      const auto is_flow = [&](NodeId id) { return subject.graph()[id].op->flow != Flow::none; };
      if (std::ranges::count_if(pair_.regions[side].nodes, is_flow) != 1) return std::nullopt;
      owners_[side] = &subject.graph()[*std::ranges::find_if(pair_.regions[side].nodes, is_flow)];
      for (const ValueId operand : owners_[side]->operands) operands_[side].push_back(subject.numbers(operand).raw);
    }
    if (owners_[0]->op->flow != owners_[1]->op->flow) return std::nullopt;
    const std::size_t lead = outer_.leader;
    for (Int iteration = 0; iteration < most_iterations_searched; ++iteration) {
      for (const RegionId region : regions_of(*owners_[lead])) {
        const Term runs = run_count(pair_.subjects[lead]->graph(), region, operands_[lead]);
        if (iteration >= outer_.memo.compute(runs, outer_.stop).ints().at(0)) continue;
        if (std::optional<Pair> found = look_into(region.index, iteration)) return found;
      }
    }
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // The region stays the whole op.
  }

 private:
  std::optional<Pair> look_into(std::uint32_t index, Int iteration) const {
    Alignment inner{{}, outer_.leader, pair_arguments(), {}, outer_.allowance, outer_.memo, outer_.stop};
    for (std::size_t side = 0; side < 2; ++side) {
      const RegionId region{owners_[side]->id, index};
      Terms arguments = region_arguments(pair_.subjects[side]->graph(), region, operands_[side], iteration);
      for (Int i = 0; i < std::ssize(arguments); ++i)
        arguments[i] = given_term(outer_.memo.compute(arguments[i], outer_.stop), i);
      inner.subjects[side] =
          std::make_shared<Subject>(pair_.subjects[side]->shared_graph(), region, arguments, NamedTensors());
    }
    const Report report = inner.run();
    const Pair* first = report.first_divergence();
    if (first == nullptr || first->role == Pair::Role::input) return std::nullopt;
    Pair found = Descent(*first, inner).find().value_or(*first);
    const NodeData& owner = *owners_[1];
    const std::string when = owner.op->flow == Flow::loop ? fmt::format(", iteration {}", iteration) : "";
    found.place = fmt::format("{}the {} of {}{}", found.place.empty() ? "" : found.place + ", in ",
                              region_name(*owner.op, index), describe(owner), when);
    found.role = Pair::Role::inner;
    return found;
  }

  /// Converters drop and reorder what a loop carries, so arguments go by the numbers that they start with. One that is
  /// left alone keeps its own.
  std::vector<InputPair> pair_arguments() const {
    const std::size_t first = first_argument_slot(*owners_[0]->op);
    const Both<std::vector<Tensor>> start{outer_.memo.compute(operands_[0], outer_.stop),
                                          outer_.memo.compute(operands_[1], outer_.stop)};
    const bool are_as_many = start[0].size() == start[1].size();
    std::vector<InputPair> pairs;
    std::set<std::size_t> taken;
    for (std::size_t a = first; a < start[0].size(); ++a) {
      const auto is_like = [&](std::size_t b) {
        if (taken.contains(b) || start[0][a].type() != start[1][b].type()) return false;
        const Both<Tensor> real{Stored{start[0][a]}.real().value(), Stored{start[1][b]}.real().value()};
        return Sample(real[0]).distance(real[1], {}) < 0.01;
      };
      std::vector<std::size_t> alike;
      std::ranges::copy_if(std::views::iota(first, start[1].size()), std::back_inserter(alike), is_like);
      const bool stays = are_as_many && std::ranges::count(alike, a) > 0;
      if (!stays && alike.size() != 1) continue;
      pairs.push_back({{a - first, *taken.insert(stays ? a : alike[0]).first - first}, Evidence::values});
    }
    return pairs;
  }

  const Pair& pair_;
  const Alignment& outer_;
  Both<const NodeData*> owners_{};
  Both<Terms> operands_;
};

}  // namespace

std::optional<Pair> divergence_inside(const Pair& pair, const Alignment& outer) { return Descent(pair, outer).find(); }

}  // namespace passlens::pairing
