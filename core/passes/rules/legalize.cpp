// TensorFlow Lite's kernels take less than its schema allows. These rules keep to what they do take.

#include <limits>
#include <numeric>

#include "core/dialects/tfl.h"
#include "core/dialects/tfl_limits.h"
#include "core/kernels/elementwise.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"
#include "core/passes/rules/quantized.h"

namespace passlens::passes {
namespace {

bool is_parameter(const Op& op, std::size_t slot, std::size_t count) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"axes", "axis", "begin", "block_shape", "crops", "depth", "end", "k", "multiples", "output_shape", "paddings",
       "perm", "shape", "size", "sizes", "strides"});
  return std::ranges::count(names, op.operands.name(slot, count)) > 0;
}

Operand converted(Value x, DType dtype) {
  if (x.is_constant()) return kernels::cast(x.constant(), dtype);
  return create(tfl::cast, {x},
                {{"in_data_type", tfl::type_name(x.type().dtype)}, {"out_data_type", tfl::type_name(dtype)}});
}

Outcome narrow_parameters(Node node) {
  using Limits = std::numeric_limits<std::int32_t>;
  bool found = false;
  for (std::size_t slot = 0; slot < node.input_count(); ++slot) {
    const Value operand = node.input(slot);
    if (!operand || operand.type().dtype != DType::i64 || !is_parameter(node.op(), slot, node.input_count())) continue;
    found = true;
    if (!operand.is_constant()) {
      node.set_input(slot, converted(operand, DType::i32));
      continue;
    }
    // Only the end of a slice can be out of range, and it then means "as far as the axis goes".
    Ints values = operand.constant().ints();
    for (Int& value : values) value = std::clamp<Int>(value, -Limits::max(), Limits::max());
    node.set_input(slot, Tensor::indices(values).reshaped(operand.type().dims()));
  }
  return found ? applied() : decline("it has no 64-bit parameter");
}

Outcome reverse_axis_by_axis(Node reverse) {
  const Value axes = reverse.input(1);
  if (!axes.is_constant() || axes.constant().size() == 1) return decline("it does not name several constant axes");
  Value x = reverse.input(0);
  for (const Int axis : axes.constant().ints()) x = create(tfl::reverse_v2, {x, Tensor::indices({axis})}).output();
  replace(reverse).with(x);
  return applied();
}

Outcome integer_relu_to_bounds(Node relu) {
  const DType dtype = relu.type().dtype;
  if (!is_integer(dtype) || relu.type().quantization) return decline("it does not act on plain integers");
  const Node positive = create(tfl::maximum, {relu.input(0), Tensor::scalar(0, dtype)});
  replace(relu).with(relu.is(tfl::relu) ? positive : create(tfl::minimum, {positive, Tensor::scalar(6, dtype)}));
  return applied();
}

Outcome resize_as_float(Node resize) {
  const Type& type = resize.input(0).type();
  if (type.dtype == DType::f32 || type.quantization) return decline("its input is a float, or stands for one");
  resize.set_input(0, converted(resize.input(0), DType::f32));
  return applied();
}

// Op(x)  →  Cast(Op(Cast(x))), through a type that holds every value of x
Outcome compute_in_wider_type(Node node) {
  const tfl::Limits& limits = tfl::limits_of(node.op());
  const Type data = node.input(tfl::data_slot(node.op())).type();
  if (data.quantization || limits.takes(data.dtype)) return decline("TFLite runs it on this type");
  const DType wide = is_float(data.dtype) ? DType::f32 : size_of(data.dtype) <= 2 ? DType::i32 : DType::i64;
  if (size_of(wide) <= size_of(data.dtype) || !limits.takes(wide)) return decline("TFLite runs it on no wider type");

  Operands operands = node.inputs();
  for (std::size_t slot = 0; slot < operands.size(); ++slot) {
    const Value operand = node.input(slot);
    const bool is_data =
        operand && operand.type().dtype == data.dtype && node.op().operands.name(slot, operands.size()) != "condition";
    if (is_data) operands[slot] = converted(operand, wide);
  }
  const Node widened = create(node.graph(), node.op(), operands, node.attributes(), Here::current());
  Operands results;
  for (std::size_t i = 0; i < node.output_count(); ++i) {
    const DType wanted = node.output(i).type().dtype;
    results.push_back(widened.output(i).type().dtype == wanted ? widened.output(i)
                                                               : converted(widened.output(i), wanted));
  }
  replace(node).with_each(results);
  return applied();
}

Outcome widen_indices(Node node) {
  const std::size_t slot = node.op().operands.name(0, node.input_count()) == "indices" ? 0 : 1;
  if (size_of(node.input(slot).type().dtype) >= 4) return decline("its indices have 32 bits or more");
  node.set_input(slot, converted(node.input(slot), DType::i32));
  return applied();
}

Outcome remove_op_without_axes(Node node) {
  if (element_count(node.input(1).type().dims()) != 0) return decline("it acts on some axis");
  if (!is_quantized_alike(node.type(), node.input(0).type())) return decline("it rounds to another scale");
  replace(node).with(node.input(0));
  return applied();
}

Outcome integer_square_to_mul(Node square) {
  if (!is_integer(square.type().dtype) || square.type().quantization)
    return decline("it does not act on plain integers");
  replace(square).with(create(tfl::mul, {square.input(0), square.input(0)}));
  return applied();
}

Outcome split_squared_difference(Node node) {
  const tfl::Limits& limits = tfl::limits_of(node.op());
  if (node.type().quantization ||
      (node.type().rank() <= limits.highest_broadcast_rank && node.type().dtype != DType::i64))
    return decline("TFLite runs it as it is");
  const Node difference = node.as(tfl::sub);
  replace(node).with(create(tfl::mul, {difference, difference}));
  return applied();
}

/// Where a batch shares one right matrix, TFLite stacks the rows of the left ones, even if they are to be transposed.
Outcome transpose_left_matrices(Node matmul) {
  if (!matmul.get("adj_x").flag()) return decline("its left side is not transposed");
  const Int rank = matmul.input(0).type().rank();
  const Type right = matmul.input(1).type();
  if (rank == 2 || right.rank() == 2 || right.dim(-3) > 1) return decline("TFLite will not stack its rows");
  Ints order(rank);
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[rank - 2], order[rank - 1]);
  const Node left = create(OpName{"tfl.TRANSPOSE"}, {matmul.input(0), Tensor::indices(order)});
  Attributes attributes = matmul.attributes();
  attributes.set("adj_x", false);
  replace(matmul).with(create(matmul.op(), {left, matmul.input(1)}, attributes));
  return applied();
}

template <class Wanted>
Roots tfl_ops(const Wanted& is_wanted) {
  Roots roots;
  for (const Op& op : all_ops()) {
    if (op.dialect() == "tfl" && op.name != tfl::variable.name && is_wanted(op)) roots.ops.push_back(&op);
  }
  return roots;
}

bool has_parameters(const Op& op) {
  constexpr std::size_t most_operands = 4;
  return is_parameter(op, 0, most_operands) || is_parameter(op, 1, most_operands);
}

bool acts_axis_by_axis(const Op& op) {
  const std::string second = op.operands.name(1, 2);
  return second == "axes" || second == "perm" || second == "multiples" || second == "begin" || second == "paddings";
}

}  // namespace

Pass legalize_for_tflite() {
  Pass pass{
      "LegalizePass",
      {
          {"NarrowParameters", tfl_ops(has_parameters), narrow_parameters, "Shapes, axes and bounds fit in 32 bits."},
          {"WidenIndices", {OpName{"tfl.GATHER"}, OpName{"tfl.ONE_HOT"}}, widen_indices, "Always."},
          {"RemoveOpWithoutAxes", tfl_ops(acts_axis_by_axis), remove_op_without_axes, "Its list of axes is empty."},
          {"TransposeLeftMatrices", OpName{"tfl.BATCH_MATMUL"}, transpose_left_matrices, "Always."},
          {"IntegerSquareToMul", tfl::square, integer_square_to_mul, "The integers are not quantised."},
          {"SplitSquaredDifference", tfl::squared_difference, split_squared_difference, "Always."},
          {"ReverseAxisByAxis", tfl::reverse_v2, reverse_axis_by_axis, "The axes are constant."},
          {"IntegerReluToBounds", {tfl::relu, tfl::relu6}, integer_relu_to_bounds, "The integers are not quantised."},
          {"ResizeAsFloat", OpName{"tfl.RESIZE_BILINEAR"}, resize_as_float, "Always: it interpolates in floats."},
          {"ComputeInWiderType", tfl_ops([](const Op& op) { return op.name != tfl::cast.name; }), compute_in_wider_type,
           "The wider type holds every value, and the result is narrowed again."},
      },
      Pass::Switch::never};
  std::ranges::move(plain_slices(), std::back_inserter(pass.rules));
  return pass;
}

}  // namespace passlens::passes
