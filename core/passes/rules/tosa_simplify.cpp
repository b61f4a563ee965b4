// Rules that bring a graph of TOSA ops into its simplest form.

#include "core/kernels/elementwise.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"
#include "core/passes/rules/tosa_builder.h"

namespace passlens::passes {
namespace {

Outcome replace_by_operand(Node node, Value operand) {
  if (operand.type() != node.type()) return decline("its result has another type than its operand");
  replace(node).with(operand);
  return applied();
}

Outcome remove_identity(Node node) {
  if (node.is(tosa::identity) && node.get(tosa::int4).flag()) return decline("it says that its numbers are int4");
  return replace_by_operand(node, node.input(0));
}

/// For ops that can change nothing without changing the shape too.
Outcome remove_if_shape_is_kept(Node node) {
  const auto open = std::ranges::count(node.type().dims(), unknown_dim);
  if (open > (node.is(tosa::reshape) ? 1 : 0)) return decline("its shape is not known");
  return replace_by_operand(node, node.input(0));
}

Outcome remove_neutral(Node node) {
  const WithConstant operands = node.is(tosa::sub) ? constant_second(node) : constant_either_side(node);
  const bool multiplies = node.is(tosa::mul);
  if (!operands || !operands.constant.is_all(multiplies ? 1 : 0) || (multiplies && !node.input(2).is_all(0)))
    return decline("no operand is the neutral element");
  if (!fits_within(operands.constant.constant(), operands.other.type()))
    return decline("the constant enlarges the result");
  return replace_by_operand(node, operands.other);
}

Outcome spell_out_shape(Node reshape) {
  const Value shape = reshape.input(1);
  if (!shape.is_constant() || shape.constant().ints() == reshape.type().dims())
    return decline("it says all that is known");
  reshape.set_input(1, Tensor::indices(reshape.type().dims(), DType::i64));
  return applied();
}

Outcome merge_transposes(Node outer) {
  const Node inner = outer.input(0).producer();
  if (!inner.is(tosa::transpose)) return decline("its input is not a transpose", inner);
  Ints perms = outer.get("perms").ints();
  for (Int& axis : perms) axis = inner.get("perms").ints()[axis];
  replace(outer).with(create(tosa::transpose, {inner.input(0)}, {{"perms", perms}}));
  return applied();
}

Outcome transpose_to_reshape(Node transpose) {
  const Value simplest = build::transpose(transpose.input(0), transpose.get("perms").ints());
  if (simplest == transpose.input(0)) return replace_by_operand(transpose, simplest);
  if (simplest.producer().is(tosa::transpose)) return decline("it moves axes that are longer than 1");
  replace(transpose).with(simplest);
  return applied();
}

Outcome trim_padding(Node slice) {
  const Node pad = slice.input(0).producer();
  if (!pad.is(tosa::pad) || !pad.input(1).is_constant() || !slice.input(1).is_constant())
    return decline("it does not cut a known box out of a pad", pad);
  Ints amounts = pad.input(1).constant().ints();
  const Ints start = slice.input(1).constant().ints();
  for (Int axis = 0; axis < std::ssize(start); ++axis) {
    const Int whole = pad.type().dim(axis);
    if (whole == unknown_dim && (start[axis] > 0 || slice.type().dim(axis) != whole)) throw NotYetKnown();
    amounts[2 * axis] -= start[axis];
    amounts[(2 * axis) + 1] -= whole - start[axis] - slice.type().dim(axis);
  }
  if (std::ranges::min(amounts) < 0) return decline("it cuts off more than the border");
  replace(slice).with(create(tosa::pad, {pad.input(0), Tensor::indices(amounts, DType::i64), pad.input(2)}));
  return applied();
}

Outcome merge_clamps(Node outer) {
  const Node inner = outer.input(0).producer();
  if (!inner.is(tosa::clamp)) return decline("its input is not a clamp", inner);
  if (inner.get("nan_mode") != "PROPAGATE" || outer.get("nan_mode") != "PROPAGATE")
    return decline("one of them drops NaN");
  const auto held = [&](std::string_view bound) {
    return std::clamp(inner.get(bound).real(), outer.get("min_val").real(), outer.get("max_val").real());
  };
  replace(outer).with(inner.as(tosa::clamp, {{"min_val", held("min_val")}, {"max_val", held("max_val")}}));
  return applied();
}

bool is_convolution(Node node) {
  return node.is(tosa::conv2d) || node.is(tosa::conv3d) || node.is(tosa::depthwise_conv2d) ||
         node.is(tosa::transpose_conv2d);
}

// ADD(CONV2D(x, w, bias), c)  →  CONV2D(x, w, bias + c), also past the reshape that ends a fully connected layer
Outcome fuse_bias(Node add) {
  const WithConstant operands = constant_either_side(add);
  if (!operands || !is_float(add.type().dtype)) return decline("it does not add constant floats");
  const Node last = operands.other.producer();
  const Node conv = last.is(tosa::reshape) ? last.input(0).producer() : last;
  if (!is_convolution(conv) || !conv.input(2).is_constant())
    return decline("no convolution with a constant bias comes before", conv);
  if (!has_one_use(conv) || !has_one_use(last)) return decline("the convolution has another user", conv);
  const Tensor vector = per_channel(operands.constant.constant(), last.type());
  if (!vector || vector.size() != conv.type().dim(-1)) return decline("the constant does not follow the channels");
  const Node fused = conv.clone();
  fused.set_input(2, Term(conv.input(2).constant()) + vector);
  replace(add).with(last == conv ? fused : create(tosa::reshape, {fused, last.input(1)}));
  return applied();
}

// A convolution's own border counts as the zero point.
Outcome absorb_pad(Node conv) {
  const Node pad = conv.input(0).producer();
  if (!pad.is(tosa::pad) || !pad.input(1).is_constant())
    return decline("its input is not padded by constant amounts", pad);
  const Value zero = conv.input(3);
  if (!zero.is_constant() || !pad.input(2).is_all(zero.constant().at(0)))
    return decline("the border is not the zero point", pad);
  const Ints amounts = pad.input(1).constant().ints();
  if (amounts[0] + amounts[1] + amounts[6] + amounts[7] > 0)
    return decline("the batch or the channels are padded", pad);
  Ints pads = conv.get("pad").ints();
  std::transform(pads.begin(), pads.end(), amounts.begin() + 2, pads.begin(), std::plus<>());
  conv.set_input(0, pad.input(0));
  conv.set("pad", pads);
  return applied();
}

}  // namespace

Pass simplify_tosa() {
  return {"SimplifyTosaPass",
          {
              {"RemoveTosaIdentity",
               {tosa::identity, tosa::variable_read},
               remove_identity,
               "Its result has the type of its operand."},
              {"RemoveIdleTosaOp",
               {tosa::reshape, tosa::pad, tosa::slice, tosa::tile, tosa::concat},
               remove_if_shape_is_kept,
               "The result has the very type and shape of the input."},
              {"RemoveNeutralTosaOp",
               {tosa::add, tosa::sub, tosa::mul},
               remove_neutral,
               "It adds zeros or multiplies by ones, which do not enlarge the result."},
              {"MergeTosaReshapes", tosa::reshape, merge_reshapes, "Always: only the last shape matters."},
              {"SpellOutTosaShape", tosa::reshape, spell_out_shape, "The dimension that -1 stands for is known."},
              {"MergeTosaTransposes", tosa::transpose, merge_transposes, "Always."},
              {"TosaTransposeToReshape", tosa::transpose, transpose_to_reshape, "It moves only axes of size 1."},
              {"TrimTosaPad", tosa::slice, trim_padding, "The slice takes away only some of a border."},
              {"MergeTosaClamps", tosa::clamp, merge_clamps, "Both pass NaN on."},
          }};
}

Pass fuse_tosa_bias() {
  return {"FuseTosaBiasPass",
          {{"FuseTosaBias", tosa::add, fuse_bias,
            "The constant has one float for each channel of a convolution that nothing else reads."}}};
}

Pass fuse_tosa_pad() {
  return {"FuseTosaPadPass",
          {{"FuseTosaPad",
            {tosa::conv2d, tosa::depthwise_conv2d},
            absorb_pad,
            "Only height and width are padded, and with the zero point."}}};
}

}  // namespace passlens::passes
