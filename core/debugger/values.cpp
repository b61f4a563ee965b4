#include "core/debugger/values.h"

#include "core/eval/interpreter.h"
#include "core/ir/text.h"

namespace passlens {
namespace {

/// An output goes first, and then the newest node, since a replacement takes the name of what it replaces.
ValueId value_named(const Snapshot& graph, std::string_view name) {
  for (const NodeId id : graph.outputs()) {
    if (graph[id].name == name) return graph[id].operands[0];
  }
  for (NodeId id = graph.id_limit(); id-- > 0;) {
    if (!graph.contains(id) || !name.starts_with(graph[id].name)) continue;
    for (std::uint32_t result = 0; result < graph[id].results.size(); ++result) {
      if (value_name(graph[id], result) == name) return {id, result};
    }
  }
  return {};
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

std::vector<Tensor> Values::compute(std::span<const ValueId> values, std::stop_token stop) {
  const Snapshot& graph = cursor_.graph();
  Interpreter interpreter(graph, [&](ValueId value) {
    const NodeData& node = graph[value.node];
    if (!node.is(Category::input) || node.region != RegionId()) return Term();
    if (!inputs_) inputs_ = model_->inputs();
    const auto given = inputs_->find(node.name);
    return given != inputs_->end() ? Term(given->second) : Term();
  });
  Terms terms;
  for (const ValueId value : values) terms.push_back(interpreter.term(value));
  return memo_.compute(terms, std::move(stop));
}

ValueId Values::find(std::string_view name) const {
  const History& history = cursor_.history();
  // In TFLite, ":0" may be part of the name.
  if (!value_named(history.initial(), name)) name = without_result_zero(name);
  // A name from the file is followed through its replacements, so that it keeps meaning the same numbers.
  if (ValueId value = value_named(history.initial(), name)) {
    for (int number = 1; number <= cursor_.position(); ++number) {
      const Step& step = history.step(number);
      for (const Edit& edit : step.edits) {
        if (edit.kind == Edit::Kind::replace && edit.subject == value) value = edit.other;
      }
      const Change* change = step.change(value.node);
      if (change == nullptr || change->after) continue;
      if (const ValueId output = value_named(cursor_.graph(), name)) return output;
      fail("the value '{}' is gone from step {} on, where {} removed it", name, number, step.rule);
    }
    return value;
  }
  for (const auto lookup : {value_named, value_labelled}) {
    if (const ValueId value = lookup(cursor_.graph(), name)) return value;
  }
  fail("there is no value called '{}'", name);
}

}  // namespace passlens
