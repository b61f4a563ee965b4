#include "core/eval/region_runner.h"

#include "core/eval/interpreter.h"
#include "core/ir/text.h"

namespace passlens {
namespace {

bool is_true(const NodeData& owner, const Term& condition) try {
  verify_condition(*owner.op, condition.type());
  return condition.value().at(0) != 0;
} catch (const Error& error) {
  fail("{}: {}", describe(owner), error.what());
}

bool is_same(const Term& a, const Term& b) { return a.is_known() && b.is_known() ? a.key() == b.key() : !a && !b; }

}  // namespace

RegionRunner::Outcome RegionRunner::run(const NodeData& owner, Terms operands, std::optional<Int> until) {
  if (owner.op->flow == Flow::loop) return run_loop(owner, std::move(operands), until);
  const std::uint32_t branch = is_true(owner, operands[0]) ? then_region : else_region;
  operands.erase(operands.begin());
  return {run_region({owner.id, branch}, operands, std::nullopt)};
}

RegionRunner::Outcome RegionRunner::run_loop(const NodeData& loop, Terms carried, std::optional<Int> until) {
  const Int cap = LoopLimits::iteration_cap();
  const std::stop_token stop = LoopLimits::stop();
  Terms previous = carried;
  Int iteration = 0;
  for (; iteration != until; ++iteration) {
    stop_if_requested(stop);
    if (!is_true(loop, run_region({loop.id, condition_region}, carried, iteration).at(0))) break;
    if (iteration == cap) {
      fail("{}: the loop has not ended at the cap of {} iterations, which --max-iterations changes", describe(loop),
           cap);
    }
    previous = std::exchange(carried, run_region({loop.id, body_region}, carried, iteration));
  }
  return {until == last_iteration ? previous : carried, iteration};
}

const RegionRunner::Routine& RegionRunner::routine(RegionId region) {
  const auto [entry, is_new] = routines_.try_emplace(region);
  if (is_new) {
    entry->second = {graph_.inputs(region), graph_.post_order(graph_.outputs(region)), region_results(graph_, region)};
    std::erase_if(entry->second.order, [&](NodeId id) { return graph_[id].is_boundary(); });
  }
  return entry->second;
}

Terms RegionRunner::run_region(RegionId region, const Terms& arguments, std::optional<Int> iteration) try {
  const Routine& steps = routine(region);
  require(steps.inputs.size() == arguments.size(), "it takes {} values, not {}", steps.inputs.size(), arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Type& declared = graph_.type({steps.inputs[i]});
    const Type& given = arguments[i].type();
    require(given == declared || merge(declared, given), "argument {} is {} here, and not {}", i, given, declared);
    visits_[steps.inputs[i]].results.assign(1, arguments[i]);
  }
  for (const NodeId id : steps.order) run_node(graph_[id]);
  Terms results;
  results.reserve(steps.results.size());
  for (const ValueId value : steps.results) {
    results.push_back(visits_[value.node].results.at(value.result));
    if (!results.back().is_known())
      fail("{}: result {} is not implemented", describe(graph_[value.node]), value.result);
  }
  return results;
} catch (const Error& error) {
  const NodeData& owner = graph_[region.owner];
  fail("{}, in its {}{}: {}", describe(owner), region_name(*owner.op, region.index),
       iteration ? fmt::format(" at iteration {}", *iteration) : "", error.what());
}

void RegionRunner::run_node(const NodeData& node) {
  Visit& visit = visits_[node.id];
  bool has_run = !visit.results.empty();
  visit.operands.resize(node.operands.size());
  for (std::size_t slot = 0; slot < node.operands.size(); ++slot) {
    const ValueId operand = node.operands[slot];
    Term now = operand ? visits_[operand.node].results.at(operand.result) : Term();
    has_run = has_run && is_same(visit.operands[slot], now);
    visit.operands[slot] = std::move(now);
  }
  if (has_run) return;
  if (node.op->flow != Flow::none && node.problem.empty()) {
    visit.results = run(node, visit.operands).results;
    return;
  }
  visit.results = interpret(graph_, node, visit.operands);
  try {
    for (Term& result : visit.results) {
      if (result.is_known()) result = Term(evaluation_.compute(result), result.key());
    }
  } catch (const Error& error) {
    fail("{}: {}", describe(node), error.what());
  }
}

}  // namespace passlens
