// TensorFlow Lite's kernels take less than its schema allows. These rules keep to what they do take.

#include <limits>

#include "core/dialects/tfl.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

bool is_parameter(const Op& op, std::size_t slot, std::size_t count) {
  static constexpr auto names =
      std::to_array<std::string_view>({"axes", "axis", "begin", "block_shape", "crops", "depth", "end", "multiples",
                                       "output_shape", "paddings", "perm", "shape", "size", "sizes", "strides"});
  return std::ranges::count(names, op.operands.name(slot, count)) > 0;
}

Outcome narrow_parameters(Node node) {
  using Limits = std::numeric_limits<std::int32_t>;
  bool found = false;
  for (std::size_t slot = 0; slot < node.input_count(); ++slot) {
    const Value operand = node.input(slot);
    if (!operand || operand.type().dtype != DType::i64 || !is_parameter(node.op(), slot, node.input_count())) continue;
    found = true;
    if (!operand.is_constant()) {
      node.set_input(slot, create(tfl::cast, {operand}, {{"in_data_type", "INT64"}, {"out_data_type", "INT32"}}));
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
  resize.set_input(0, create(tfl::cast, {resize.input(0)}, {{"in_data_type", tfl::type_name(type.dtype)}}));
  return applied();
}

Roots ops_with_parameters() {
  Roots roots;
  for (const Op& op : all_ops()) {
    constexpr std::size_t most_operands = 4;
    const auto has_parameter = [&](std::size_t slot) { return is_parameter(op, slot, most_operands); };
    if (op.dialect() == "tfl" && (has_parameter(0) || has_parameter(1))) roots.ops.push_back(&op);
  }
  return roots;
}

}  // namespace

Pass legalize_for_tflite() {
  return {
      "LegalizePass",
      {
          {"NarrowParameters", ops_with_parameters(), narrow_parameters, "Shapes, axes and bounds fit in 32 bits."},
          {"ReverseAxisByAxis", tfl::reverse_v2, reverse_axis_by_axis, "The axes are constant."},
          {"IntegerReluToBounds", {tfl::relu, tfl::relu6}, integer_relu_to_bounds, "The integers are not quantised."},
          {"ResizeAsFloat", OpName{"tfl.RESIZE_BILINEAR"}, resize_as_float, "Always: it interpolates in floats."},
      },
      Pass::Switch::never};
}

}  // namespace passlens::passes
