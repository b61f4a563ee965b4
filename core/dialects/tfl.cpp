#include "core/dialects/tfl.h"

#include <cctype>
#include <cmath>

#include "core/dialects/common_rows.h"
#include "core/dialects/tfl_quantized.h"
#include "core/dialects/tfl_rows.h"
#include "core/kernels/shaping.h"

namespace passlens::tfl {
namespace {

namespace k = kernels;
using k::Binary;
using k::Unary;

Op clamping(std::string_view name, std::string_view summary, double low) {
  Op op = rows::relu(name);
  op.summary = summary;
  op.meaning = [low](const Call& c) { return k::clamp(c[0], low, 1); };
  return op;
}

Term scale_negatives(const Call& c) {
  return k::select(k::binary(Binary::less, c[0], k::scalar(0, c[0])), c[0] * c[1], c[0]);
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
  for (const auto group : {layer_rows, normalization_rows, elementwise, movement, indexing_rows})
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
  std::ranges::move(flow_rows(), std::back_inserter(ops));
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
