#include "core/triage/check.h"

#include "core/triage/end_to_end.h"
#include "core/triage/storage_check.h"

namespace passlens::triage {
namespace {

/// Each finding holds two tensors and costs a run of the model. Later faults get only their verdict.
constexpr std::size_t most_findings = 50;

/// One more of a batch. Doubling any other size keeps it a multiple of the model's strides.
Int even_growth(Int axis, Int size) { return axis == 0 ? 1 : std::max<Int>(size, 1); }

/// Makes even sizes odd, and a square oblong. Not every model can take that.
Int uneven_growth(Int axis, Int /*size*/) { return axis == 0 ? 0 : (2 * axis) - 1; }

/// Inputs in which the unknown dimensions have grown. None if none has.
std::optional<NamedTensors> at_another_size(const Snapshot& graph, const NamedTensors& inputs,
                                            Int (*growth)(Int, Int)) {
  NamedTensors resized = inputs;
  bool has_grown = false;
  for (const NodeId id : graph.inputs()) {
    const Type& type = graph[id].results[0];
    const auto given = resized.find(graph[id].name);
    if (given == resized.end() || !type.shape || type.is_static()) continue;
    Ints dims = given->second.dims();
    for (Int axis = 0; axis < std::ssize(dims); ++axis) {
      if (type.dims()[axis] == unknown_dim) dims[axis] += growth(axis, dims[axis]);
    }
    has_grown |= dims != given->second.dims();
    given->second = random_tensor(type.dtype, dims, id);
  }
  return has_grown ? std::optional(resized) : std::nullopt;
}

class Checker {
 public:
  Checker(const std::shared_ptr<const History>& history, const NamedTensors& inputs, const CheckOptions& options)
      : history_(history), options_(options), before_(history), after_(history), reached_memo_(options.memory_budget) {
    worlds_.emplace_back(history->initial(), inputs);
    for (const auto growth : {even_growth, uneven_growth}) {
      if (const auto resized = at_another_size(history->initial(), inputs, growth))
        worlds_.emplace_back(history->initial(), *resized);
    }
    const std::vector<NodeId> ids = history->initial().ids();
    if (std::ranges::any_of(ids, [&](NodeId id) { return history->initial()[id].op->flow == Flow::loop; }))
      worlds_.emplace_back(history->initial(), inputs, last_iteration);
  }

  Report run(const Ending& ending) {
    const bool is_endless = ending.kind == Ending::Kind::cycle || ending.kind == Ending::Kind::budget_spent;
    // Rules that go on for ever repeat themselves, and their first rounds tell all there is to know.
    constexpr int endless_steps_checked = 64;
    const int last = is_endless ? std::min(history_->size(), ending.step + endless_steps_checked) : history_->size();
    for (int number = 1; number <= last && (report_.findings.empty() || !options_.stops_at_first); ++number) {
      stop_if_requested(options_.stop);
      check_step(number);
      if (options_.on_progress) options_.on_progress(report_);
    }
    if (is_endless) {
      const auto kind = ending.kind == Ending::Kind::cycle ? Finding::Kind::cycle : Finding::Kind::budget_spent;
      const auto later = std::ranges::upper_bound(report_.findings, ending.step, {}, &Finding::step);
      report_.findings.insert(later, {.kind = kind, .step = ending.step, .message = ending.message});
    }
    if (ending.kind == Ending::Kind::rule_failed) note_unchecked(ending.message);
    if (report_.findings.empty()) check_end_to_end();
    return std::move(report_);
  }

 private:
  void note_unchecked(std::string why) {
    if (report_.why_unchecked.empty()) report_.why_unchecked = std::move(why);
  }

  void check_step(int number) {
    const Step& step = history_->step(number);
    before_.seek(number - 1);
    after_.seek(number);
    if (!step.failure.empty()) {
      report_.steps.push_back({Verdict::invalid});
      report_.findings.push_back({.kind = Finding::Kind::invalid, .step = number, .message = step.failure});
      return;
    }
    const Region region = region_of(before_.graph(), after_.graph(), step, Reach::reads);
    Judgement judgement = in_each_world([&](const World& world) { return judge(step, region, world); });
    for (World& world : worlds_) world.advance(after_.graph(), step, number, region);
    storage_.notice(step);
    if (!judgement.finding) {
      Judgement stored =
          in_each_world([&](const World& world) { return storage_.judge(step, world, reached_memo_, options_.stop); });
      if (stored.finding || stored.verdict.verdict > judgement.verdict.verdict) judgement = std::move(stored);
    }
    if (judgement.finding) storage_.put_down_to_this_step();
    report_.steps.push_back(judgement.verdict);
    if (judgement.verdict.verdict == Verdict::unchecked)
      note_unchecked(fmt::format("step {}: {}", number, judgement.verdict.why));
    if (judgement.finding && report_.findings.size() < most_findings) {
      judgement.finding->step = number;
      judgement.finding->changes_outputs =
          outputs_change(before_.graph(), after_.graph(), worlds_.front(), reached_memo_, options_.stop);
      report_.findings.push_back(std::move(*judgement.finding));
    }
  }

  Judgement in_each_world(const std::function<Judgement(const World&)>& judge_in) const {
    Judgement judgement = judge_in(worlds_.front());
    for (std::size_t other = 1; other < worlds_.size() && !judgement.finding; ++other) {
      // The model need not work at another size, so only a difference counts there.
      Judgement there = judge_in(worlds_[other]);
      if (there.finding) {
        there.finding->input_set += worlds_[other].iteration() == last_iteration
                                        ? ", in the last iteration"
                                        : ", with the unknown dimensions at another size";
        judgement = std::move(there);
      }
    }
    return judgement;
  }

  Judgement judge(const Step& step, const Region& region, const World& world) {
    const auto is_nested = [&](const ValuePair& pair) {
      return before_.graph()[pair.before.node].region != RegionId();
    };
    if (world.iteration() != 0 && std::ranges::none_of(region.pairs, is_nested)) return {{Verdict::identical}};
    const StepCheck check{before_.graph(), after_.graph(), step, world, reached_memo_, options_.stop};
    const auto judge_within = [&](const Region& part) {
      return check.judge(with_readers_of_stored_elements(part, before_.graph(), after_.graph(), step));
    };
    Judgement judgement = judge_within(region);
    if (!judgement.finding) return judgement;
    // A node that the rule only looked at, such as a Floor, may magnify rounding. Agreeing before it is enough.
    const Region edits = region_of(before_.graph(), after_.graph(), step, Reach::edits);
    if (edits.pairs == region.pairs) return judgement;
    Judgement closer = judge_within(edits);
    return closer.verdict.verdict <= Verdict::within_rounding ? closer : judgement;
  }

  void check_end_to_end() {
    try {
      if (auto drift = find_drift(history_, history_->size(), worlds_.front(), reached_memo_, options_.stop)) {
        report_.steps[drift->step - 1] = {Verdict::differs};
        report_.findings.push_back(std::move(*drift));
      }
    } catch (const Error& error) {
      note_unchecked(fmt::format("the outputs: {}", error.what()));
    }
  }

  std::shared_ptr<const History> history_;
  const CheckOptions& options_;
  Cursor before_;
  Cursor after_;
  StorageCheck storage_{after_.graph()};
  std::vector<World> worlds_;
  Memo reached_memo_;
  Report report_;
};

}  // namespace

Report check(const std::shared_ptr<const History>& history, const Ending& ending, const NamedTensors& inputs,
             const CheckOptions& options) {
  return Checker(history, inputs, options).run(ending);
}

}  // namespace passlens::triage
