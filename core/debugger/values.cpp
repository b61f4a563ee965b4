#include "core/debugger/values.h"

#include <fmt/ranges.h>

#include "core/eval/control_flow.h"
#include "core/eval/interpreter.h"
#include "core/ir/text.h"

namespace passlens {
namespace {

/// An output goes first, and then the newest node, since a replacement takes the name of what it replaces.
ValueId value_named(const Snapshot& graph, std::string_view name) {
  for (const NodeId id : graph.outputs()) {
    if (graph[id].name == name) return graph[id].operands[0];
  }
  std::map<RegionId, ValueId> found;
  for (NodeId id = graph.id_limit(); id-- > 0;) {
    if (!graph.contains(id) || !name.starts_with(graph[id].name)) continue;
    for (std::uint32_t result = 0; result < graph[id].results.size(); ++result) {
      if (value_name(graph[id], result) == name) found.try_emplace(graph[id].region, ValueId{id, result});
    }
  }
  // Each region has names of its own, and those of the model's graph go first.
  if (found.contains({})) return found.at({});
  std::vector<std::string> choices;
  for (const auto& [region, value] : found) {
    const NodeData& owner = graph[region.owner];
    choices.push_back(fmt::format("{} in the {} of '{}'", label(graph[value.node]),
                                  region_name(*owner.op, region.index), owner.name));
  }
  require(found.size() <= 1, "several values are called '{}'; give one of their labels: {}", name,
          fmt::join(choices, ", "));
  return found.empty() ? ValueId() : found.begin()->second;
}

ValueId value_labelled(const Snapshot& graph, std::string_view name) {
  for (const NodeId id : graph.ids()) {
    if (label(graph[id]) == name && !graph[id].results.empty()) return {id};
  }
  return {};
}

}  // namespace

Values::Values(std::shared_ptr<const Model> model, std::shared_ptr<const History> history, std::size_t memory_budget)
    : model_(std::move(model)), cursor_(std::move(history)), memo_(memory_budget) {}

const Snapshot& Values::seek(int step) {
  cursor_.seek(step);
  return cursor_.graph();
}

/// The terms of one request.
class Values::Reading {
 public:
  Reading(Values& values, const std::stop_token& stop)
      : values_(values), graph_(values.cursor_.graph()), limits_(values.model_->options.iteration_cap, stop) {}

  Term term(ValueId value) {
    if (graph_.contains(value) && graph_[value.node].region != RegionId()) arguments(graph_[value.node].region);
    return interpreter_.term(value);
  }

  Int run_count(RegionId region) {
    const Term count = passlens::run_count(graph_, region, operands(region));
    return values_.memo_.compute(count, LoopLimits::stop()).ints()[0];
  }

 private:
  Term bind(ValueId value) {
    const NodeData& node = graph_[value.node];
    if (!node.is(Category::input)) return {};
    if (node.region != RegionId()) return arguments(node.region).at(node.index());
    if (!values_.inputs_) values_.inputs_ = values_.model_->inputs();
    const auto given = values_.inputs_->find(node.name);
    return given != values_.inputs_->end() ? Term(given->second) : Term();
  }

  Terms operands(RegionId region) {
    const NodeData& owner = graph_[region.owner];
    require(owner.problem.empty(), "{}: {}", describe(owner), owner.problem);
    Terms terms;
    for (const ValueId operand : owner.operands) terms.push_back(term(operand));
    return terms;
  }

  Int chosen_iteration(RegionId region) const {
    const auto is_loop = [&](RegionId level) { return graph_[level.owner].op->flow == Flow::loop; };
    const auto depth = std::ranges::count_if(path_to(graph_, region), is_loop);
    return is_loop(region) && depth <= std::ssize(values_.iterations_) ? values_.iterations_[depth - 1]
                                                                       : last_iteration;
  }

  const Terms& arguments(RegionId region) {
    if (const auto found = arguments_.find(region); found != arguments_.end()) return found->second;
    const Terms given = operands(region);
    const Int iteration = chosen_iteration(region);
    Int count = std::numeric_limits<Int>::max();
    try {
      count = run_count(region);
    } catch (const Error&) {
      // The early iterations of a loop that fails, or never ends, are just what tells why.
      if (iteration == last_iteration) throw;
    }
    const NodeData& owner = graph_[region.owner];
    const std::string what = fmt::format("the {} of {}", region_name(*owner.op, region.index), describe(owner));
    require(count > 0, "{} does not run on these inputs", what);
    require(iteration < count, "{} has no iteration {}: the last is {}", what, iteration, count - 1);
    return arguments_[region] = region_arguments(graph_, region, given, iteration);
  }

  Values& values_;
  const Snapshot& graph_;
  LoopLimits limits_;
  Interpreter interpreter_{graph_, [this](ValueId value) { return bind(value); }};
  std::map<RegionId, Terms> arguments_;
};

Int Values::run_count(RegionId region, const std::stop_token& stop) { return Reading(*this, stop).run_count(region); }

std::vector<Tensor> Values::compute(std::span<const ValueId> values, std::stop_token stop) {
  Reading reading(*this, stop);
  Terms terms;
  for (const ValueId value : values) terms.push_back(reading.term(value));
  return memo_.compute(terms, std::move(stop));
}

ValueId Values::find(std::string_view name) const {
  const History& history = cursor_.history();
  std::string spelling = known_spelling(
      name, [&](const std::string& each) { return static_cast<bool>(value_named(history.initial(), each)); });
  if (!value_named(history.initial(), spelling)) spelling = without_result_zero(name);
  // A name from the file is followed through its replacements, so that it keeps meaning the same numbers.
  if (ValueId value = value_named(history.initial(), spelling)) {
    for (int number = 1; number <= cursor_.position(); ++number) {
      const Step& step = history.step(number);
      for (const Edit& edit : step.edits) {
        if (edit.kind == Edit::Kind::replace && edit.subject == value) value = edit.other;
      }
      const Change* change = step.change(value.node);
      if (change == nullptr || change->after) continue;
      if (const ValueId output = value_named(cursor_.graph(), spelling)) return output;
      fail("the value '{}' is gone from step {} on, where {} removed it", spelling, number, step.rule);
    }
    return value;
  }
  for (const auto lookup : {value_named, value_labelled}) {
    if (const ValueId value = lookup(cursor_.graph(), spelling)) return value;
  }
  fail("there is no value called '{}'", spelling);
}

}  // namespace passlens
