// Rules that bring layers into the forms that the later passes look for.

#include "core/dialects/canon.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

// BatchNorm(x)  →  x × factor + (offset − mean × factor), with factor = scale / √(variance + ε)
Outcome batch_norm_to_arithmetic(Node norm) {
  const Value variance = norm.input(4);
  const Value x = cast_to(norm.input(0), variance.type().dtype);
  const Tensor epsilon = Tensor::scalar(norm.get("epsilon").real(), x.type().dtype);
  const Node factor =
      create(canon::mul, {norm.input(1), create(canon::rsqrt, {create(canon::add, {variance, epsilon})})});
  const Node shift = create(canon::sub, {norm.input(2), create(canon::mul, {norm.input(3), factor})});
  replace(norm).with(cast_to(create(canon::add, {create(canon::mul, {x, factor}), shift}).output(), norm.type().dtype));
  return applied();
}

Outcome matmul_to_fully_connected(Node matmul) {
  Value weights = matmul.input(1);
  if (!weights.is_constant() || weights.type().rank() != 2) return decline("its right side is not a constant matrix");
  if (matmul.get("transpose_a").flag()) return decline("its left side is transposed");
  if (!matmul.get("transpose_b").flag())
    weights = create(canon::transpose, {weights, Tensor::indices({1, 0})}).output();
  replace(matmul).with(create(canon::fully_connected, {matmul.input(0), weights}));
  return applied();
}

/// The `x` of `bound(x, limit)`, if that is what `node` is.
Value bounded_by(Node node, const Op& bound, double limit) {
  const WithConstant operands = node.is(bound) ? constant_either_side(node) : WithConstant{};
  const bool matches = operands && operands.constant.is_all(limit) && is_float(node.type().dtype) &&
                       fits_within(operands.constant.constant(), operands.other.type());
  return matches ? operands.other : Value();
}

Outcome maximum_to_relu(Node maximum) {
  const Value x = bounded_by(maximum, canon::maximum, 0);
  if (!x) return decline("it does not hold floats above zero");
  replace(maximum).with(create(canon::relu, {x}));
  return applied();
}

Outcome minimum_of_relu_to_relu6(Node minimum) {
  const Node relu = bounded_by(minimum, canon::minimum, 6).producer();
  if (!relu.is(canon::relu)) return decline("it does not hold a Relu below 6", relu);
  replace(minimum).with(relu.as(canon::relu6));
  return applied();
}

Outcome relu_of_minimum_to_relu6(Node relu) {
  const Value x = bounded_by(relu.input(0).producer(), canon::minimum, 6);
  if (!x) return decline("its input is not held below 6", relu.input(0).producer());
  replace(relu).with(create(canon::relu6, {x}));
  return applied();
}

// BatchToSpace(Conv(SpaceToBatch(x)))  →  one dilated Conv(x), which is what TensorFlow 1 meant by it
Outcome recover_dilation(Node to_space) {
  const Node conv = to_space.input(0).producer();
  if (!conv.is(canon::conv2d) && !conv.is(canon::depthwise_conv2d))
    return decline("its input is not a convolution", conv);
  if (!has_one_use(conv)) return decline("the convolution has another user", conv);
  kernels::Window window = canon::window_of(conv.attributes());
  if (window != kernels::Window()) return decline("the convolution is strided, dilated or padded", conv);
  const Node to_batch = conv.input(0).producer();
  if (!to_batch.is(canon::space_to_batch)) return decline("the convolution does not read a SpaceToBatch", to_batch);
  for (const Value parameter : {to_batch.input(1), to_batch.input(2), to_space.input(1), to_space.input(2)}) {
    if (!parameter.is_constant()) return decline("blocks or borders are not constant", parameter.producer());
  }
  const Ints block = to_batch.input(1).constant().ints();
  if (block.size() != 2 || block != to_space.input(1).constant().ints()) return decline("the blocks differ", to_batch);
  Ints pads = to_batch.input(2).constant().ints();
  std::ranges::transform(pads, to_space.input(2).constant().ints(), pads.begin(), std::minus<>());
  if (std::ranges::min(pads) < 0) return decline("it crops more than was padded");
  replace(to_space).with(create(conv.op(), {to_batch.input(0), conv.input(1)}, {{"dilations", block}, {"pads", pads}}));
  return applied();
}

}  // namespace

Pass resolve_batch_norm() {
  return {"ResolveBatchNormPass",
          {{"ResolveBatchNorm", canon::batch_norm, batch_norm_to_arithmetic,
            "Always. It computes in the parameters' element type."}}};
}

Pass recognize_layers() {
  return {
      "RecognizeLayersPass",
      {
          {"MatMulToFullyConnected", canon::matmul, matmul_to_fully_connected, "The right side is a constant matrix."},
          {"MaximumToRelu", canon::maximum, maximum_to_relu, "The bound is zero, and does not enlarge the result."},
          {"MinimumOfReluToRelu6", canon::minimum, minimum_of_relu_to_relu6, "The bound is 6."},
          {"ReluOfMinimumToRelu6", canon::relu, relu_of_minimum_to_relu6, "The bound is 6."},
          {"RecoverDilation", canon::batch_to_space, recover_dilation,
           "A plain convolution lies between two moves by the same blocks."},
      }};
}

}  // namespace passlens::passes
