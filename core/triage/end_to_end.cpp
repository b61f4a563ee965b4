#include "core/triage/end_to_end.h"

#include "core/eval/interpreter.h"
#include "core/ir/text.h"
#include "core/triage/input_sets.h"
#include "core/triage/step_check.h"

namespace passlens::triage {
namespace {

constexpr int most_noise_trials = 8;

Terms output_terms(const Snapshot& graph, const World& world) {
  Interpreter interpreter(graph, [&](ValueId value) {
    return graph[value.node].is(Category::input) ? world.input(graph[value.node].index()) : Term();
  });
  Terms terms;
  for (const NodeId id : graph.outputs()) terms.push_back(interpreter.term(graph[id].operands[0]));
  return terms;
}

/// An op that can flip is judged on its float operands, and then goes on with the original's result.
std::optional<Finding> drift_at(const Cursor& cursor, const World& world, Memo& memo, double loss,
                                const std::stop_token& stop) {
  const Snapshot& graph = cursor.graph();
  const auto original = [&](ValueId value) {
    const World::Known& known = world.at(value, cursor.position());
    require(static_cast<bool>(known.term), "{}", known.obstacle);
    require(known.term.is_known(), "{}: result {} is not implemented", describe(graph[value.node]), value.result);
    return known.term;
  };
  std::vector<ValueId> checkpoints;
  for (const NodeId id : graph.post_order(graph.outputs())) {
    if (!graph[id].is(Category::output) && !can_flip(graph, graph[id])) continue;
    std::ranges::copy_if(graph[id].operands, std::back_inserter(checkpoints),
                         [](ValueId operand) { return static_cast<bool>(operand); });
  }
  Sides sides{.sources = world.inputs()};
  std::ranges::transform(checkpoints, std::back_inserter(sides.before), original);
  Interpreter afresh(graph, [&](ValueId value) {
    const NodeData& node = graph[value.node];
    return node.is(Category::input) || can_flip(graph, node) ? original(value) : Term();
  });
  for (const ValueId value : checkpoints) sides.after.push_back(afresh.term(value));

  const std::optional<Mismatch> mismatch = compare(sides, memo, loss, most_noise_trials, stop).mismatch;
  if (!mismatch) return std::nullopt;
  const ValueId value = checkpoints[mismatch->pair];
  return finding_from(*mismatch, {value, value}, value_name(graph[value.node], value.result), "the model's own", false);
}

}  // namespace

std::optional<Finding> find_drift(const std::shared_ptr<const History>& history, int last, const World& world,
                                  Memo& memo, const std::stop_token& stop) {
  double loss = 0;
  for (int number = 1; number <= last; ++number) loss += history->step(number).loss;
  Cursor cursor(history, last);
  std::optional<Finding> finding = drift_at(cursor, world, memo, loss, stop);
  if (!finding) return std::nullopt;
  int bad = last;
  for (int good = 0; bad - good > 1;) {
    cursor.seek(good + ((bad - good) / 2));
    std::optional<Finding> earlier = drift_at(cursor, world, memo, loss, stop);
    (earlier ? bad : good) = cursor.position();
    if (earlier) finding = std::move(earlier);
  }
  // A model may magnify a loss that was declared, and the rule that declared it is not to blame for that.
  if (history->step(bad).loss > 0) return std::nullopt;
  finding->kind = Finding::Kind::drift;
  finding->step = bad;
  finding->changes_outputs = true;
  finding->message = "each step agrees, but together they have drifted too far by this one: " + finding->message;
  return finding;
}

std::optional<bool> outputs_change(const Snapshot& before, const Snapshot& after, const World& world, Memo& memo,
                                   const std::stop_token& stop) {
  constexpr int few_trials = 2;
  Sides sides{.sources = world.inputs()};
  try {
    sides.before = output_terms(before, world);
    sides.after = output_terms(after, world);
    return compare(sides, memo, 0, few_trials, stop).mismatch.has_value();
  } catch (const Error&) {
    const bool only_the_new_side_fails = !sides.before.empty() && sides.after.empty();
    return only_the_new_side_fails ? std::optional(true) : std::nullopt;
  }
}

}  // namespace passlens::triage
