#include "core/triage/compare/descent.h"

#include <set>

#include "core/eval/control_flow.h"
#include "core/ir/text.h"
#include "core/triage/compare/judge.h"

namespace passlens::pairing {
namespace {

/// The first iteration of a loop in which the bodies differ is looked for among this many.
constexpr Int most_iterations_searched = 64;
/// A loop that agrees as a whole gets a shorter look. The first iteration often works on zeros.
constexpr Int iterations_sampled = 3;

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
    const Int iterations = whole_differs() ? most_iterations_searched : iterations_sampled;
    for (Int iteration = 0; iteration < iterations; ++iteration) {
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
  bool whole_differs() const { return pair_.local.status == Status::differs; }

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
    // Arguments inherit the error of all that came before, which is none of this iteration's making.
    const auto first = std::ranges::find_if(report.pairs, [&](const Pair& pair) {
      return pair.local.status == Status::differs && (pair.role != Pair::Role::input || !are_akin(pair));
    });
    if (first == report.pairs.end() || first->role == Pair::Role::input) return std::nullopt;
    if (!whole_differs() && !is_beyond_doubt(*first, inner)) return std::nullopt;
    Pair found = Descent(*first, inner).find().value_or(*first);
    const NodeData& owner = *owners_[1];
    const std::string when = owner.op->flow == Flow::loop ? fmt::format(", iteration {}", iteration) : "";
    found.place = fmt::format("{}the {} of {}{}", found.place.empty() ? "" : found.place + ", in ",
                              region_name(*owner.op, index), describe(owner), when);
    found.role = Pair::Role::inner;
    return found;
  }

  /// With nothing outside to bear it out, a divergence counts only if its two tensors are surely the same one, and
  /// their regions were surely fed the same.
  bool is_beyond_doubt(const Pair& found, const Alignment& inner) const {
    for (std::size_t side = 0; side < 2; ++side) {
      const Snapshot& graph = pair_.subjects[side]->graph();
      const NodeData& owner = *owners_[side];
      const std::vector<bool> is_invariant = invariant_arguments(graph, owner);
      for (const ValueId value : found.regions[side].boundary) {
        if (!graph[value.node].is(Category::input)) continue;
        const auto index = static_cast<std::size_t>(graph[value.node].index());
        const bool is_weight = is_invariant.at(index) &&
                               !pair_.subjects[side]->at(owner.operands[first_argument_slot(*owner.op) + index]).varies;
        const auto is_paired = [&](const InputPair& pair) { return pair.index[side] == index; };
        if (!is_weight && std::ranges::none_of(inner.inputs, is_paired)) return false;
      }
    }
    return found.evidence == Evidence::recovery || (found.evidence != Evidence::structure && are_akin(found));
  }

  bool are_akin(const Pair& pair) const {
    return pair.fed[0].raw && pair.local.why.empty() && (is_float(pair.fed[0].raw.dtype()) || pair.local.step > 0) &&
           pair.local.deviation.worst < largest_magnitude(outer_.memo.compute(pair.fed[0].real(), outer_.stop)) / 2;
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
    // The wider distance is for what has come through quantised layers.
    for (const double furthest : {0.01, 0.15}) {
      for (std::size_t a = first; a < start[0].size(); ++a) {
        if (std::ranges::count(pairs, a - first, [](const InputPair& pair) { return pair.index[0]; }) > 0) continue;
        const auto is_like = [&](std::size_t b) {
          if (taken.contains(b) || start[0][a].type() != start[1][b].type()) return false;
          const Both<Tensor> real{Stored{start[0][a]}.real().value(), Stored{start[1][b]}.real().value()};
          return Sample(real[0]).distance(real[1], {}) < (is_float(start[0][a].dtype()) ? furthest : 0.01);
        };
        std::vector<std::size_t> alike;
        std::ranges::copy_if(std::views::iota(first, start[1].size()), std::back_inserter(alike), is_like);
        const bool stays = are_as_many && std::ranges::count(alike, a) > 0;
        if (!stays && alike.size() != 1) continue;
        pairs.push_back({{a - first, *taken.insert(stays ? a : alike[0]).first - first}, Evidence::values});
      }
    }
    return pairs;
  }

  const Pair& pair_;
  const Alignment& outer_;
  Both<const NodeData*> owners_{};
  Both<Terms> operands_;
};

}  // namespace

void look_inside_control_flow(Report& report, const Alignment& outer) {
  for (auto pair = report.pairs.begin(); pair != report.pairs.end(); ++pair) {
    const Status status = pair->local.status;
    if (status != Status::agrees && status != Status::differs) continue;
    if (std::optional<Pair> inner = Descent(*pair, outer).find()) {
      if (status == Status::agrees) pair->local.why = "a region inside them differs";
      pair->local.status = Status::differs;
      report.pairs.insert(pair, std::move(*inner));
      return;
    }
    if (status == Status::differs) return;
  }
}

}  // namespace passlens::pairing
