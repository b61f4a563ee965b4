#include "core/passes/rules/tosa_builder_layers.h"

#include <numeric>

#include "core/kernels/elementwise.h"
#include "core/kernels/strides.h"

namespace passlens::passes::build {
namespace {

using kernels::Pair;
using kernels::Window;

/// TOSA wants the last window to end where the padded image does. What no window reaches is taken from the padding
/// first, and then from the image.
Value without_leftovers(Value x, Window& window) {
  const Pair image = kernels::image_size(x.type());
  window = window.spelled_out(image);
  Ints size = x.type().dims();
  for (const std::size_t axis : {0, 1}) {
    if (window.strides[axis] == 1) continue;
    if (image[axis] == unknown_dim) throw NotYetKnown();
    const Int spare =
        (image[axis] + window.before[axis] + window.after[axis] - window.reach(axis)) % window.strides[axis];
    size[axis + 1] -= std::max<Int>(spare - window.after[axis], 0);
    window.after[axis] = std::max<Int>(window.after[axis] - spare, 0);
  }
  return slice(x, Ints(4, 0), size);
}

Value zero_point(Value x, Int zero) { return single(x, static_cast<double>(zero), x.type().dtype); }

Value layer_op(const Op& op, const Layer& layer, Int outputs, Attributes attributes) {
  const DType dtype = layer.input.type().dtype;
  const DType sum = tosa::accumulator_of(dtype);
  attributes.set("acc_type", sum);
  const Value bias = layer.bias ? reshape(layer.bias, {outputs})
                                : constant(layer.input, Tensor::filled(is_float(dtype) ? dtype : sum, {outputs}, 0));
  return make(op,
              {layer.input, layer.weights, bias, zero_point(layer.input, layer.input_zero),
               zero_point(layer.weights, layer.weight_zero)},
              attributes);
}

Value sliding(const Op& op, Layer layer, Int outputs, Window window) {
  layer.input = without_leftovers(layer.input, window);
  return layer_op(op, layer, outputs, tosa::attributes_of(op, window));
}

/// With zeros between the taps along one axis.
Value dilated(Value filter, Int axis, Int dilation) {
  if (dilation == 1) return filter;
  Ints dims = static_dims(filter);
  const Int taps = dims[axis];
  const Value rows = reshape(filter, {kernels::extent(dims, 0, axis + 1), 1, kernels::extent(dims, axis + 1, 4)});
  dims[axis] *= dilation;
  return slice(reshape(pad(rows, {0, 0, 0, dilation - 1, 0, 0}), dims), axis, 0, ((taps - 1) * dilation) + 1);
}

Value with_last_two_swapped(Value x) {
  Ints order(x.type().rank());
  std::iota(order.begin(), order.end(), 0);
  std::swap(order.back(), order[order.size() - 2]);
  return transpose(x, order);
}

}  // namespace

// TOSA has no groups, so each is a convolution of its own.
Value convolution(const Layer& layer, Window window) {
  const Ints ohwi = static_dims(layer.weights);
  window.size = {ohwi[1], ohwi[2]};
  if (layer.input.type().dim(3) == unknown_dim) throw NotYetKnown();
  const Int groups = layer.input.type().dim(3) / ohwi[3];
  const Int outputs = ohwi[0] / groups;
  Values parts;
  for (Int group = 0; group < groups; ++group) {
    Layer part = layer;
    part.input = slice(layer.input, 3, group * ohwi[3], ohwi[3]);
    part.weights = slice(layer.weights, 0, group * outputs, outputs);
    if (layer.bias) part.bias = slice(layer.bias, 0, group * outputs, outputs);
    parts.push_back(sliding(tosa::conv2d, part, outputs, window));
  }
  return layer.finish(concat(parts, 3));
}

Value depthwise_convolution(const Layer& layer, Window window) {
  const Ints dims = static_dims(layer.weights);
  const Int channels = layer.input.type().dim(3);
  if (channels == unknown_dim) throw NotYetKnown();
  window.size = {dims[1], dims[2]};
  Layer split = layer;
  split.weights = reshape(layer.weights, {dims[1], dims[2], channels, dims[3] / channels});
  return layer.finish(sliding(tosa::depthwise_conv2d, split, dims[3], window));
}

Value transposed_convolution(const Layer& layer, Window window, const Type& result) {
  const Ints ohwi = static_dims(layer.weights);
  const Pair from = kernels::image_size(layer.input.type());
  const Pair to = kernels::image_size(result);
  if (std::ranges::count(from, unknown_dim) + std::ranges::count(to, unknown_dim) > 0) throw NotYetKnown();
  window.size = {ohwi[1], ohwi[2]};
  window = window.spelled_out(to);
  Ints pads;
  for (const std::size_t axis : {0, 1}) {
    const Int reached = ((from[axis] - 1) * window.strides[axis]) + window.reach(axis);
    pads.insert(pads.end(), {-window.before[axis], to[axis] - reached + window.before[axis]});
  }
  Layer dense = layer;
  dense.weights = dilated(dilated(layer.weights, 1, window.dilations[0]), 2, window.dilations[1]);
  const Ints strides{window.strides[0], window.strides[1]};
  return layer.finish(layer_op(tosa::transpose_conv2d, dense, ohwi[0], {{"out_pad", pads}, {"stride", strides}}));
}

// Each row is an image of one pixel.
Value fully_connected(const Layer& layer) {
  const Ints matrix = static_dims(layer.weights);
  Ints dims = layer.input.type().dims();
  Layer pixels = layer;
  pixels.input = reshape(layer.input, {kernels::extent(dims, 0, std::ssize(dims) - 1), 1, 1, matrix[1]});
  pixels.weights = reshape(layer.weights, {matrix[0], 1, 1, matrix[1]});
  dims.back() = matrix[0];
  return reshape(layer.finish(layer_op(tosa::conv2d, pixels, matrix[0], {})), dims);
}

// TOSA has one axis for the batch, and does not broadcast it.
Value matmul(const Layer& layer, bool transpose_a, bool transpose_b) {
  Value a = transpose_a ? with_last_two_swapped(layer.input) : layer.input;
  Value b = transpose_b ? with_last_two_swapped(layer.weights) : layer.weights;
  const auto batch_of = [](Value x) { return Ints(x.type().dims().begin(), x.type().dims().end() - 2); };
  Ints dims = kernels::broadcast_shape(batch_of(a), batch_of(b)).value_or(Ints());
  const Int count = element_count(dims);
  const Int rows = a.type().dim(-2);
  const Int columns = b.type().dim(-1);
  const auto stacked = [&](Value x) {
    Ints all = dims;
    all.insert(all.end(), {x.type().dim(-2), x.type().dim(-1)});
    return reshape(broadcast(x, all), {count, x.type().dim(-2), x.type().dim(-1)});
  };
  const bool shares_b = element_count(batch_of(b)) == 1;
  a = shares_b ? reshape(a, {1, kernels::times(count, rows), a.type().dim(-1)}) : stacked(a);
  b = shares_b ? reshape(b, {1, b.type().dim(-2), columns}) : stacked(b);
  dims.insert(dims.end(), {rows, columns});
  const Value sums = make(tosa::matmul, {a, b, zero_point(a, layer.input_zero), zero_point(b, layer.weight_zero)},
                          {{tosa::out_type, tosa::accumulator_of(a.type().dtype)}});
  return reshape(layer.finish(sums), dims);
}

Value pool(const Op& op, Value x, Window window) {
  const Value image = without_leftovers(x, window);
  Attributes attributes = tosa::attributes_of(op, window);
  if (op.name == tosa::max_pool2d.name) return make(op, {image}, attributes);
  attributes.set("acc_type", is_float(x.type().dtype) ? DType::f32 : DType::i32);
  return make(op, {image, zero_like(x), zero_like(x)}, attributes);
}

Int reduced_count(const Type& type, const Ints& axes) {
  Ints dims(type.rank(), 1);
  for (const Int axis : axes) dims[normalize_axis(axis, type.rank())] = type.dim(axis);
  if (element_count(dims) == unknown_dim) throw NotYetKnown();
  return element_count(dims);
}

Value reduce(const Op& op, Value x, const Ints& axes) {
  for (const Int axis : axes) {
    if (x.type().dim(axis) != 1) x = make(op, {x}, {{"axis", normalize_axis(axis, x.type().rank())}});
  }
  return x;
}

}  // namespace passlens::passes::build
