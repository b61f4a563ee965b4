// A layer is linear, so a scale or a shift beside it can move into its weights, and then costs nothing.

#include <cmath>

#include "core/dialects/canon.h"
#include "core/kernels/elementwise.h"
#include "core/kernels/reduction.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

/// `x × amount` or `x + amount`, on floats, however the graph spells it.
struct Affine {
  Value x;
  Tensor amount;

  explicit operator bool() const { return static_cast<bool>(x); }
};

/// Moving a large shift changes which digits of `x` are rounded away, and a huge factor may overflow elsewhere.
constexpr double largest_shift = 256;
constexpr double largest_scale = 1e9;

Affine as_affine(Node node, const Op& op, const Op& inverse_op, Term (*invert)(const Term&), double largest) {
  if (!node.is(op) && !node.is(inverse_op)) return {};
  const WithConstant operands = node.is(op) ? constant_either_side(node) : constant_second(node);
  if (!operands || node.type().dtype != DType::f32) return {};
  const Tensor amount = node.is(op) ? operands.constant.constant() : invert(operands.constant.constant()).value();
  return largest_magnitude(amount) <= largest ? Affine{operands.other, amount} : Affine{};
}

Affine as_scale(Node node) {
  return as_affine(
      node, canon::mul, canon::div, [](const Term& c) { return kernels::scalar(1, c) / c; }, largest_scale);
}

Affine as_shift(Node node) {
  return as_affine(node, canon::add, canon::sub, [](const Term& c) { return -c; }, largest_shift);
}

/// Every layer has its weights as its second operand.
bool is_layer(Node node) {
  const bool is_linear = node.is(canon::conv2d) || node.is(canon::depthwise_conv2d) ||
                         node.is(canon::transpose_conv2d) || node.is(canon::fully_connected);
  return is_linear && node.input(1).is_constant();
}

/// Whether combining two constants makes nothing larger than they are.
bool combine_compactly(const Tensor& a, const Tensor& b) {
  return fits_within(a, b.type()) || fits_within(b, a.type());
}

// Layer(x, w) × s  →  Layer(x, w × s)
Outcome fold_scale_into_producer(Node node) {
  const Affine scale = as_scale(node);
  if (!scale) return decline("it does not scale floats by a moderate constant");
  const Node layer = scale.x.producer();
  if (!is_layer(layer)) return decline("its input is not a layer with constant weights", layer);
  if (!has_one_use(layer)) return decline("the layer has another user", layer);
  const Tensor factors = per_channel(scale.amount, layer.type());
  if (!factors) return decline("the constant does not follow the channels");
  const Tensor& weights = layer.input(1).constant();
  Ints along_outputs(weights.rank(), 1);
  along_outputs[layer.is(canon::depthwise_conv2d) ? 3 : 0] = factors.size();
  const Node folded = layer.clone();
  folded.set_input(1, weights * factors.reshaped(along_outputs));
  replace(node).with(folded);
  return applied();
}

// (x × a) × b  →  x × (a × b), and the same for shifts
Outcome merge_with_previous(Node node, Affine (*match)(Node), const Op& op) {
  const Affine second = match(node);
  if (!second) return decline("its operand is not a moderate float constant");
  const Node previous = second.x.producer();
  const Affine first = match(previous);
  if (!first) return decline("its input is not of the same kind", previous);
  if (!has_one_use(previous)) return decline("its input has another user", previous);
  if (!combine_compactly(first.amount, second.amount)) return decline("the constants vary along different axes");
  const Term amount = op.name == canon::mul.name ? first.amount * second.amount : first.amount + second.amount;
  replace(node).with(create(op, {first.x, amount}));
  return applied();
}

// (x + b) × s  →  x × s + b × s, which brings the scale next to what can absorb it
Outcome hoist_scale_above_shift(Node node) {
  const Affine scale = as_scale(node);
  if (!scale) return decline("it does not scale floats by a moderate constant");
  const Node previous = scale.x.producer();
  const Affine shift = as_shift(previous);
  if (!shift) return decline("its input is not a shift", previous);
  if (!has_one_use(previous)) return decline("the shift has another user", previous);
  const Node source = shift.x.producer();
  const bool can_absorb = is_layer(source) ? static_cast<bool>(per_channel(scale.amount, source.type()))
                                           : static_cast<bool>(as_scale(source));
  if (!can_absorb || !has_one_use(source)) return decline("nothing above the shift could absorb the scale", source);
  if (!combine_compactly(shift.amount, scale.amount)) return decline("the constants vary along different axes");
  replace(node).with(create(canon::add, {create(canon::mul, {shift.x, scale.amount}), shift.amount * scale.amount}));
  return applied();
}

/// Zeros stay zeros under a scale, so a scale can pass through such a border.
bool pads_pixels_with_zeros(Node pad) {
  if (!pad.is(canon::pad) || !pad.input(1).is_constant() || (pad.input(2) && !pad.input(2).is_all(0))) return false;
  const Ints amounts = pad.input(1).constant().ints();
  return amounts.size() >= 2 && amounts.back() == 0 && amounts[amounts.size() - 2] == 0;
}

/// Collects the layers that read `value`, and objects if anything else does.
Objection find_consuming_layers(Value value, bool through_pads, std::vector<Node>& layers) {
  for (const Node user : value.users()) {
    if (through_pads && pads_pixels_with_zeros(user)) {
      if (const Objection objection = find_consuming_layers(user.output(), true, layers)) return objection;
      continue;
    }
    if (!is_layer(user) || user.is(canon::transpose_conv2d))
      return decline("a user is not a layer with constant weights", user);
    if (user.is(canon::conv2d) && user.input(1).type().dim(3) != value.type().dim(-1))
      return decline("a convolution has groups", user);
    layers.push_back(user);
  }
  return std::nullopt;
}

/// The layer's weights, each times the entry of `vector` for the input channel that it reads.
Term weights_times_input(Node layer, const Tensor& vector) {
  const Tensor& weights = layer.input(1).constant();
  const Int copies = weights.dims().back() / vector.size();  // A depthwise layer's multiplier.
  const Term repeated = kernels::broadcast_to(vector.reshaped({vector.size(), 1}), {vector.size(), copies});
  return weights * kernels::with_dims(repeated, {weights.dims().back()});
}

// Layer(x × s, w)  →  Layer(x, w × s), for every user at once
Outcome fold_scale_into_consumers(Node node) {
  const Affine scale = as_scale(node);
  if (!scale) return decline("it does not scale floats by a moderate constant");
  std::vector<Node> layers;
  if (const Objection objection = find_consuming_layers(node.output(), true, layers)) return *objection;
  const Tensor factors = per_channel(scale.amount, scale.x.type());
  if (!factors || factors.size() == 0) return decline("the constant does not follow the channels");
  if (scale.amount.size() == 1 && scale.x.producer().is(canon::mul)) {
    return decline("it may be the last factor of a GELU or a hard swish", scale.x.producer());
  }
  for (const Node layer : layers) layer.set_input(1, weights_times_input(layer, factors));
  replace(node).with(scale.x);
  return applied();
}

// Layer(x + b, w)  →  Layer(x, w) + w · b, for every user at once
Outcome fold_shift_into_consumers(Node node) {
  const Affine shift = as_shift(node);
  if (!shift) return decline("it does not shift floats by a moderate constant");
  std::vector<Node> layers;
  if (const Objection objection = find_consuming_layers(node.output(), false, layers)) return *objection;
  const Node source = shift.x.producer();
  if (is_layer(source) && has_one_use(source)) return decline("the layer before it will take it as a bias", source);
  const Tensor offsets = per_channel(shift.amount, shift.x.type());
  if (!offsets || offsets.size() == 0) return decline("the constant does not follow the channels");
  for (const Node layer : layers) {
    const bool is_matrix = layer.is(canon::fully_connected);
    if (!is_matrix && canon::window_of(layer.attributes()).is_padded())
      return decline("padding would miss the shift", layer);
    const Ints axes = is_matrix ? Ints{1} : layer.is(canon::conv2d) ? Ints{1, 2, 3} : Ints{0, 1, 2};
    const Term bias = kernels::reduce(kernels::Reduction::sum, weights_times_input(layer, offsets), axes, false);
    const Node unshifted = layer.clone();
    unshifted.set_input(0, shift.x);
    replace(layer).with(create(canon::add, {unshifted, bias}));
  }
  return applied();
}

}  // namespace

Pass fold_into_producer() {
  const Roots scales{canon::mul, canon::div};
  return {"FoldIntoProducerPass",
          {
              {"FoldScaleIntoProducer", scales, fold_scale_into_producer,
               "The scale is per channel, and is the only user of a layer with constant weights."},
              {"HoistScaleAboveShift", scales, hoist_scale_above_shift,
               "A layer or another scale comes just before the shift."},
              {"MergeScales", scales, [](Node node) { return merge_with_previous(node, as_scale, canon::mul); },
               "The first scale has no other user."},
              {"MergeShifts",
               {canon::add, canon::sub},
               [](Node node) { return merge_with_previous(node, as_shift, canon::add); },
               "The first shift has no other user."},
          }};
}

Pass fold_into_consumers() {
  return {"FoldIntoConsumersPass",
          {
              {"FoldScaleIntoConsumers",
               {canon::mul, canon::div},
               fold_scale_into_consumers,
               "The scale is per channel, and only layers read it, directly or through a border of zeros."},
              {"FoldShiftIntoConsumers",
               {canon::add, canon::sub},
               fold_shift_into_consumers,
               "The shift is per channel, and only layers without padding read it."},
          }};
}

}  // namespace passlens::passes
