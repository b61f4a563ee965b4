#include "core/triage/step_check.h"

#include <fmt/ranges.h>

#include "core/ir/text.h"
#include "core/ir/threads.h"
#include "core/triage/input_sets.h"

namespace passlens::triage {
namespace {

constexpr int most_noise_trials = 16;
/// A boundary with fewer elements than this is drawn several times, so that chance does not hide a fault.
constexpr Int enough_elements = 512;
constexpr Int most_rounds = 16;
/// Made-up values can make any loop endless.
constexpr Int most_injected_iterations = 64;
constexpr Int steering_rounds = 12;
constexpr Int index_rounds = 4;
/// No later step meets the same injected values, and memory that is used again at once is still in the cache.
constexpr std::size_t injected_memory = std::size_t{64} << 10U;

/// Both sides of a region, on real or on injected values at its boundary.
class Trial {
 public:
  Trial(const StepCheck& check, const Region& region, std::optional<InputSet> set, Int round)
      : check_(check), region_(region), set_(set), round_(round) {
    sides_.has_exact_sources = set && set->kind == InputSet::Kind::halves;
  }

  /// Throws if the old side cannot be evaluated.
  void build() {
    Interpreter old_side(check_.before, [this](ValueId value) { return bind(check_.before, value); }, nullptr);
    for (const ValuePair& pair : region_.pairs) sides_.before.push_back(old_side.term(pair.before));
    Interpreter new_side(check_.after, [this](ValueId value) { return bind(check_.after, value); }, check_.storage);
    try {
      for (const ValuePair& pair : region_.pairs) sides_.after.push_back(new_side.term(pair.after));
    } catch (const Error& error) {
      if (has_met_obstacle_) throw;
      failure_ = error.what();
    }
  }

  bool needs_no_arithmetic() const {
    return failure_.empty() && std::ranges::equal(sides_.before, sides_.after, {}, &Term::key, &Term::key);
  }

  Int varying_elements() const {
    Int count = 0;
    for (const Term& source : sides_.sources) count += element_count(source.dims());
    return count;
  }

  Comparison run(Memo& memo) const {
    if (failure_.empty()) return compare(sides_, memo, check_.step.loss, most_noise_trials, check_.stop);
    const std::size_t pair = sides_.after.size();
    return {
        Comparison::Result::differs,
        Mismatch{
            .pair = pair, .before = memo.compute(sides_.before[pair], check_.stop), .after = {}, .failure = failure_}};
  }

  /// Later steps go on with the old side's values, and have the constants in the graph.
  void release(Memo& memo) const {
    for (std::size_t pair = 0; pair < sides_.after.size(); ++pair) {
      if (sides_.after[pair].key() != sides_.before[pair].key()) memo.forget(sides_.after[pair]);
      if (sides_.sources.empty()) memo.forget(sides_.before[pair]);
    }
  }

 private:
  Term bind(const Snapshot& graph, ValueId value) {
    if (region_.inside.contains(value.node)) return {};
    const World::Known known = look_up(graph, value);
    has_met_obstacle_ |= !known.term;
    require(static_cast<bool>(known.term), "{}", known.obstacle);
    if (!known.term.is_known()) return known.term;
    // A key is worked out on first use. The real values are tried first and alone, so other threads only read it.
    const Hash key = known.term.key();
    if (!known.varies) return known.term;
    // By key, so that twins, and an input under its old and its new node, get the same numbers.
    const auto [entry, is_first] = bound_.try_emplace(key, known.term);
    if (!is_first) return entry->second;
    if (set_ && may_inject(graph, value, known.term.type())) {
      entry->second = injected({known.term.dtype(), known.term.dims(), graph.type(value).quantization}, *set_,
                               (round_ << 32U) + std::ssize(bound_));
    }
    return sides_.sources.emplace_back(entry->second);
  }

  World::Known look_up(const Snapshot& graph, ValueId value) const {
    const NodeData& node = graph[value.node];
    if (!node.is(Category::input)) return check_.world.at(value);
    // A rule that looked at the owner may build on what it passes in, which can have become a constant only lately.
    if (std::ranges::binary_search(check_.step.read, node.region.owner)) {
      const NodeData& owner = check_.before[node.region.owner];
      const std::vector<bool> is_invariant = invariant_arguments(check_.before, owner);
      const auto index = static_cast<std::size_t>(node.index());
      if (index < is_invariant.size() && is_invariant[index])
        return check_.world.at(owner.operands[first_argument_slot(*owner.op) + index]);
    }
    return check_.before.contains(node.id) ? check_.world.at(value) : check_.world.argument(node);
  }

  /// Indices, sizes and the conditions of control flow keep their real, valid values, unless the set is for them.
  bool may_inject(const Snapshot& graph, ValueId value, const Type& type) const {
    if (set_ && set_->kind == InputSet::Kind::steering && element_count(type.dims()) == 1) return true;
    const auto reads_it_as_data = [&](Use use) {
      const Op& op = *graph[use.user].op;
      if (set_ && set_->kind == InputSet::Kind::indices && is_index(graph[use.user], use.slot)) return true;
      return !region_.inside.contains(use.user) || graph.operand(use) != value || op.is_elementwise ||
             (use.slot == op.dtype_operand && op.region_count == 0);
    };
    return is_float(type.dtype) || std::ranges::all_of(graph.uses(value.node), reads_it_as_data);
  }

  const StepCheck& check_;
  const Region& region_;
  std::optional<InputSet> set_;
  Int round_;
  Sides sides_;
  std::unordered_map<Hash, Term> bound_;
  std::string failure_;
  bool has_met_obstacle_ = false;
};

/// Whether evaluating the region, on either side, runs a node of this kind.
bool has_node(const StepCheck& check, const Region& region, const std::function<bool(const Op&)>& is_wanted) {
  return std::ranges::any_of(region.inside, [&](NodeId id) {
    return is_wanted(*(check.after.contains(id) ? check.after : check.before)[id].op);
  });
}

/// One comparison for each round of each set, in that order.
std::vector<Comparison> run_injected(const StepCheck& check, const Region& region, const std::vector<InputSet>& sets,
                                     Int rounds, bool in_parallel) {
  std::vector<Comparison> comparisons(sets.size() * rounds);
  const bool has_loop = has_node(check, region, [](const Op& op) { return op.flow == Flow::loop; });
  const Int cap =
      std::min(LoopLimits::iteration_cap(), has_loop ? most_injected_iterations : std::numeric_limits<Int>::max());
  const auto run_trial = [&](Int i) {
    const LoopLimits limits(cap, check.stop);
    Memo memo(injected_memory);
    try {
      Trial trial(check, region, sets[i / rounds], i % rounds);
      trial.build();
      comparisons[i] = trial.run(memo);
    } catch (const Error&) {
      // The old side does not take these values, so they say nothing about the new one.
      comparisons[i].has_gaps = true;
    }
  };
  if (in_parallel) share(std::ssize(comparisons), run_trial);
  for (Int i = 0; !in_parallel && i < std::ssize(comparisons); ++i) run_trial(i);
  return comparisons;
}

}  // namespace

Judgement StepCheck::judge(const Region& region) const {
  using Result = Comparison::Result;
  Result best = Result::nothing_compared;
  std::optional<Finding> finding;
  bool has_gaps = false;
  const auto take = [&](const Comparison& comparison, std::string_view set, bool is_injected) {
    best = std::max(best, comparison.result);
    has_gaps |= comparison.has_gaps;
    if (!comparison.mismatch) return;
    const ValuePair& pair = region.pairs[comparison.mismatch->pair];
    finding = finding_from(*comparison.mismatch, pair, value_name(before[pair.before.node], pair.before.result),
                           std::string(set), is_injected);
  };

  const RegionId place = region.pairs.empty() ? RegionId() : before[region.pairs[0].before.node].region;
  std::string_view why_not_reached;
  Trial reached(*this, region, std::nullopt, 0);
  try {
    reached.build();
    if (reached.needs_no_arithmetic()) return {{Verdict::identical}};
    take(reached.run(reached_memo), "the model's own", false);
    reached.release(reached_memo);
  } catch (const Error& error) {
    why_not_reached = intern(error.what());
    // A branch or a body need not work on values for which it does not run.
    if (place == RegionId()) return {{Verdict::unchecked, why_not_reached}};
  }
  if (finding && !world.reaches(before, place, reached_memo, stop)) {
    finding->is_injected = true;
    finding->input_set = "the real operands of a region that did not run";
  }
  const Int elements = reached.varying_elements();
  const bool in_parallel = why_not_reached.empty();
  const auto inject = [&](const std::vector<InputSet>& sets, Int fewest_rounds = 1) {
    const Int rounds = elements == 0 ? 0 : std::clamp<Int>(enough_elements / elements, fewest_rounds, most_rounds);
    const std::vector<Comparison> comparisons = run_injected(*this, region, sets, rounds, in_parallel);
    for (std::size_t i = 0; i < comparisons.size() && !finding; ++i)
      take(comparisons[i], sets[i / rounds].name(), true);
  };
  if (!finding) inject(input_sets_for(before, after, region.inside));
  // Behind a root or a logarithm, one negative number can spoil every element.
  constexpr auto positive = InputSet::Kind::positive;
  if (!finding && has_gaps) inject({{positive, 1}, {positive, 100}, {positive, 0.001}});
  if (!finding) inject(index_sets_for(before, region.inside), index_rounds);
  const bool has_regions = has_node(*this, region, [](const Op& op) { return op.region_count > 0; });
  if (!finding && (has_regions || place != RegionId()))
    inject({{InputSet::Kind::steering}}, has_regions ? steering_rounds : 1);
  if (finding) return {{Verdict::differs}, finding};
  if (best == Result::nothing_compared && !why_not_reached.empty()) return {{Verdict::unchecked, why_not_reached}};
  if (best == Result::nothing_compared)
    return {{Verdict::unchecked, "no element was finite and stable before the step"}};
  return {{best == Result::identical ? Verdict::identical : Verdict::within_rounding}};
}

Finding finding_from(const Mismatch& mismatch, const ValuePair& value, std::string name, std::string input_set,
                     bool is_injected) {
  std::string what;
  if (!mismatch.after) {
    what = fmt::format("can no longer be computed: {}", mismatch.failure);
  } else if (mismatch.element < 0) {
    what = fmt::format("was {} and is now {}", mismatch.before.type(), mismatch.after.type());
  } else {
    what =
        fmt::format("was {} and is now {} at {}; {}", element_text(mismatch.before, mismatch.element),
                    element_text(mismatch.after, mismatch.element), unravel(mismatch.element, mismatch.before.dims()),
                    is_float(mismatch.before.dtype()) || mismatch.bound > 0
                        ? fmt::format("rounding explains at most {:.2g}", mismatch.bound)
                        : "it must be exact");
  }
  return {.message = fmt::format("'{}' {}", name, what),
          .value = value,
          .value_name = std::move(name),
          .input_set = std::move(input_set),
          .is_injected = is_injected,
          .before = mismatch.before,
          .after = mismatch.after,
          .element = mismatch.element,
          .bound = mismatch.bound};
}

}  // namespace passlens::triage
