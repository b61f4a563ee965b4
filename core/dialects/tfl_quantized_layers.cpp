// Quantised ops that add up many elements. A layer with float activations and quantised weights is called hybrid.

#include <cmath>
#include <numeric>

#include "core/dialects/common_rows.h"
#include "core/dialects/tfl.h"
#include "core/dialects/tfl_quantized.h"
#include "core/ir/snapshot.h"
#include "core/kernels/sampling.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::tfl {
namespace {

namespace k = kernels;
using enum DType;
using k::Multiplier;
using k::ZeroPoints;

/// The exact sums of a layer, given its input and its weights. It outlives the call, so it captures by value.
using Sums = std::function<Term(const Term&, const Term&, const k::Window&, ZeroPoints)>;

struct Layer {
  Sums sums;
  Int channel_axis = 0;  ///< Of the weights.
  bool is_convolution = true;
  bool slides = false;  ///< Whether each row of the result comes from a few rows of the input.
  k::Window window = {};

  std::size_t input = 0;
  std::size_t bias = 2;
};

const Quantization& weight_scales(const Call& c, Int channel_axis) {
  const Quantization& q = quantization_of(c, 1);
  if (q.scales.size() == 1) return q;
  require(q.axis == normalize_axis(channel_axis, c[1].rank()),
          "its weights have scales along axis {}, which is not that of its output channels", q.axis);
  require(std::ranges::count(q.zero_points, 0) == std::ssize(q.zero_points),
          "weights with a zero point for each channel are not implemented");
  return q;
}

Term as_floats(const std::vector<float>& scales) {
  return Tensor::of(f32, {std::ssize(scales)}, {scales.begin(), scales.end()});
}

/// Early converters wrote the signed weights of hybrid layers as uint8.
Term signed_weights(const Term& weights, const Quantization& q) {
  require(size_of(weights.dtype()) == 1, "it is not implemented for float32 and weights of {}", weights.dtype());
  require(weights.dtype() == u8 || q.zero_points[0] == 0, "hybrid weights with a zero point are not implemented");
  return k::cast(weights, i8);
}

Term with_bias_and_activation(const Call& c, const Term& sums, std::size_t bias) {
  const Term biased = rows::add_bias(sums, c[bias]);
  return c.attributes.find(activation) != nullptr ? activate(c, biased) : biased;
}

/// Each image has a scale of its own. Only a plain convolution with one scale for its weights does without a zero
/// point.
Term hybrid_convolution(const Call& c, const Layer& layer) {
  const Quantization& q = weight_scales(c, layer.channel_axis);
  const bool is_plain = c.node.op->name == conv_2d.name;
  const bool is_symmetric =
      is_plain && std::ranges::count(q.scales, q.scales[0]) == std::ssize(q.scales) && merge(c[0].dim(3), c[1].dim(3));
  const Term sums = k::at_once({c[layer.input], c[1]}, [=](const Terms& t) {
    const auto [steps, scales] = k::quantize_dynamically(t[0], 1, !is_symmetric);
    const Term raw = k::cast(layer.sums(steps, signed_weights(t[1], q), layer.window, {}), f32);
    return is_plain && !is_symmetric ? raw * as_floats(q.scales) * scales : raw * (as_floats(q.scales) * scales);
  });
  return with_bias_and_activation(c, sums, layer.bias);
}

/// int16 layers have 64-bit sums, unless their bias says otherwise.
bool has_narrow_sums(const Call& c, const Term& bias) {
  const Attribute* stated = c.attributes.find("quantized_bias_type");
  return bias ? bias.dtype() == i32 : stated != nullptr && *stated == "INT32";
}

Term integer_layer(const Call& c, const Layer& layer) {
  const Grid in = operand_grid(c, layer.input);
  const Grid out = result_grid(c);
  const Quantization& q = weight_scales(c, layer.channel_axis);
  const Term bias = c[layer.bias];
  const DType weights = c[1].dtype();
  require(weights == in.dtype || (in.dtype == i16 && weights == i8),
          "it is not implemented for quantised {} and weights of {}", in.dtype, weights);
  require(out.dtype == in.dtype || (in.dtype == u8 && out.dtype == i16),
          "it is not implemented from quantised {} to {}", in.dtype, out.dtype);
  require(!bias || bias.dtype() == i32 || (bias.dtype() == i64 && in.dtype == i16),
          "quantised {} cannot have a bias of {}", in.dtype, bias ? bias.dtype() : i32);
  require(!layer.is_convolution || weights == u8 || q.zero_points[0] == 0,
          "TFLite needs a zero point of 0 for a filter of {}", weights);

  k::Rescaling rescaling{.multipliers = {}, .to_zero = out.zero, .dtype = out.dtype};
  if (c.attributes.find(activation) != nullptr) rescaling.bounds = activation_bounds(c);
  const bool multiplies_as_floats = q.scales.size() == 1 && (in.dtype == u8 || !layer.is_convolution);
  for (const float scale : q.scales)
    rescaling.multipliers.push_back(
        Multiplier::of((multiplies_as_floats ? in.scale * scale : double{in.scale} * scale) / out.scale));
  const ZeroPoints zeros{in.zero, q.zero_points[0]};
  return k::at_once({c[layer.input], c[1], bias}, [=, is_narrow = has_narrow_sums(c, bias)](const Terms& t) {
    const auto compute = [&](const Term& x, const k::Window& window) {
      const Term sums = layer.sums(x, t[1], window, zeros);
      return k::rescale(is_narrow ? k::cast(sums, i32) : sums, rescaling, t[2]);
    };
    return layer.slides ? k::in_bands(t[0], layer.window, compute) : compute(t[0], layer.window);
  });
}

Term convolve(const Call& c, Layer layer) {
  layer.window = window_of(c.attributes);
  layer.window.size = k::image_size(c[1].type());
  return c[layer.input].dtype() == f32 ? hybrid_convolution(c, layer) : integer_layer(c, layer);
}

Term transposed_convolution(const Call& c) {
  const Term shape = c[0].is_known() ? Term(c[0].value()) : c[0];
  const Sums sums = [shape](const Term& x, const Term& filter, const k::Window& window, ZeroPoints zeros) {
    return k::integer_transpose_conv2d(shape, filter, x, window, zeros);
  };
  return convolve(c, {.sums = sums, .input = 2, .bias = 3});
}

Term multiply_by_weights(const Call& c) {
  require(c[1].rank() == 2, "its weights are {}, not a matrix", c[1].type());
  const bool keeps_dims = c("keep_num_dims").flag();
  if (c[0].dtype() == f32) {
    const Term x = as_rows(c[0], c[1], keeps_dims);
    return with_bias_and_activation(c, hybrid_product(x, c[1], weight_scales(c, 0), has_asymmetric_inputs(c)), 2);
  }
  const Sums sums = [keeps_dims](const Term& x, const Term& weights, const k::Window&, ZeroPoints zeros) {
    return k::integer_matmul(as_rows(x, weights, keeps_dims), weights, false, true, zeros);
  };
  return integer_layer(c, {.sums = sums, .is_convolution = false});
}

Term with_last_axes_swapped(const Term& x) {
  Ints order(x.rank());
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[normalize_axis(-2, x.rank())], order.back());
  return k::transpose(x, order);
}

Term multiply_batches(const Call& c) {
  const bool adjoint_x = c("adj_x").flag();
  const bool adjoint_y = c("adj_y").flag();
  const Int channel_axis = adjoint_y ? -2 : -1;
  if (c[0].dtype() == f32) {
    return hybrid_product(adjoint_x ? with_last_axes_swapped(c[0]) : c[0],
                          adjoint_y ? c[1] : with_last_axes_swapped(c[1]), weight_scales(c, channel_axis),
                          has_asymmetric_inputs(c));
  }
  k::require_same_dtype(c[0], c[1]);
  operand_grid(c, 1, {i8, i16});
  const Sums sums = [=](const Term& x, const Term& y, const k::Window&, ZeroPoints zeros) {
    return k::integer_matmul(x, y, adjoint_x, adjoint_y, zeros);
  };
  // The reference kernel gives raw sums here, and pays no heed to zero points.
  if (c[0].dtype() == i8 && c.declared().dtype == i32) return sums(c[0], c[1], {}, {});
  return integer_layer(c, {.sums = sums, .channel_axis = channel_axis, .is_convolution = false});
}

Term look_up_embeddings(const Call& c) {
  Term picked = k::gather(c[1], c[0], 0, 0);
  if (c.declared().dtype != f32) return picked;
  const Quantization& q = weight_scales(c, 0);
  Ints column(picked.rank(), 1);
  column[0] = picked.dim(0);
  const Term scales =
      q.scales.size() == 1 ? as_floats(q.scales) : k::with_dims(k::gather(as_floats(q.scales), c[0], 0, 0), column);
  return k::cast(signed_weights(picked, q), f32) * scales;
}

/// Pools work on raw integers, whatever the result's scale.
Op::Meaning pooling(Term (*kernel)(const Term&, const k::Window&)) {
  return [kernel](const Call& c) {
    operand_grid(c, 0);
    return k::at_once(
        c.operands, [kernel, window = window_of(c.attributes), bounds = activation_bounds(c)](const Terms& t) {
          const Term pooled = kernel(k::cast(t[0], i32), window);
          return k::rescale(pooled, {.multipliers = {Multiplier::of(1)}, .dtype = t[0].dtype(), .bounds = bounds});
        });
  };
}

Term add_up(const Call& c, bool averages) {
  const Grid in = operand_grid(c, 0);
  const Grid out = result_grid(c);
  require(averages || in.dtype != i16 || in == out, "TFLite needs its operand and its result quantised alike");
  const Term sums = k::reduce(k::Reduction::sum, k::cast(c[0], i32), c[1].ints(), c("keep_dims").flag());
  if (!sums.is_known() || (!averages && in.dtype == i16)) return k::cast(sums, in.dtype);
  const Int count = element_count(c[0].dims()) / std::max<Int>(element_count(sums.dims()), 1);
  if (!averages && in.dtype == i8) {
    // The reference kernel misreads int8 as uint8, so this follows the built-in one.
    const float ratio = in.scale / out.scale;
    const Term offset = Tensor::scalar(static_cast<float>(in.zero) * ratio * static_cast<float>(count));
    return k::quantize((k::cast(sums, f32) * Tensor::scalar(ratio)) - offset, {{1}, {out.zero}}, i8);
  }
  k::Rescaling rescaling = out.from_sums(double{in.scale} / out.scale);
  rescaling.from_zero = in.zero * count;
  if (averages) rescaling.multipliers[0] = rescaling.multipliers[0].divided_by(count);
  return k::rescale(sums, rescaling);
}

/// Each partial product is brought back by an equal share of the result's scale.
Term multiply_together(const Call& c) {
  const Grid in = operand_grid(c, 0, {i8, i16});
  const Grid out = result_grid(c);
  const Ints axes = c[1].ints();
  const Type type = k::reduce(k::Reduction::product, Term(c[0].type()), axes, c("keep_dims").flag()).type();
  if (!c[0].is_known()) return Term(type);
  require(element_count(c[0].dims()) > 0, "it is not implemented for the empty {}", c[0].type());
  Ints order(c[0].rank());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [&](Int axis) {
    return std::ranges::count(axes, axis) + std::ranges::count(axes, axis - c[0].rank()) > 0;
  });
  const Term steps = k::cast(c[0], i64) - Tensor::scalar(static_cast<double>(in.zero), i64);
  const Term rows = k::reshape(k::transpose(steps, order), Tensor::indices({-1, element_count(type.dims())}));
  const double share = in.scale / std::pow(double{out.scale}, 1.0 / static_cast<double>(rows.dim(0)));
  Term product;
  for (const Term& factor : k::unpack(rows, 0, rows.dim(0)))
    product = product ? k::cast(k::rescale(product * factor, Grid{i32}.from_sums(share)), i64) : factor;
  return k::with_dims(k::rescale(product, out.from_sums(share)), type.dims());
}

Term resize(const Call& c) {
  operand_grid(c, 0);
  return k::resize_integers_bilinear(c[0], c[1], {c("align_corners").flag(), c("half_pixel_centers").flag()});
}

}  // namespace

bool has_asymmetric_inputs(const Call& c) {
  const Attribute* stated = c.attributes.find("asymmetric_quantize_inputs");
  return stated != nullptr && stated->flag();
}

Term real_weights(const Call& c, std::size_t slot) {
  if (!is_quantized(c, slot)) return c[slot];
  return k::cast(signed_weights(c[slot], quantization_of(c, slot)), f32) * Tensor::scalar(operand_grid(c, slot).scale);
}

Term hybrid_product(const Term& x, const Term& weights, const Quantization& q, bool is_asymmetric) {
  return k::at_once({x, weights}, [=](const Terms& t) {
    const auto [steps, scales] = k::quantize_dynamically(t[0], -1, is_asymmetric);
    return k::cast(k::integer_matmul(steps, signed_weights(t[1], q), false, true, {}), f32) *
           (scales * as_floats(q.scales));
  });
}

Meanings quantized_layers() {
  return {
      {"CONV_2D", [](const Call& c) { return convolve(c, {.sums = k::integer_conv2d, .slides = true}); }},
      {"DEPTHWISE_CONV_2D",
       [](const Call& c) {
         return convolve(c, {.sums = k::integer_depthwise_conv2d, .channel_axis = 3, .slides = true});
       }},
      {"TRANSPOSE_CONV", transposed_convolution},
      {"FULLY_CONNECTED", multiply_by_weights},
      {"BATCH_MATMUL", multiply_batches},
      {"EMBEDDING_LOOKUP", look_up_embeddings},
      {"MAX_POOL_2D", pooling(k::max_pool)},
      {"AVERAGE_POOL_2D", pooling(k::rounded_average_pool)},
      {"MEAN", [](const Call& c) { return add_up(c, true); }},
      {"SUM", [](const Call& c) { return add_up(c, false); }},
      {"REDUCE_PROD", multiply_together},
      {"RESIZE_BILINEAR", resize},
  };
}

}  // namespace passlens::tfl
