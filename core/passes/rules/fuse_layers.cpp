// A TFLite layer has a bias, an activation and SAME padding of its own. These rules move its neighbours into them.

#include <cmath>

#include "core/dialects/tfl.h"
#include "core/kernels/elementwise.h"
#include "core/kernels/quantization.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"
#include "core/passes/rules/quantized.h"

namespace passlens::passes {
namespace {

/// What `layer` computes is about to change, which is sound only if nothing else can see it.
Objection cannot_take_over(Node layer) {
  if (!layer.data().problem.empty()) return decline("the layer cannot be evaluated", layer);
  if (!has_one_use(layer)) return decline("the layer has another user", layer);
  if (layer.get(tfl::activation) != "NONE") return decline("the layer has an activation already", layer);
  if (layer.type().dtype != DType::f32 && !layer.type().quantization)
    return decline("the layer does not compute in float32", layer);
  return std::nullopt;
}

// Layer(x, w, b) ± c  →  Layer(x, w, b ± c)
Outcome fuse_into_bias(Node shift, const Op& kind) {
  const bool is_add = shift.is(tfl::add);
  const WithConstant operands = is_add ? constant_either_side(shift) : constant_second(shift);
  if (!operands) return decline(is_add ? "neither operand is a constant" : "it does not subtract a constant");
  const Node layer = operands.other.producer();
  if (!layer.is(kind)) return decline("its input is not that kind of layer", layer);
  if (const Objection objection = cannot_take_over(layer)) return *objection;
  if (layer.type().quantization) return decline("the layer's result is rounded before the constant is added", layer);
  const Tensor amount = per_channel(operands.constant.constant(), layer.type());
  if (!amount)
    return decline("the constant varies along another axis, or enlarges the result", operands.constant.producer());
  const std::size_t bias_slot = layer.is(tfl::transpose_conv) ? 3 : 2;
  const Value bias = layer.input(bias_slot);
  if (bias && !bias.is_constant()) return decline("the bias is not a constant", bias.producer());

  const Term old_bias = bias ? bias.constant() : Tensor::scalar(0);
  const Node fused = layer.clone();
  fused.set_input(bias_slot, is_add ? old_bias + amount : old_bias - amount);
  fused.set(tfl::activation, shift.get(tfl::activation));
  replace(shift).with(fused);
  return applied();
}

/// Other ops have the attribute too. But TFLite refuses a concatenation that uses it, and an LSTM means its cell's.
bool has_room_for_activation(const Op& op) {
  constexpr std::array ops{tfl::conv_2d,
                           tfl::depthwise_conv_2d,
                           tfl::transpose_conv,
                           tfl::fully_connected,
                           tfl::max_pool_2d,
                           tfl::average_pool_2d,
                           tfl::add,
                           tfl::sub,
                           tfl::mul,
                           tfl::div,
                           tfl::instance_norm};
  return std::ranges::count(ops, op.name, &OpName::name) > 0;
}

// Relu(Layer(x))  →  Layer(x) with the activation RELU
Outcome fuse_into_activation(Node relu) {
  const Node layer = relu.input(0).producer();
  if (!has_room_for_activation(layer.op())) return decline("its input has no room for an activation", layer);
  if (const Objection objection = cannot_take_over(layer)) return *objection;
  if (!is_quantized_alike(layer.type(), relu.type()))
    return decline("it rounds to another scale, which fusing would not do", layer);
  const Node fused = layer.clone();
  fused.set(tfl::activation, relu.is(tfl::relu) ? "RELU" : "RELU6");
  replace(relu).with(fused);
  return applied();
}

/// The element of this type that stands for zero, or for minus infinity.
double stored(double real, const Type& type) {
  if (!type.quantization) return real;
  return static_cast<double>(real == 0 ? type.quantization->zero_points.at(0) : kernels::bounds_of(type.dtype).low);
}

// Layer(Pad(x), VALID)  →  Layer(x, SAME)
Outcome fuse_into_padding(Node layer) {
  const Node pad = layer.input(0).producer();
  if (!pad.is(tfl::pad) && !pad.is(tfl::padv2)) return decline("its input is not padded", pad);
  if (layer.get("padding") != "VALID") return decline("it pads by itself too");
  if (!pad.input(1).is_constant()) return decline("the amounts are not constant", pad);
  // SAME padding counts as zeros in a sum, and never wins a maximum.
  const bool is_pool = layer.is(tfl::max_pool_2d);
  const bool is_neutral =
      pad.is(tfl::pad) ? !is_pool : pad.input(2).is_all(stored(is_pool ? -HUGE_VAL : 0, pad.type()));
  if (!is_neutral) return decline("the border's value would show in the result", pad);

  const Ints amounts = pad.input(1).constant().ints();
  if (amounts[0] + amounts[1] + amounts[6] + amounts[7] > 0)
    return decline("the batch or the channels are padded", pad);
  kernels::Window window = tfl::window_of(layer.attributes());
  if (!is_pool) window.size = {layer.input(1).type().dim(1), layer.input(1).type().dim(2)};
  if (std::ranges::count(window.size, unknown_dim) > 0) return decline("the shape of its filter is not known");
  window.before = {amounts[2], amounts[4]};
  window.after = {amounts[3], amounts[5]};
  if (!window.is_same_on(kernels::image_size(pad.input(0).type()))) return decline("SAME would pad differently", pad);

  if (window.skips_pixels()) return decline("XNNPACK gets SAME wrong if a stride exceeds the filter");

  const Node fused = layer.clone();
  fused.set_input(0, pad.input(0));
  fused.set("padding", "SAME");
  replace(layer).with(fused);
  return applied();
}

Pass bias_fusion(std::string_view layer_name, OpName kind) {
  constexpr std::string_view legal_when =
      "The constant is a scalar or follows the channels, and the layer has one user and no activation.";
  const auto fuse = [kind](Node shift) { return fuse_into_bias(shift, kind); };
  return {intern(fmt::format("Fuse{}AddSubPass", layer_name)),
          {{intern(fmt::format("Fuse{}Add", layer_name)), tfl::add, fuse, legal_when},
           {intern(fmt::format("Fuse{}Sub", layer_name)), tfl::sub, fuse, legal_when}}};
}

}  // namespace

Pass fuse_conv2d_add_sub() { return bias_fusion("Conv2D", tfl::conv_2d); }
Pass fuse_depthwise_conv2d_add_sub() { return bias_fusion("DepthwiseConv2D", tfl::depthwise_conv_2d); }
Pass fuse_transpose_conv_add_sub() { return bias_fusion("TransposeConv", tfl::transpose_conv); }
Pass fuse_fully_connected_add_sub() { return bias_fusion("FullyConnected", tfl::fully_connected); }

Pass fuse_relu() {
  return {"FuseReluPass",
          {{"FuseRelu",
            {tfl::relu, tfl::relu6},
            fuse_into_activation,
            "Its input has one user and no activation yet, and is not quantised differently."}}};
}

Pass fuse_pad() {
  return {"FusePadPass",
          {{"FusePad",
            {tfl::conv_2d, tfl::depthwise_conv_2d, tfl::max_pool_2d},
            fuse_into_padding,
            "The Pad adds just what SAME would, in a value that the layer cannot notice."}}};
}

}  // namespace passlens::passes
