#include "core/eval/interpreter.h"

#include <fmt/ranges.h>

#include <unordered_set>

#include "core/ir/text.h"
#include "core/ir/verifier.h"

namespace passlens {

bool Interpreter::is_settled(ValueId value) {
  if (!value || terms_.contains(value)) return true;
  Term bound = bindings_(value);
  return bound && terms_.emplace(value, std::move(bound)).second;
}

Terms interpret(const Snapshot& graph, const NodeData& node, const Terms& operands) try {
  require(node.problem.empty(), "{}", node.problem);
  require(!node.is(Category::input), "no tensor was given for this input");
  for (std::size_t slot = 0; slot < operands.size(); ++slot) {
    const ValueId operand = node.operands[slot];
    if (!operand || operands[slot].is_known()) continue;
    fail("it reads result {} of {}, which is not implemented", operand.result, describe(graph[operand.node]));
  }
  Terms results = apply_op(graph, node, operands);
  for (std::size_t i = 0; i < results.size(); ++i) {
    require(i < node.results.size() && merge(node.results[i], results[i].type()), "it gives {} here, and not {}",
            results[i].type(), fmt::join(node.results, ", "));
  }
  return results;
} catch (const Error& error) {
  fail("{}: {}", describe(node), error.what());
}

void Interpreter::settle(const NodeData& node) {
  Terms operands;
  for (const ValueId operand : node.operands) operands.push_back(operand ? terms_.at(operand) : Term());
  const Terms results = interpret(graph_, node, operands);
  for (std::uint32_t i = 0; i < results.size(); ++i) {
    if (!is_settled({node.id, i})) terms_.emplace(ValueId{node.id, i}, results[i]);
  }
}

Term Interpreter::term(ValueId value) {
  require(graph_.contains(value), "there is no such value in the graph");
  std::vector<Use> path;
  std::unordered_set<NodeId> entered;
  const auto enter = [&](ValueId next) {
    if (is_settled(next)) return;
    if (!entered.insert(next.node).second) fail("{} depends on itself", describe(graph_[next.node]));
    path.push_back({.user = next.node});
  };
  for (enter(value); !path.empty();) {
    const NodeData& node = graph_[path.back().user];
    if (path.back().slot < node.operands.size()) {
      enter(node.operands[path.back().slot++]);
      continue;
    }
    settle(node);
    path.pop_back();
  }
  const Term& found = terms_.at(value);
  if (!found.is_known()) fail("{}: result {} is not implemented", describe(graph_[value.node]), value.result);
  return found;
}

}  // namespace passlens
