// Rules that take away what a graph does not need.

#include "core/dialects/canon.h"
#include "core/dialects/tfl.h"
#include "core/dialects/tosa.h"
#include "core/ir/verifier.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

Outcome remove_dead_node(Node node) {
  if (node.data().is_boundary()) return decline("it is an input or an output");
  if (node.is(tosa::variable_write)) return decline("it is in use");
  for (std::size_t result = 0; result < node.output_count(); ++result) {
    if (node.output(result).use_count() > 0) return decline("it is in use");
  }
  erase(node);
  return applied();
}

Outcome remove_identity(Node identity) {
  replace(identity).with(identity.input(0));
  return applied();
}

Outcome fold(Node node) {
  if (node.input_count() == 0 || node.output_count() == 0) return decline("it computes nothing");
  if (node.op().region_count > 0) return decline("control flow has passes of its own");
  if (node.is(tfl::dequantize)) return decline("the weights are stored small on purpose");
  Terms operands;
  Int size_allowed = Int{1} << 20U;
  for (std::size_t slot = 0; slot < node.input_count(); ++slot) {
    const Value operand = node.input(slot);
    if (operand && !operand.is_constant()) return decline("an operand is not a constant", operand.producer());
    operands.push_back(operand ? operand.constant() : Term());
    size_allowed += operand ? operand.constant().size() : 0;
  }
  Operands results;
  try {
    for (const Term& result : apply_op(node.graph().snapshot(), node.data(), operands)) {
      if (element_count(result.dims()) > size_allowed) return decline("the result is far larger than the operands");
      results.emplace_back(result.value());
    }
  } catch (const Error&) {
    return decline("computing it fails, as it will when the model runs");
  }
  replace(node).with_each(results);
  return applied();
}

bool computes_the_same(const Snapshot& graph, const NodeData& a, const NodeData& b) {
  const auto same_value = [&](ValueId x, ValueId y) {
    if (x == y || !x || !y) return x == y;
    const NodeData& p = graph[x.node];
    const NodeData& q = graph[y.node];
    return p.is(Category::constant) && q.is(Category::constant) && p.results == q.results &&
           p.attributes == q.attributes;
  };
  return a.op == b.op && a.results == b.results && a.attributes == b.attributes && b.problem.empty() &&
         std::ranges::equal(a.operands, b.operands, same_value);
}

/// The search goes through the snapshot, which notes no reads: a node that becomes a twin later gets its own turn.
Node twin_of(Node node) {
  const Snapshot& graph = node.graph().snapshot();
  const NodeData& self = node.data();
  const auto is_twin = [&](NodeId id) {
    return id != self.id && graph.contains(id) && computes_the_same(graph, self, graph[id]);
  };
  std::span<const Use> siblings;
  for (const ValueId operand : self.operands) {
    if (!operand || graph[operand.node].is(Category::constant)) continue;
    if (siblings.empty() || graph.uses(operand.node).size() < siblings.size()) siblings = graph.uses(operand.node);
    if (siblings.size() == 1) return {};
  }
  constexpr std::size_t crowd = 32;
  if (siblings.size() < crowd) {
    const auto found = std::ranges::find_if(siblings, is_twin, &Use::user);
    return found != siblings.end() ? Node(node.graph(), found->user) : Node();
  }
  const std::span<const NodeId> alike = node.graph().lookalikes().of(graph, self);
  const auto found = std::ranges::find_if(alike, is_twin);
  return found != alike.end() ? Node(node.graph(), *found) : Node();
}

Outcome merge_with_twin(Node node) {
  if (node.output_count() == 0 || node.op().region_count > 0)
    return decline("it computes nothing that could be shared");
  const Node twin = twin_of(node);
  if (!twin) return decline("no other node computes the same");
  if (twin.data().id < node.id()) {
    replace(node).with(twin);
  } else {
    replace(twin).with(node);
  }
  return applied();
}

Outcome remove_neutral(Node node, const WithConstant& operands, double neutral) {
  if (!operands || !operands.constant.is_all(neutral)) return decline("no operand is the neutral element");
  if (!fits_within(operands.constant.constant(), operands.other.type()))
    return decline("the constant enlarges the result");
  replace(node).with(operands.other);
  return applied();
}

Outcome remove_zero(Node node) {
  return remove_neutral(node, node.is(canon::add) ? constant_either_side(node) : constant_second(node), 0);
}

Outcome remove_one(Node node) {
  return remove_neutral(node, node.is(canon::mul) ? constant_either_side(node) : constant_second(node), 1);
}

/// For ops that can change nothing without changing the type too.
Outcome remove_if_type_is_kept(Node node) {
  const Type& type = node.input(0).type();
  if (!type.is_static() && !node.is(canon::cast)) return decline("the shape is not known");
  if (type != node.type()) return decline("it changes the type or the shape");
  replace(node).with(node.input(0));
  return applied();
}

}  // namespace

Pass remove_dead_nodes() {
  return {"RemoveDeadNodePass", {{"RemoveDeadNode", any_op, remove_dead_node, "Nothing reads the node."}}};
}

Pass remove_identities() {
  return {"RemoveIdentityPass", {{"RemoveIdentity", canon::identity, remove_identity, "Always."}}};
}

Pass fold_constants() {
  return {"ConstantFoldingPass", {{"FoldConstant", any_op, fold, "Every operand is a constant."}}};
}

Pass merge_common_subexpressions() {
  return {"CommonSubexpressionPass",
          {{"MergeTwins", any_op, merge_with_twin, "Another node has the same op, attributes and operands."}}};
}

Pass remove_neutral_elements() {
  return {
      "RemoveNeutralElementPass",
      {
          {"RemoveAddZero", {canon::add, canon::sub}, remove_zero, "The zeros do not enlarge the result."},
          {"RemoveTimesOne", {canon::mul, canon::div, canon::pow}, remove_one, "The ones do not enlarge the result."},
          {"RemoveIdleOp",
           {canon::cast, canon::pad, canon::slice, canon::tile, canon::broadcast_to, canon::concat},
           remove_if_type_is_kept,
           "The result has the very type and shape of the input."},
      }};
}

}  // namespace passlens::passes
