// Rules about shapes: those that a model computes as it runs, and ops that only change one.

#include "core/dialects/canon.h"
#include "core/ir/verifier.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

/// Whether a Reshape can ask for these dimensions with a constant, in which -1 stands for the one that is unknown.
bool can_be_spelled(const Ints& dims) {
  const auto unknown = std::ranges::count(dims, unknown_dim);
  return unknown == 0 || (unknown == 1 && std::ranges::count(dims, 0) == 0);
}

/// What `pick`, a slice or a gather with constant parameters, takes from `vector`.
Tensor picked_from(const Tensor& vector, Node pick) {
  Terms operands{vector};
  for (std::size_t slot = 1; slot < pick.input_count(); ++slot) {
    if (!pick.input(slot).is_constant()) return {};
    operands.emplace_back(pick.input(slot).constant());
  }
  try {
    return apply_op(pick.graph().snapshot(), pick.data(), operands).front().value();
  } catch (const Error&) {
    return {};
  }
}

Outcome fold_shape(Node shape) {
  const Type& type = shape.input(0).type();
  if (!type.is_static()) return decline("a dimension is not known");
  replace(shape).with(Tensor::indices(type.dims(), shape.type().dtype));
  return applied();
}

Outcome fold_known_dimensions(Node pick) {
  const Node shape = pick.input(0).producer();
  if (!shape.is(canon::shape)) return decline("it does not pick from a shape", shape);
  const Tensor dims = picked_from(Tensor::indices(shape.input(0).type().dims(), shape.type().dtype), pick);
  if (!dims || std::ranges::count(dims.ints(), unknown_dim) > 0)
    return decline("a dimension that it picks is not known");
  replace(pick).with(dims);
  return applied();
}

/// Whether `size` is the one unknown dimension of `x`.
bool is_the_unknown_dimension(Value size, Value x) {
  const Node pick = size.producer();
  if (!pick.is(canon::strided_slice) && !pick.is(canon::gather)) return false;
  const Node shape = pick.input(0).producer();
  if (!shape.is(canon::shape) || shape.input(0) != x || !can_be_spelled(x.type().dims())) return false;
  const Tensor picked = picked_from(Tensor::indices(x.type().dims()), pick);
  return picked && picked.is_all(unknown_dim);
}

// Reshape(x, [batch, 7, 7])  →  Reshape(x, [-1, 7, 7])
// Reshape(x, [batch, -1])    →  Reshape(x, [-1, 49]), if the batch is x's own
Outcome resolve_reshape_target(Node reshape) {
  const Value x = reshape.input(0);
  const Node pack = reshape.input(1).producer();
  if (!pack.is(canon::pack) || !pack.type().has_rank(1)) return decline("its shape is not packed from numbers", pack);
  Ints dims;
  std::vector<std::size_t> computed;
  for (std::size_t i = 0; i < pack.input_count(); ++i) {
    dims.push_back(pack.input(i).is_constant() ? pack.input(i).constant().ints().at(0) : 1);
    if (!pack.input(i).is_constant()) computed.push_back(i);
  }
  if (computed.size() != 1) return decline("not exactly one dimension is computed", pack);
  if (std::ranges::any_of(dims, [](Int dim) { return dim == 0 || dim < -1; }) || std::ranges::count(dims, -1) > 1) {
    return decline("the other dimensions do not settle the computed one", pack);
  }
  if (const auto rest = std::ranges::find(dims, -1); rest != dims.end()) {
    if (!is_the_unknown_dimension(pack.input(computed[0]), x)) return decline("two dimensions would be open", pack);
    Ints known = x.type().dims();
    std::erase(known, unknown_dim);
    *rest = 1;
    if (element_count(known) % element_count(dims) != 0)
      return decline("the size of the rest depends on the batch", pack);
    *rest = element_count(known) / element_count(dims);
  }
  dims[computed[0]] = -1;
  reshape.set_input(1, Tensor::indices(dims));
  return applied();
}

Outcome spell_as_reshape(Node node) {
  const Ints dims = node.type().dims();
  if (!can_be_spelled(dims)) return decline("more than one dimension is unknown");
  replace(node).with(create(canon::reshape, {node.input(0), Tensor::indices(dims)}));
  return applied();
}

Outcome remove_idle_reshape(Node reshape) {
  const Ints& dims = reshape.type().dims();
  if (reshape.input(0).type().dims() != dims || !can_be_spelled(dims)) return decline("it may change the shape");
  replace(reshape).with(reshape.input(0));
  return applied();
}

// Reshape(Mean(x))  →  Mean(x) that keeps its axes, if the reshape only puts them back
Outcome keep_reduced_axes(Node reshape) {
  const Node reduction = reshape.input(0).producer();
  const bool is_reduction = reduction.op().attribute("keep_dims") != nullptr && reduction.data().problem.empty();
  if (!is_reduction || reduction.get("keep_dims").flag())
    return decline("its input is not a reduction that drops axes", reduction);
  if (!has_one_use(reduction)) return decline("the reduction has another user", reduction);
  const Node keeping = reduction.clone();
  keeping.set("keep_dims", true);
  const Ints dims = reshape.type().dims();
  if (keeping.type().dims() != dims || !can_be_spelled(dims)) return decline("it does more than put the axes back");
  replace(reshape).with(keeping);
  return applied();
}

// Reshape(FullyConnected(Reshape(x)))  →  FullyConnected(x), which takes any rank
Outcome unflatten_fully_connected(Node outer) {
  const Node layer = outer.input(0).producer();
  if (!layer.is(canon::fully_connected) || !has_one_use(layer))
    return decline("it is not the only user of a fully connected layer", layer);
  const Node inner = layer.input(0).producer();
  if (!inner.is(canon::reshape)) return decline("the layer does not read a reshape", inner);
  const Value x = inner.input(0);
  Ints dims = x.type().dims();
  if (dims.empty() || dims.back() == unknown_dim || dims.back() != inner.type().dim(-1))
    return decline("the first reshape changes the rows", inner);
  dims.back() = layer.type().dim(-1);
  if (dims != outer.type().dims() || !can_be_spelled(dims)) return decline("it does not undo the first reshape");
  replace(outer).with(create(canon::fully_connected, {x, layer.input(1)}));
  return applied();
}

// Add(Reshape(FullyConnected), bias)  →  Reshape(Add(FullyConnected, bias)), where the bias can be fused
Outcome hoist_above_reshape(Node node) {
  const WithConstant operands = constant_either_side(node);
  if (!operands) return decline("no operand is a constant");
  const Node reshape = operands.other.producer();
  if (!reshape.is(canon::reshape) || !has_one_use(reshape))
    return decline("it is not the only user of a reshape", reshape);
  const Value x = reshape.input(0);
  const Node layer = x.producer();
  if (!layer.is(canon::fully_connected) && !layer.is(canon::conv2d))
    return decline("no layer comes before the reshape", layer);
  const Tensor vector = per_channel(operands.constant.constant(), reshape.type());
  if (!vector || x.type().dim(-1) != vector.size()) return decline("the constant does not follow the layer's channels");
  replace(node).with(create(canon::reshape, {create(node.op(), {x, vector}), reshape.input(1)}));
  return applied();
}

}  // namespace

Outcome merge_reshapes(Node outer) {
  const Node inner = outer.input(0).producer();
  if (!inner.is(outer.op())) return decline("its input is not a reshape", inner);
  outer.set_input(0, inner.input(0));
  return applied();
}

Pass resolve_shapes() {
  return {"ResolveShapePass",
          {
              {"FoldShape", canon::shape, fold_shape, "Every dimension is known."},
              {"FoldKnownDimensions",
               {canon::strided_slice, canon::slice, canon::gather},
               fold_known_dimensions,
               "It picks only known dimensions from a shape."},
              {"ResolveReshapeTarget", canon::reshape, resolve_reshape_target,
               "One dimension is computed, and the others settle it."},
          }};
}

Pass simplify_reshapes() {
  return {"SimplifyReshapePass",
          {
              {"RemoveIdleReshape", canon::reshape, remove_idle_reshape, "The shape is certain to stay as it is."},
              {"MergeReshapes", canon::reshape, merge_reshapes, "Always: only the last shape matters."},
              {"KeepReducedAxes", canon::reshape, keep_reduced_axes,
               "The reshape is the only user of a reduction, and gives the shape that keep_dims would."},
              {"UnflattenFullyConnected", canon::reshape, unflatten_fully_connected,
               "The reshapes keep the last axis, and the second undoes the first."},
              {"SpellAsReshape",
               {canon::squeeze, canon::expand_dims},
               spell_as_reshape,
               "At most one dimension is unknown."},
              {"HoistAboveReshape",
               {canon::add, canon::mul},
               hoist_above_reshape,
               "The constant follows the last axis, which the reshape keeps."},
          }};
}

}  // namespace passlens::passes
