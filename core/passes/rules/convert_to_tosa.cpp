// From canon's ops to TOSA's. Inputs, outputs and constants stay as they are.

#include "core/dialects/canon.h"
#include "core/ir/subgraph.h"
#include "core/passes/rules/passes.h"
#include "core/passes/rules/tosa_builder.h"

namespace passlens::passes {
namespace {

Outcome conditional(Node node) {
  const auto shape = [](Value value) { return value.type().shape; };
  if (!std::ranges::equal(Subgraph(node, then_region).results(), Subgraph(node, else_region).results(), {}, shape,
                          shape))
    return decline("its branches give different shapes");
  replace(node).with(node.as(tosa::cond_if));
  return applied();
}

Outcome loop(Node node) {
  const Subgraph body(node, body_region);
  const std::vector<Value> arguments = body.arguments();
  const std::vector<Value> results = body.results();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::optional<Ints> shape = arguments[i].type().shape;
    if (node.input(i).type().shape != shape || results[i].type().shape != shape)
      return decline("a value that it carries may change its shape");
  }
  replace(node).with(node.as(tosa::while_loop));
  return applied();
}

/// The numbers of a vector that is a constant, or packed from scalars.
std::vector<Operand> entries_of(Value vector) {
  if (vector.producer().is(canon::pack)) return vector.producer().inputs();
  std::vector<Operand> entries;
  for (Int i = 0; vector.is_constant() && i < vector.constant().size(); ++i)
    entries.emplace_back(Tensor::scalar(vector.constant().at(i), vector.type().dtype));
  return entries;
}

// x[i, 2:]  →  Gather(x, [i])[0, 2:], where the bounds that are left can be folded
Outcome gather_computed_index(Node slice) {
  if (slice.get("ellipsis_mask") != 0 || slice.get("new_axis_mask") != 0)
    return decline("its entries do not follow the axes");
  const Node pack = slice.input(1).producer();
  Operands ends = entries_of(slice.input(2));
  if (!pack.is(canon::pack) || ends.empty()) return decline("its bounds are not packed from numbers", pack);
  Operands begins = pack.inputs();
  Value x = slice.input(0);
  for (Int axis = 0; axis < std::ssize(begins); ++axis) {
    const Value index = pack.input(axis);
    if (((slice.get("shrink_axis_mask").integer() >> axis) & 1) == 0 || index.is_constant()) continue;
    if (x.type().dim(axis) == unknown_dim) throw NotYetKnown();
    const auto number = [&](Int n) { return Tensor::scalar(static_cast<double>(n), index.type().dtype); };
    const Node from_end = create(canon::add, {index, number(x.type().dim(axis))});
    const Node place = create(canon::select, {create(canon::less, {index, number(0)}), from_end, index});
    x = create(canon::gather, {x, create(canon::reshape, {place, Tensor::indices({1})})}, {{"axis", axis}}).output();
    begins[axis] = number(0);
    ends[axis] = number(1);
  }
  if (x == slice.input(0)) return decline("it picks no element by a computed index");
  const auto packed = [&](const Operands& entries) {
    return create(slice.graph(), canon::pack, entries, {}, Here::current());
  };
  replace(slice).with(
      create(canon::strided_slice, {x, packed(begins), packed(ends), slice.input(3)}, slice.attributes()));
  return applied();
}

}  // namespace

Pass index_by_gather() {
  return {"IndexByGatherPass",
          {{"IndexByGather", canon::strided_slice, gather_computed_index,
            "It drops an axis of known size at a computed index."}}};
}

Pass convert_to_tosa() {
  using namespace build;
  Pass pass{
      "ConvertToTosaPass",
      {{"ConvertIf", OpName{"canon.If"}, conditional, "Both branches give the same shapes."},
       {"ConvertWhile", OpName{"canon.While"}, loop, "Each value keeps its shape from one iteration to the next."}},
      Pass::Switch::each_rule};
  for (const auto group : {layer_lowerings, arithmetic_lowerings, movement_lowerings, resize_lowerings,
                           quantized_lowerings, quantized_moves})
    std::ranges::move(group(), std::back_inserter(pass.rules));
  return pass;
}

}  // namespace passlens::passes
