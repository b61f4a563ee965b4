#include "core/dialects/tfl.h"

#include <cctype>
#include <cmath>

#include "core/dialects/common_rows.h"
#include "core/dialects/tfl_quantized.h"
#include "core/dialects/tfl_rows.h"
#include "core/kernels/convolution.h"
#include "core/kernels/matmul.h"
#include "core/kernels/sampling.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::tfl {
namespace {

namespace k = kernels;
using k::Binary;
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

Op clamping(std::string_view name, std::string_view summary, double low) {
  Op op = rows::relu(name);
  op.summary = summary;
  op.meaning = [low](const Call& c) { return k::clamp(c[0], low, 1); };
  return op;
}

Term scale_negatives(const Call& c) {
  return k::select(k::binary(Binary::less, c[0], k::scalar(0, c[0])), c[0] * c[1], c[0]);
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

std::vector<Op> layers() {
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
      activated({transpose_conv.name,
                 Category::layer,
                 "output_shape filter input bias?",
                 window_specs({}),
                 "A transposed convolution with an OHWI filter.",
                 [](const Call& c) {
                   return rows::add_bias(k::transpose_conv2d(c[0], c[1], c[2], window_of(c.attributes)), c[3]);
                 },
                 {},
                 2}),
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

std::vector<Op> elementwise() {
  return {
      rows::unary("tfl.ABS", Unary::abs),
      rows::unary("tfl.CEIL", Unary::ceil),
      rows::unary("tfl.COS", Unary::cos),
      rows::unary("tfl.ELU", Unary::elu),
      rows::unary("tfl.EXP", Unary::exp),
      rows::unary(floor.name, Unary::floor),
      rows::unary(hard_swish.name, Unary::hard_swish),
      rows::unary("tfl.LOG", Unary::log),
      rows::unary("tfl.LOGISTIC", Unary::sigmoid),
      rows::unary(neg.name, Unary::neg),
      rows::unary("tfl.ROUND", Unary::round),
      rows::unary(rsqrt.name, Unary::rsqrt),
      rows::unary("tfl.SIGN", Unary::sign),
      rows::unary("tfl.SIN", Unary::sin),
      rows::unary(sqrt.name, Unary::sqrt),
      rows::unary(square.name, Unary::square),
      rows::unary(tanh.name, Unary::tanh),
      rows::relu(relu.name),
      rows::relu6(relu6.name),
      clamping("tfl.RELU_N1_TO_1", "x, held between −1 and 1.", -1),
      clamping("tfl.RELU_0_TO_1", "x, held between 0 and 1.", 0),
      {"tfl.PRELU",
       Category::activation,
       "x alpha",
       {},
       "x where it is positive, and alpha × x elsewhere.",
       scale_negatives},
      rows::leaky_relu("tfl.LEAKY_RELU"),
      {gelu.name,
       Category::activation,
       "x",
       {{"approximate", false}},
       "x times the normal distribution function of x, or an approximation of that by tanh.",
       [](const Call& c) { return k::unary(c("approximate").flag() ? Unary::gelu_tanh : Unary::gelu, c[0]); }},
      activated(rows::binary(add.name, Binary::add)),
      activated(rows::binary(sub.name, Binary::sub)),
      activated(rows::binary(mul.name, Binary::mul)),
      activated(rows::binary(div.name, Binary::div)),
      rows::binary("tfl.FLOOR_DIV", Binary::floor_div),
      rows::binary("tfl.FLOOR_MOD", Binary::floor_mod),
      rows::binary(pow.name, Binary::pow),
      rows::binary(maximum.name, Binary::maximum),
      rows::binary(minimum.name, Binary::minimum),
      rows::binary(squared_difference.name, Binary::squared_difference),
      rows::binary("tfl.EQUAL", Binary::equal),
      rows::binary("tfl.NOT_EQUAL", Binary::not_equal),
      rows::binary("tfl.LESS", Binary::less),
      rows::binary("tfl.LESS_EQUAL", Binary::less_equal),
      rows::binary("tfl.GREATER", Binary::greater),
      rows::binary("tfl.GREATER_EQUAL", Binary::greater_equal),
      rows::logical_and("tfl.LOGICAL_AND"),
      rows::logical_or("tfl.LOGICAL_OR"),
      rows::logical_not("tfl.LOGICAL_NOT"),
      rows::select("tfl.SELECT_V2"),
      rows::select_rows("tfl.SELECT"),
      rows::add_n("tfl.ADD_N"),
      {cast.name,
       Category::arithmetic,
       "x",
       {{"in_data_type", "FLOAT32"}, {"out_data_type", "FLOAT32"}},
       "Converts to another element type.",
       [](const Call& c) { return k::cast(c[0], rows::dtype_from(c("out_data_type"))); }},
  };
}

std::vector<Op> movement() {
  return {
      rows::reshape(reshape.name),
      rows::squeeze("tfl.SQUEEZE"),
      rows::expand_dims("tfl.EXPAND_DIMS"),
      rows::shape("tfl.SHAPE", {"out_type", "INT32", {"INT32", "INT64"}}),
      rows::range("tfl.RANGE"),
      rows::fill("tfl.FILL"),
      rows::broadcast_to("tfl.BROADCAST_TO"),
      rows::transpose("tfl.TRANSPOSE"),
      rows::reverse(reverse_v2.name),
      rows::tile("tfl.TILE"),
      rows::slice("tfl.SLICE"),
      rows::strided_slice(strided_slice.name),
      rows::split("tfl.SPLIT", "num_splits"),
      rows::split_by_sizes("tfl.SPLIT_V", "num_splits"),
      rows::with_attribute(rows::pack(pack.name), {"values_count", 0}),
      rows::unpack("tfl.UNPACK"),
      activated(rows::concat(concatenation.name)),
      rows::gather("tfl.GATHER"),
      rows::one_hot("tfl.ONE_HOT"),
      rows::pad(pad.name, "input paddings"),
      rows::pad(padv2.name, "input paddings value"),
      rows::mirror_pad("tfl.MIRROR_PAD"),
      rows::space_to_batch("tfl.SPACE_TO_BATCH_ND"),
      rows::batch_to_space("tfl.BATCH_TO_SPACE_ND"),
      rows::space_to_depth("tfl.SPACE_TO_DEPTH"),
      rows::depth_to_space("tfl.DEPTH_TO_SPACE"),
      rows::resize_bilinear("tfl.RESIZE_BILINEAR"),
      rows::resize_nearest("tfl.RESIZE_NEAREST_NEIGHBOR"),
  };
}

/// Which attribute holds each number of a window.
auto window_fields(k::Window& window) {
  return std::to_array<std::pair<std::string_view, Int*>>({
      {"filter_height", window.size.data()},
      {"filter_width", &window.size[1]},
      {"stride_h", window.strides.data()},
      {"stride_w", &window.strides[1]},
      {"dilation_h_factor", window.dilations.data()},
      {"dilation_w_factor", &window.dilations[1]},
  });
}

}  // namespace

Op activated(Op op) {
  op.attributes.push_back({activation, "NONE", {"NONE", "RELU", "RELU6", "RELU_N1_TO_1"}});
  op.meaning = [plain = std::move(op.meaning)](const Call& c) { return activate(c, plain(c).terms.front()); };
  return op;
}

std::vector<Op> table() {
  std::vector<Op> ops;
  for (const auto group : {layers, normalization_rows, elementwise, movement, indexing_rows})
    std::ranges::move(group(), std::back_inserter(ops));
  for (Op& op : ops) add_quantized_meaning(op);
  std::ranges::move(recurrent_rows(), std::back_inserter(ops));
  // A reshape's operand says what `new_shape` does, and the last three bear only on quantised arithmetic.
  static const std::vector<std::string_view> annotations{op_version,
                                                         result_names,
                                                         mutated_inputs,
                                                         intermediate_count,
                                                         "new_shape",
                                                         "pot_scale_int16",
                                                         "asymmetric_quantize_inputs",
                                                         "quantized_bias_type"};
  for (Op& op : ops) op.annotations = &annotations;
  return ops;
}

std::pair<float, float> activation_range(std::string_view name) {
  if (name == "RELU") return {0, HUGE_VALF};
  if (name == "RELU6") return {0, 6};
  return name == "RELU_N1_TO_1" ? std::pair(-1.0F, 1.0F) : std::pair(-HUGE_VALF, HUGE_VALF);
}

Term activate(const Call& c, const Term& x) {
  if (c(activation) == "TANH") return k::unary(Unary::tanh, x);
  const auto [low, high] = activation_range(c(activation).text());
  return c(activation) == "NONE" ? x : k::clamp(x, low, high);
}

Term as_rows(const Term& x, const Term& weights, bool keeps_dims) {
  return keeps_dims ? x : k::reshape(x, Tensor::indices({-1, weights.dim(-1)}));
}

k::Window window_of(const Attributes& attributes) {
  k::Window window;
  for (const auto& [name, field] : window_fields(window)) {
    if (const Attribute* value = attributes.find(name)) *field = value->integer();
  }
  if (attributes.get("padding") == "SAME") window.padding = k::Window::Padding::same;
  return window;
}

Attributes attributes_of(const Op& op, k::Window window) {
  Attributes attributes{{"padding", window.is_padded() ? "SAME" : "VALID"}};
  for (const auto& [name, field] : window_fields(window)) {
    if (op.attribute(name) != nullptr) attributes.set(name, *field);
  }
  return attributes;
}

std::string type_name(DType dtype) {
  std::string name(to_string(dtype));
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
  return name;
}

}  // namespace passlens::tfl
