// Rules for conditionals and loops. They go by what an op does with its regions, so they serve every dialect.

#include <unordered_set>

#include "core/eval/interpreter.h"
#include "core/eval/loop_limits.h"
#include "core/ir/subgraph.h"
#include "core/ir/text.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

using Values = std::vector<Value>;

constexpr Int most_unrolled_iterations = 8;
constexpr std::size_t most_unrolled_nodes = 256;

Roots ops_with(std::initializer_list<Flow> flows) {
  Roots roots;
  for (const Op& op : all_ops()) {
    if (std::ranges::count(flows, op.flow) > 0) roots.ops.push_back(&op);
  }
  return roots;
}

Values arguments_of(Node owner) {
  Values values;
  for (std::size_t slot = first_argument_slot(owner.op()); slot < owner.input_count(); ++slot)
    values.push_back(owner.input(slot));
  return values;
}

/// Those of the region and of all that are nested in it.
std::vector<Node> all_nodes(const Subgraph& region) {
  std::vector<Node> nodes = region.nodes();
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    for (const RegionId nested : regions_of(nodes[next].data()))
      std::ranges::copy(Subgraph(nodes[next], nested.index).nodes(), std::back_inserter(nodes));
  }
  return nodes;
}

Objection cannot_be_copied(const Subgraph& region) {
  for (const Node node : all_nodes(region)) {
    if (!node.data().problem.empty()) return decline("a node inside cannot be evaluated", node);
  }
  return std::nullopt;
}

/// What a region gives, as far as that follows from the arguments that are known. The other terms are absent.
Terms known_results(const Subgraph& region, const Terms& arguments) {
  const Values results = region.results();
  const Snapshot& graph = results.at(0).graph().snapshot();
  Interpreter interpreter(graph, [&](ValueId value) {
    return graph[value.node].is(Category::input) ? arguments.at(graph[value.node].index()) : Term();
  });
  Terms terms(results.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    try {
      terms[i] = interpreter.term(results[i].id());
    } catch (const Error&) {
      continue;
    }
  }
  return terms;
}

/// How often the body runs, if constants alone settle that. Counting stops at `limit`.
std::optional<Int> count_iterations(Node loop, Int limit) try {
  const LoopLimits nested_loops(most_unrolled_iterations);
  const Subgraph condition(loop, condition_region);
  const Subgraph body(loop, body_region);
  // The interpreter notes no reads, and the rule is worth another try once anything inside has changed.
  all_nodes(condition);
  all_nodes(body);
  Terms carried;
  for (const Value first : arguments_of(loop)) carried.push_back(first.is_constant() ? first.constant() : Term());
  for (Int count = 0; count < limit; ++count) {
    const Term goes_on = known_results(condition, carried)[0];
    if (!goes_on) return std::nullopt;
    if (goes_on.real() == 0) return count;
    carried = known_results(body, carried);
  }
  return limit;
} catch (const Error&) {
  return std::nullopt;
}

Outcome replace_with(Node owner, const Values& values, Source where = Here::current()) {
  replace(owner, where).with_each({values.begin(), values.end()});
  return applied();
}

Outcome fold_condition(Node conditional) {
  const Value condition = conditional.input(0);
  if (!condition.is_constant()) return decline("its condition is not a constant", condition.producer());
  const Subgraph taken(conditional, condition.is_all(0) ? else_region : then_region);
  if (const Objection objection = cannot_be_copied(taken)) return *objection;
  return replace_with(conditional, taken.copy_out(taken.results(), arguments_of(conditional)));
}

Outcome remove_idle_loop(Node loop) {
  if (count_iterations(loop, 1) != 0) return decline("its body may run");
  return replace_with(loop, arguments_of(loop));
}

Outcome unroll(Node loop) {
  const std::optional<Int> count = count_iterations(loop, most_unrolled_iterations + 1);
  if (!count) return decline("constants do not settle how often it runs");
  if (*count > most_unrolled_iterations) return decline("it runs too often");
  const Subgraph body(loop, body_region);
  if (*count * all_nodes(body).size() > most_unrolled_nodes) return decline("its body is too large to repeat");
  if (const Objection objection = cannot_be_copied(body)) return *objection;
  Values carried = arguments_of(loop);
  for (Int i = 0; i < *count; ++i) carried = body.copy_out(body.results(), carried, fmt::format("/iteration_{}", i));
  return replace_with(loop, carried);
}

/// Indices can be out of range, integers divided by zero, and open shapes at odds.
bool may_fail(Node node) {
  for (std::size_t slot = 0; slot < node.input_count(); ++slot) {
    const Value operand = node.input(slot);
    if (operand && !operand.is_constant() && (!is_float(operand.type().dtype) || !operand.type().is_static()))
      return true;
  }
  return false;
}

/// The values that a region computes anew in each iteration though they never change, and that the rest of it reads.
Values invariant_values(Node loop, const Subgraph& region, bool is_sure_to_run) {
  const std::vector<bool> is_passed_on = invariant_arguments(loop.graph().snapshot(), loop.data());
  std::unordered_set<NodeId> invariant;
  for (const Value argument : region.arguments()) {
    if (is_passed_on[argument.producer().data().index()]) invariant.insert(argument.id().node);
  }
  std::vector<Node> movable;
  for (const Node node : region.nodes()) {
    // What reads only constants is folded where it is.
    bool reads_invariant = false;
    bool reads_other = false;
    for (std::size_t slot = 0; slot < node.input_count(); ++slot) {
      const Value operand = node.input(slot);
      if (operand && !operand.is_constant())
        (invariant.contains(operand.id().node) ? reads_invariant : reads_other) = true;
    }
    if (!reads_invariant || reads_other || node.data().is(Category::control) || !node.data().problem.empty()) continue;
    if (!is_sure_to_run && may_fail(node)) continue;
    invariant.insert(node.id());
    movable.push_back(node);
  }
  Values values;
  for (const Node node : movable) {
    for (std::size_t result = 0; result < node.output_count(); ++result) {
      const auto stays = [&](Use use) { return !invariant.contains(use.user); };
      if (std::ranges::any_of(node.output(result).uses(), stays)) values.push_back(node.output(result));
    }
  }
  return values;
}

/// A region sees only its arguments, so a value from outside has to be carried through the loop.
void carry_into(Node loop, Value outside, Value inside) {
  const std::string name = value_name(outside.producer().data(), outside.id().result);
  for (const RegionId id : regions_of(loop.data())) {
    const Subgraph region(loop, id.index);
    const Value argument =
        region.add_argument(outside.type(), fmt::format("{}/{}", name, region_name(loop.op(), id.index)));
    if (id == inside.producer().data().region) replace(inside).with(argument);
    if (id.index == body_region) region.add_result(argument, name + "/carried");
  }
  loop.set_input(loop.input_count(), outside);
  if (outside.type().quantization) loop.set_quantization(outside.type().quantization, loop.output_count() - 1);
}

Outcome hoist(Node loop) {
  Values inside;
  Values outside;
  for (const RegionId id : regions_of(loop.data())) {
    const Subgraph region(loop, id.index);
    const Values values =
        invariant_values(loop, region, id.index == condition_region || count_iterations(loop, 1) == 1);
    std::ranges::copy(values, std::back_inserter(inside));
    std::ranges::copy(region.copy_out(values, arguments_of(loop)), std::back_inserter(outside));
  }
  if (inside.empty()) return decline("no node inside gives the same in every iteration and is safe to run early");
  const Node wider = loop.as(loop.op(), loop.attributes());
  Values results;
  for (std::size_t i = 0; i < loop.output_count(); ++i) results.push_back(wider.output(i));
  replace_with(loop, results);
  for (std::size_t i = 0; i < inside.size(); ++i) carry_into(wider, outside[i], inside[i]);
  return applied();
}

/// Gives the readers of each of those arguments a copy of its operand. A body still passes the argument on.
void sink_into(const Subgraph& region, const Values& operands, const std::vector<bool>& sinks, bool is_body) {
  const Values arguments = region.arguments();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Value constant;
    for (const Use use : sinks[i] ? arguments[i].uses() : std::vector<Use>()) {
      const Node user(arguments[i].graph(), use.user);
      if (is_body && user.data().is(Category::output) && user.data().index() == static_cast<Int>(i)) continue;
      if (!constant) constant = region.copy_in(operands[i]);
      user.set_input(use.slot, constant);
    }
  }
}

Outcome sink_constants(Node owner) {
  const bool is_loop = owner.op().flow == Flow::loop;
  const Values operands = arguments_of(owner);
  const Values taken = is_loop ? Subgraph(owner, body_region).arguments() : Values();
  const Values given_back = is_loop ? Subgraph(owner, body_region).results() : Values();
  std::vector<bool> sinks;
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    // A loop must carry something.
    const bool is_needed = is_loop && (given_back[i] != taken[i] || (kept.empty() && i + 1 == operands.size()));
    sinks.push_back(operands[i].is_constant() && !is_needed);
    if (!sinks.back()) kept.push_back(i);
  }
  if (kept.size() == operands.size()) return decline("no argument is the same constant whenever it runs");
  for (const RegionId region : regions_of(owner.data()))
    sink_into(Subgraph(owner, region.index), operands, sinks, is_loop && region.index == body_region);
  const Node narrower = with_only_arguments(owner, kept);
  Values results = is_loop ? operands : Values(owner.output_count());
  for (std::size_t i = 0; i < narrower.output_count(); ++i) results[is_loop ? kept[i] : i] = narrower.output(i);
  return replace_with(owner, results);
}

}  // namespace

Pass fold_constant_conditions() {
  return {"FoldConstantConditionPass",
          {
              {"FoldConstantCondition", ops_with({Flow::conditional}), fold_condition, "The condition is a constant."},
              {"RemoveIdleLoop", ops_with({Flow::loop}), remove_idle_loop,
               "Constants make the condition false from the start."},
          }};
}

Pass unroll_loops() {
  return {"UnrollLoopPass",
          {{"UnrollLoop", ops_with({Flow::loop}), unroll,
            "Constants settle that it runs at most 8 times, and that makes at most 256 nodes."}}};
}

Pass hoist_loop_invariants() {
  return {"HoistLoopInvariantPass",
          {{"HoistLoopInvariant", ops_with({Flow::loop}), hoist,
            "A node reads only values that no iteration changes, and either cannot fail or is sure to run."}}};
}

Pass sink_constant_arguments() {
  return {"SinkConstantArgumentPass",
          {{"SinkConstantArguments", ops_with({Flow::conditional, Flow::loop}), sink_constants,
            "An argument of its regions is the same constant whenever they run."}}};
}

}  // namespace passlens::passes
