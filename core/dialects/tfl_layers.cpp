#include "core/dialects/common_rows.h"
#include "core/dialects/tfl.h"
#include "core/dialects/tfl_rows.h"
#include "core/kernels/convolution.h"
#include "core/kernels/matmul.h"
#include "core/kernels/quantization.h"
#include "core/kernels/sampling.h"
#include "core/kernels/slicing.h"

namespace passlens::tfl {
namespace {

namespace k = kernels;
using k::Reduction;
using k::Unary;
using Specs = std::vector<AttributeSpec>;

Specs window_specs(Specs particular) {
  particular.insert(particular.begin(), {{"padding", "SAME", {"SAME", "VALID"}}, {"stride_h", 1}, {"stride_w", 1}});
  return particular;
}

Op pool(std::string_view name, std::string_view summary, Term (*kernel)(const Term&, const k::Window&)) {
  return activated({name, Category::pool, "input", window_specs({{"filter_height", 1}, {"filter_width", 1}}), summary,
                    [kernel](const Call& c) { return kernel(c[0], window_of(c.attributes)); }});
}

Term multiply_by_weights(const Call& c) {
  return rows::add_bias(k::fully_connected(as_rows(c[0], c[1], c("keep_num_dims").flag()), c[1]), c[2]);
}

Term root_mean_square_pool(const Term& x, const k::Window& window) {
  return k::unary(Unary::sqrt, k::average_pool(x * x, window));
}

Term convolve_volumes(const Call& c) {
  require(c[1].rank() == 5, "it needs a filter of rank 5, not {}", c[1].type());
  const k::Window plane = window_of(c.attributes);
  const k::Window depth{.strides = {c("stride_d").integer(), 1},
                        .dilations = {c("dilation_d_factor").integer(), 1},
                        .padding = plane.padding};
  const auto convolve = [](const Term& images, const Term& taps, const k::Window& window) {
    return k::conv2d(images, taps, k::FilterLayout::ohwi, window);
  };
  return rows::add_bias(k::conv3d(c[0], k::transpose(c[1], {4, 0, 1, 2, 3}), depth, plane, convolve), c[2]);
}

/// A node that a rule has only just made cannot say which integers it wants, and gets int8.
Term quantize_floats(const Call& c) {
  const Type result = c.declared();
  if (result.dtype == DType::unknown) return Term(Type{DType::i8, c[0].type().shape});
  require(result.quantization != nullptr, "its result is {}, and not quantised", result);
  return k::quantize(c[0], *result.quantization, result.dtype);
}

Term widen_halves(const Call& c) {
  require(c[0].dtype() == DType::f16, "it needs float16 or quantised integers, not plain {}", c[0].dtype());
  return k::cast(c[0], DType::f32);
}

}  // namespace

std::vector<Op> layer_rows() {
  const Specs dilations{{"dilation_h_factor", 1}, {"dilation_w_factor", 1}};
  return {
      activated({conv_2d.name, Category::layer, "input filter bias", window_specs(dilations),
                 "A convolution with an OHWI filter.",
                 [](const Call& c) {
                   return rows::add_bias(k::conv2d(c[0], c[1], k::FilterLayout::ohwi, window_of(c.attributes)), c[2]);
                 }}),
      // The runtime takes the multiplier from the shapes too, and ignores the attribute.
      activated(rows::with_attribute({depthwise_conv_2d.name, Category::layer, "input filter bias",
                                      window_specs(dilations), "Convolves each channel on its own, with a 1HWO filter.",
                                      [](const Call& c) {
                                        return rows::add_bias(k::depthwise_conv2d(c[0], c[1], window_of(c.attributes)),
                                                              c[2]);
                                      }},
                                     {"depth_multiplier", 1})),
      activated(rows::with_data_in(2, {transpose_conv.name, Category::layer, "output_shape filter input bias?",
                                       window_specs({}), "A transposed convolution with an OHWI filter.",
                                       [](const Call& c) {
                                         return rows::add_bias(
                                             k::transpose_conv2d(c[0], c[1], c[2], window_of(c.attributes)), c[3]);
                                       }})),
      activated({"tfl.CONV_3D", Category::layer, "input filter bias?",
                 window_specs({{"stride_d", 1}, {"dilation_d_factor", 1}, dilations[0], dilations[1]}),
                 "A convolution of volumes with a DHWIO filter.", convolve_volumes}),
      activated({fully_connected.name,
                 Category::layer,
                 "input weights bias?",
                 {{"keep_num_dims", false}, {"weights_format", "DEFAULT", {"DEFAULT"}}},
                 "Multiplies by a matrix that has a row for each output.",
                 multiply_by_weights}),
      rows::matmul("tfl.BATCH_MATMUL", "adj_x", "adj_y"),
      pool(max_pool_2d.name, "The largest element of each window.", k::max_pool),
      pool(average_pool_2d.name, "The mean of each window, padding left out.", k::average_pool),
      pool("tfl.L2_POOL_2D", "The root mean square of each window, padding left out.", root_mean_square_pool),
      {"tfl.SOFTMAX",
       Category::activation,
       "logits",
       {{"beta", 1.0}},
       "exp(beta × x), scaled to sum to 1 along the last axis.",
       [](const Call& c) { return k::softmax(c("beta") == 1.0 ? c[0] : c[0] * k::scalar(c("beta").real(), c[0])); }},
      rows::log_softmax("tfl.LOG_SOFTMAX"),
      rows::reduction("tfl.SUM", Reduction::sum),
      rows::reduction(mean.name, Reduction::mean),
      rows::reduction("tfl.REDUCE_PROD", Reduction::product),
      rows::reduction("tfl.REDUCE_MAX", Reduction::max),
      rows::reduction("tfl.REDUCE_MIN", Reduction::min),
      rows::reduction("tfl.REDUCE_ANY", Reduction::max),
      rows::reduction("tfl.REDUCE_ALL", Reduction::min),
      rows::arg_extreme("tfl.ARG_MAX", Reduction::max, {"output_type", "INT64", {"INT32", "INT64"}}),
      rows::arg_extreme("tfl.ARG_MIN", Reduction::min, {"output_type", "INT64", {"INT32", "INT64"}}),
      rows::fake_quant_by_attributes(fake_quant.name),
      {quantize.name,
       Category::quantization,
       "x",
       {},
       "Rounds floats, or quantised integers, to the integers that its result's scale calls for.",
       quantize_floats},
      {dequantize.name,
       Category::quantization,
       "x",
       {},
       "The float32 that quantised integers or float16 stand for.",
       widen_halves},
  };
}

}  // namespace passlens::tfl
