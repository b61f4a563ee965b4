#include "core/eval/interpreter.h"

#include <fmt/ranges.h>

#include <unordered_set>

#include "core/eval/control_flow.h"
#include "core/eval/sight.h"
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
  Terms results = node.op->flow == Flow::none ? apply_op(graph, node, operands) : flow_results(graph, node, operands);
  for (std::size_t i = 0; i < results.size(); ++i) {
    require(i < node.results.size() && merge(node.results[i], results[i].type()), "it gives {} here, and not {}",
            results[i].type(), fmt::join(node.results, ", "));
  }
  return results;
} catch (const Error& error) {
  // A loop that had to run for the sake of its shapes has named itself.
  if (node.op->flow != Flow::none && std::string_view(error.what()).starts_with(describe(node))) throw;
  fail("{}: {}", describe(node), error.what());
}

bool Interpreter::reads_a_bag(Use use) {
  const ValueId value = graph_.operand(use);
  if (!value || !coco::is_object(graph_[value.node]) || coco::is_view(graph_[use.user])) return false;
  if (std::exchange(finds_storage_, false)) {
    own_storage_ = std::make_shared<coco::Storage>(graph_);
    storage_ = own_storage_.get();
  }
  return storage_ != nullptr;
}

coco::Sight Interpreter::sight(Use use) const { return {*storage_, storage_->read(use)}; }

void Interpreter::add_needs(Use use, std::vector<ValueId>& needs) {
  if (reads_a_bag(use)) {
    for (const NodeId writer : sight(use).needs()) needs.push_back({writer});
  } else {
    needs.push_back(graph_.operand(use));
  }
}

Term Interpreter::operand(Use use) {
  if (reads_a_bag(use)) return sight(use).term([&](NodeId writer) { return terms_.at({writer}); });
  const ValueId value = graph_.operand(use);
  return value ? terms_.at(value) : Term();
}

void Interpreter::settle(const NodeData& node) {
  Terms operands;
  for (std::uint32_t slot = 0; slot < node.operands.size(); ++slot) operands.push_back(operand({node.id, slot}));
  const Terms results = interpret(graph_, node, operands);
  for (std::uint32_t i = 0; i < results.size(); ++i) {
    if (!is_settled({node.id, i})) terms_.emplace(ValueId{node.id, i}, results[i]);
  }
}

void Interpreter::settle_all(const std::vector<ValueId>& values) {
  struct Visit {
    const NodeData* node = nullptr;
    std::vector<ValueId> needs = {};
    std::size_t next = 0;
  };
  std::unordered_set<NodeId> entered;
  for (std::vector<Visit> path{{.needs = values}}; !path.empty();) {
    Visit& visit = path.back();
    if (visit.next == visit.needs.size()) {
      if (visit.node != nullptr) settle(*visit.node);
      path.pop_back();
    } else if (const ValueId value = visit.needs[visit.next++]; !is_settled(value)) {
      const NodeData& node = graph_[value.node];
      if (!entered.insert(node.id).second) fail("{} depends on itself", describe(node));
      path.push_back({&node});
      for (std::uint32_t slot = 0; slot < node.operands.size(); ++slot) add_needs({node.id, slot}, path.back().needs);
    }
  }
}

Term Interpreter::term(ValueId value) {
  require(graph_.contains(value), "there is no such value in the graph");
  for (const Use use : coco::is_object(graph_[value.node]) ? graph_.uses(value.node) : std::span<const Use>()) {
    if (!graph_[use.user].is(Category::output)) continue;
    std::vector<ValueId> needs;
    add_needs(use, needs);
    settle_all(needs);
    return operand(use);
  }
  settle_all({value});
  const Term& found = terms_.at(value);
  if (!found.is_known()) fail("{}: result {} is not implemented", describe(graph_[value.node]), value.result);
  return found;
}

}  // namespace passlens
