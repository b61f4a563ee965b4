#include "core/dialects/flow_rows.h"

#include "core/ir/regions.h"

namespace passlens::rows {
namespace {

using Types = std::vector<Type>;

/// The types at the boundary of one region.
struct Interface {
  Interface(const Call& c, std::uint32_t index) : name(region_name(*c.node.op, index)) {
    for (const NodeId id : c.graph.inputs({c.node.id, index})) arguments.push_back(c.graph.type({id}));
    for (const ValueId value : region_results(c.graph, {c.node.id, index})) results.push_back(c.graph.type(value));
  }

  std::string name;
  Types arguments;
  Types results;
};

void verify_arguments(const Call& c, const Interface& region) {
  const std::size_t first = first_argument_slot(*c.node.op);
  for (std::size_t i = 0; i < region.arguments.size(); ++i) {
    Type given = c[first + i].type();
    if (const Quantization* steps = c.quantization(first + i))
      given.quantization = std::make_shared<Quantization>(*steps);
    require(merge(given, region.arguments[i]).has_value(), "operand {} is {}, but argument {} of its {} is {}",
            first + i, given, i, region.name, region.arguments[i]);
  }
}

/// All that is known of result `i` of the node if it is that of `region`.
Type as_result(const Call& c, const Interface& region, std::size_t i) {
  const std::optional<Type> type = merge(region.results[i], c.declared(i));
  if (!type) fail("result {} of its {} is {}, but its own is {}", i, region.name, region.results[i], c.declared(i));
  return *type;
}

Terms conditional_types(const Call& c) {
  verify_condition(*c.node.op, c[0].type());
  const std::array branches{Interface(c, then_region), Interface(c, else_region)};
  for (const Interface& branch : branches) verify_arguments(c, branch);
  Terms results;
  for (std::size_t i = 0; i < c.node.results.size(); ++i) {
    const Type a = as_result(c, branches[0], i);
    const Type b = as_result(c, branches[1], i);
    require(merge(a.with_shape({}), b).has_value(), "result {} is {} in its then branch, but {} in its else branch", i,
            a, b);
    results.emplace_back(a.dtype == DType::unknown ? either(b, a) : either(a, b));
  }
  return results;
}

Terms loop_types(const Call& c) {
  const Interface condition(c, condition_region);
  const Interface body(c, body_region);
  verify_arguments(c, condition);
  verify_arguments(c, body);
  verify_condition(*c.node.op, condition.results[0]);
  Terms results;
  for (std::size_t i = 0; i < c.operands.size(); ++i) {
    for (const Interface* reader : {&body, &condition}) {
      require(merge(body.results[i], reader->arguments[i]).has_value(),
              "result {} of its body is {}, but argument {} of its {} is {}", i, body.results[i], i, reader->name,
              reader->arguments[i]);
    }
    const Type last = either(c[i].type(), as_result(c, body, i));
    results.emplace_back(merge(last, condition.arguments[i]).value_or(last));
  }
  return results;
}

}  // namespace

Op conditional(std::string_view name) {
  return {.name = name,
          .category = Category::control,
          .operands = "condition argument...?",
          .attributes = {},
          .summary = "Runs its then branch on the arguments if the condition is true, and its else branch if not.",
          .meaning = conditional_types,
          .region_count = 2,
          .flow = Flow::conditional};
}

Op loop(std::string_view name) {
  return {.name = name,
          .category = Category::control,
          .operands = "carried...",
          .attributes = {},
          .summary = "Runs its body on the carried values for as long as its condition holds for them.",
          .meaning = loop_types,
          .result_count = [](const Attributes&, std::size_t operand_count) { return operand_count; },
          .region_count = 2,
          .flow = Flow::loop};
}

}  // namespace passlens::rows
