// From canon's layers and reductions to TOSA's.

#include "core/dialects/canon.h"
#include "core/kernels/strides.h"
#include "core/passes/rules/tosa_builder_layers.h"

namespace passlens::passes::build {
namespace {

kernels::Window window_of(Node node) { return canon::window_of(node.attributes()); }

/// A layer on plain integers would give its sums in a wider type.
Rule layer(std::string_view op, Value (*formula)(Node), Source where = Here::current()) {
  const auto narrow = [formula](Node node) { return cast(formula(node), node.type().dtype); };
  return conversion(op, narrow, "The sizes of the filter and of the image are known.", where);
}

Rule reduction(std::string_view from, std::string_view to, Source where = Here::current()) {
  const auto axis_by_axis = [&target = op_named(to)](Node node) {
    const Value reduced = reduce(target, precise(node.input(0)), constant_operand(node, 1).ints());
    return reshape(cast(reduced, node.type().dtype), node.type().dims());
  };
  return conversion(from, axis_by_axis, "Its axes are constant.", where);
}

Value mean(Node node) {
  const DType dtype = node.type().dtype;
  const Value x = is_float(dtype) ? precise(node.input(0)) : cast(node.input(0), DType::i32);
  const Ints axes = constant_operand(node, 1).ints();
  const Value sum = reduce(tosa::reduce_sum, x, axes);
  const auto count = static_cast<double>(reduced_count(x.type(), axes));
  return reshape(cast(is_float(dtype) ? sum * (1 / count) : each(tosa::intdiv, {sum, count}), dtype),
                 node.type().dims());
}

Value first_extreme(Node node, bool is_smallest) {
  Value x = node.input(0);
  const Int axis = normalize_axis(constant_operand(node, 1).ints().at(0), x.type().rank());
  if (is_smallest) x = is_float(x.type().dtype) ? -x : each(tosa::bitwise_not, {x});
  // ARGMAX takes no int32, but can find the first place that holds the largest.
  if (!is_float(x.type().dtype) && !tosa::takes(tosa::argmax, x.type().dtype))
    x = cast(equal(x, reduce(tosa::reduce_max, x, {axis})), DType::i8);
  return cast(make(tosa::argmax, {x}, {{"axis", axis}, {"nan_mode", "IGNORE"}}), node.type().dtype);
}

Value shifted(Value logits) { return logits - reduce(tosa::reduce_max, logits, {-1}); }

Value softmax(Node node) {
  const Value weights = each(tosa::exp, {shifted(precise(node.input(0)))});
  return cast(weights / reduce(tosa::reduce_sum, weights, {-1}), node.type().dtype);
}

Value log_softmax(Node node) {
  const Value logits = shifted(precise(node.input(0)));
  return cast(logits - each(tosa::log, {reduce(tosa::reduce_sum, each(tosa::exp, {logits}), {-1})}), node.type().dtype);
}

// The channels of each pixel become a column, along which a convolution sums the squares.
Value local_response_norm(Node node) {
  const Value x = precise(node.input(0));
  const Ints dims = x.type().dims();
  if (dims[3] == unknown_dim) throw NotYetKnown();
  const Int radius = std::min(node.get("radius").integer(), dims[3] - 1);
  const auto filled = [&](const Ints& shape, std::string_view name, double sign = 1) {
    return constant(x, Tensor::filled(x.type().dtype, shape, sign * node.get(name).real()));
  };
  const Layer squares{reshape(x * x, {kernels::extent(dims, 0, 3), dims[3], 1, 1}),
                      filled({1, (2 * radius) + 1, 1, 1}, "alpha"), filled({1}, "bias")};
  const Value sums = reshape(convolution(squares, {.before = {radius, 0}, .after = {radius, 0}}), dims);
  return cast(x * power(sums, filled({}, "beta", -1)), node.type().dtype);
}

}  // namespace

std::vector<Rule> layer_lowerings() {
  constexpr std::string_view size_known = "The size of the image is known, or the strides are 1.";
  constexpr std::string_view axes_constant = "Its axes are constant.";
  return {
      layer("canon.Conv2D", [](Node node) { return convolution({node.input(0), node.input(1)}, window_of(node)); }),
      layer("canon.DepthwiseConv2D",
            [](Node node) { return depthwise_convolution({node.input(0), node.input(1)}, window_of(node)); }),
      layer("canon.TransposeConv2D",
            [](Node node) {
              return transposed_convolution({node.input(2), node.input(1)}, window_of(node), node.type());
            }),
      layer("canon.FullyConnected", [](Node node) { return fully_connected({node.input(0), node.input(1)}); }),
      layer("canon.MatMul",
            [](Node node) {
              return matmul({node.input(0), node.input(1)}, node.get("transpose_a").flag(),
                            node.get("transpose_b").flag());
            }),
      conversion(
          "canon.MaxPool2D", [](Node node) { return pool(tosa::max_pool2d, node.input(0), window_of(node)); },
          size_known),
      conversion(
          "canon.AvgPool2D", [](Node node) { return pool(tosa::avg_pool2d, node.input(0), window_of(node)); },
          size_known),
      conversion("canon.LocalResponseNorm", local_response_norm, "The number of channels is known."),
      conversion("canon.Softmax", softmax),
      conversion("canon.LogSoftmax", log_softmax),
      reduction("canon.Sum", "tosa.REDUCE_SUM"),
      reduction("canon.Prod", "tosa.REDUCE_PRODUCT"),
      reduction("canon.Max", "tosa.REDUCE_MAX"),
      reduction("canon.Min", "tosa.REDUCE_MIN"),
      reduction("canon.Any", "tosa.REDUCE_ANY"),
      reduction("canon.All", "tosa.REDUCE_ALL"),
      conversion("canon.Mean", mean, "Its axes are constant, and their sizes known."),
      conversion(
          "canon.ArgMax", [](Node node) { return first_extreme(node, false); }, axes_constant),
      conversion(
          "canon.ArgMin", [](Node node) { return first_extreme(node, true); }, axes_constant),
  };
}

}  // namespace passlens::passes::build
