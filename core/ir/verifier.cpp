#include "core/ir/verifier.h"

#include <fmt/ranges.h>

#include "core/ir/regions.h"

namespace passlens {
namespace {

void verify_attribute(const Op& op, std::string_view name, const Attribute& value) {
  const AttributeSpec* spec = op.attribute(name);
  if (spec == nullptr) {
    require(op.annotations != nullptr && std::ranges::count(*op.annotations, name) > 0,
            "the attribute '{}' is not implemented", name);
    return;
  }
  require(value.variant().index() == spec->fallback.variant().index(), "the attribute '{}' must be {}, not {}", name,
          spec->fallback.kind(), value.kind());
  if (!spec->choices.empty() && std::ranges::count(spec->choices, value.text()) == 0) {
    fail("{}={} is not implemented; the choices are {}", name, value.text(), fmt::join(spec->choices, ", "));
  }
}

/// The counts hold even where no type is known, so whatever pairs operands with arguments and results may rely on them.
void verify_regions(const Snapshot& graph, const NodeData& owner) {
  for (const RegionId region : regions_of(owner)) {
    const std::string name = region_name(*owner.op, region.index);
    const std::size_t passed = owner.operands.size() - first_argument_slot(*owner.op);
    const std::size_t taken = graph.inputs(region).size();
    const std::size_t given = graph.outputs(region).size();
    require(taken == passed, "it passes {} values, but its {} takes {}", passed, name, taken);
    if (owner.op->flow == Flow::conditional) {
      require(given == owner.results.size(), "it has {} results, but its {} gives {}", owner.results.size(), name,
              given);
    } else if (region.index == condition_region) {
      require(given == 1, "its condition must give one result, not {}", given);
    } else {
      require(given == passed, "it carries {} values, but its body gives {}", passed, given);
    }
  }
}

}  // namespace

void verify_signature(const NodeData& node) {
  const Op& op = *node.op;
  require(op.category != Category::opaque, "this op is not implemented");
  require(op.operands.accepts(node.operands.size()), "it takes ({}), but has {} operands", op.operands.spelling(),
          node.operands.size());
  for (std::size_t slot = 0; slot < node.operands.size(); ++slot) {
    if (node.operands[slot] || op.operands.is_optional(slot)) continue;
    fail("its operand '{}' is missing", op.operands.name(slot, node.operands.size()));
  }
  for (const auto& [name, value] : node.attributes) verify_attribute(op, name, value);
}

void verify_structure(const Snapshot& graph, const NodeData& node) {
  verify_signature(node);
  for (const ValueId operand : node.operands) {
    if (!operand) continue;
    require(graph.contains(operand), "it reads a value that is not in the graph");
    require(graph[operand.node].region == node.region, "it reads '{}', which is in another region",
            graph[operand.node].name);
  }
}

void verify_acyclic(const Snapshot& graph) {
  std::vector<bool> is_placed(graph.id_limit());
  for (const NodeId id : graph.post_order()) {
    const auto comes_later = [&](ValueId operand) { return operand && !is_placed[operand.node]; };
    require(std::ranges::none_of(graph[id].operands, comes_later), "'{}' depends on itself", graph[id].name);
    is_placed[id] = true;
  }
}

std::size_t result_count(const NodeData& node) {
  if (node.op->result_count) return node.op->result_count(node.attributes, node.operands.size());
  if (node.op->flow == Flow::conditional) return node.results.size();
  return node.is(Category::output) ? 0 : 1;
}

Terms apply_op(const Snapshot& graph, const NodeData& node, const Terms& operands) {
  verify_signature(node);
  verify_regions(graph, node);
  Terms results;
  if (!node.op->meaning) {
    for (const Type& declared : node.results) results.emplace_back(declared);
    return results;
  }
  const std::size_t count = result_count(node);
  const auto unsettled = [&](DType dtype) { return Terms(count, Term(Type{.dtype = dtype})); };
  if (std::ranges::any_of(operands, [](const Term& term) { return term && term.dtype() == DType::unknown; })) {
    return unsettled(DType::unknown);
  }
  try {
    results = node.op->meaning({operands, node.attributes, graph, node}).terms;
    require(results.size() == count, "its operands make {} results, and its attributes {}", results.size(), count);
    return results;
  } catch (const NotYetKnown&) {
    return unsettled(operands.at(node.op->dtype_operand).dtype());
  }
}

Term static_term(const Snapshot& graph, ValueId value) {
  if (!value) return {};
  const NodeData& producer = graph[value.node];
  const bool plain_constant = producer.is(Category::constant) && producer.problem.empty();
  return plain_constant ? Term(producer.tensor()) : Term(graph.type(value));
}

std::vector<Type> infer_types(const Snapshot& graph, const NodeData& node) {
  Terms operands;
  operands.reserve(node.operands.size());
  for (const ValueId operand : node.operands) operands.push_back(static_term(graph, operand));
  std::vector<Type> types;
  for (const Term& result : apply_op(graph, node, operands)) types.push_back(result.type());
  return types;
}

}  // namespace passlens
