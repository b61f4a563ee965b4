#include "core/dialects/canon.h"

#include "core/dialects/common_rows.h"
#include "core/dialects/flow_rows.h"
#include "core/kernels/convolution.h"
#include "core/kernels/matmul.h"
#include "core/kernels/sampling.h"

namespace passlens::canon {
namespace {

namespace k = kernels;
using k::Binary;
using k::Reduction;
using k::Unary;

/// `pads` is top, bottom, left and right. `same` stands in for it only where an unknown image size leaves it open.
std::vector<AttributeSpec> window_specs(std::string_view particular) {
  return {{"strides", Ints{1, 1}}, {particular, Ints{1, 1}}, {"pads", Ints{0, 0, 0, 0}}, {"same", false}};
}

}  // namespace

std::vector<Op> table() {
  return {
      rows::input(pull.name),
      rows::output(push.name),
      rows::identity(identity.name),
      rows::conditional("canon.If"),
      rows::loop("canon.While"),

      {conv2d.name, Category::layer, "input filter", window_specs("dilations"), "A convolution with an OHWI filter.",
       [](const Call& c) { return k::conv2d(c[0], c[1], k::FilterLayout::ohwi, window_of(c.attributes)); }},
      {depthwise_conv2d.name, Category::layer, "input filter", window_specs("dilations"),
       "Convolves each channel on its own, with a 1HWO filter.",
       [](const Call& c) { return k::depthwise_conv2d(c[0], c[1], window_of(c.attributes)); }},
      rows::with_data_in(
          1, {transpose_conv2d.name, Category::layer, "output_shape filter input", window_specs("dilations"),
              "A transposed convolution with an OHWI filter.",
              [](const Call& c) { return k::transpose_conv2d(c[0], c[1], c[2], window_of(c.attributes)); }}),
      {fully_connected.name,
       Category::layer,
       "input weights",
       {},
       "Multiplies the last axis by a matrix that has a row for each output.",
       [](const Call& c) { return k::fully_connected(c[0], c[1]); }},
      rows::matmul(matmul.name, "transpose_a", "transpose_b"),
      {max_pool2d.name, Category::pool, "input", window_specs("size"), "The largest element of each window.",
       [](const Call& c) { return k::max_pool(c[0], window_of(c.attributes)); }},
      {avg_pool2d.name, Category::pool, "input", window_specs("size"), "The mean of each window, padding left out.",
       [](const Call& c) { return k::average_pool(c[0], window_of(c.attributes)); }},
      {batch_norm.name,
       Category::normalization,
       "input scale offset mean variance",
       {{"epsilon", 0.0}},
       "Normalises each channel by given statistics.",
       [](const Call& c) { return rows::batch_norm(c[0], c[1], c[2], c[3], c[4], c("epsilon").real()); }},
      rows::local_response_norm("canon.LocalResponseNorm", "radius"),
      rows::softmax("canon.Softmax"),
      rows::log_softmax("canon.LogSoftmax"),
      rows::reduction("canon.Sum", Reduction::sum),
      rows::reduction(mean.name, Reduction::mean),
      rows::reduction(prod.name, Reduction::product),
      rows::reduction("canon.Max", Reduction::max),
      rows::reduction("canon.Min", Reduction::min),
      rows::reduction("canon.Any", Reduction::max),
      rows::reduction("canon.All", Reduction::min),
      rows::arg_extreme("canon.ArgMax", Reduction::max, {"output_type", DType::i64}),
      rows::arg_extreme("canon.ArgMin", Reduction::min, {"output_type", DType::i64}),
      rows::with_attribute(rows::top_k("canon.TopK"), {"index_type", DType::i32}),
      rows::fake_quant(fake_quant.name),

      rows::unary(abs.name, Unary::abs),
      rows::unary("canon.Ceil", Unary::ceil),
      rows::unary("canon.Cos", Unary::cos),
      rows::unary(elu.name, Unary::elu),
      rows::unary(erf.name, Unary::erf),
      rows::unary(erfc.name, Unary::erfc),
      rows::unary(exp.name, Unary::exp),
      rows::unary(floor.name, Unary::floor),
      rows::unary(log.name, Unary::log),
      rows::unary(neg.name, Unary::neg),
      rows::unary("canon.Round", Unary::round),
      rows::unary(rsqrt.name, Unary::rsqrt),
      rows::unary("canon.Sigmoid", Unary::sigmoid),
      rows::unary("canon.Sign", Unary::sign),
      rows::unary("canon.Sin", Unary::sin),
      rows::unary("canon.Sqrt", Unary::sqrt),
      rows::unary("canon.Square", Unary::square),
      rows::unary(tanh.name, Unary::tanh),
      rows::relu(relu.name),
      rows::relu6(relu6.name),
      rows::leaky_relu("canon.LeakyRelu"),
      rows::binary(add.name, Binary::add),
      rows::binary(sub.name, Binary::sub),
      rows::binary(mul.name, Binary::mul),
      rows::binary(div.name, Binary::div),
      rows::binary("canon.FloorDiv", Binary::floor_div),
      rows::binary("canon.FloorMod", Binary::floor_mod),
      rows::binary(pow.name, Binary::pow),
      rows::binary(maximum.name, Binary::maximum),
      rows::binary(minimum.name, Binary::minimum),
      rows::binary(squared_difference.name, Binary::squared_difference),
      rows::binary(equal.name, Binary::equal),
      rows::binary("canon.NotEqual", Binary::not_equal),
      rows::binary(less.name, Binary::less),
      rows::binary("canon.LessEqual", Binary::less_equal),
      rows::binary("canon.Greater", Binary::greater),
      rows::binary("canon.GreaterEqual", Binary::greater_equal),
      rows::logical_and("canon.LogicalAnd"),
      rows::logical_or("canon.LogicalOr"),
      rows::logical_not("canon.LogicalNot"),
      rows::select(select.name),
      {cast.name,
       Category::arithmetic,
       "x",
       {{"dtype", DType::unknown}},
       "Converts to another element type.",
       [](const Call& c) { return k::cast(c[0], c("dtype").dtype()); }},

      rows::reshape(reshape.name),
      rows::squeeze(squeeze.name),
      rows::expand_dims(expand_dims.name),
      rows::shape(shape.name, {"out_type", DType::i32}),
      rows::range("canon.Range"),
      rows::fill("canon.Fill"),
      rows::broadcast_to(broadcast_to.name),
      rows::transpose(transpose.name),
      rows::reverse("canon.Reverse"),
      rows::tile(tile.name),
      rows::slice(slice.name),
      rows::strided_slice(strided_slice.name),
      rows::split("canon.Split", "count"),
      rows::split_by_sizes("canon.SplitBySizes", "count"),
      rows::pack(pack.name),
      rows::unpack("canon.Unpack"),
      rows::concat(concat.name),
      rows::gather(gather.name),
      rows::one_hot("canon.OneHot"),
      rows::pad(pad.name, "input paddings value?"),
      rows::mirror_pad("canon.MirrorPad"),
      rows::space_to_batch(space_to_batch.name),
      rows::batch_to_space(batch_to_space.name),
      rows::space_to_depth("canon.SpaceToDepth"),
      rows::depth_to_space("canon.DepthToSpace"),
      rows::resize_bilinear("canon.ResizeBilinear"),
      rows::resize_nearest("canon.ResizeNearest"),
  };
}

k::Window window_of(const Attributes& attributes) {
  const auto list = [&](std::string_view name, std::size_t size) {
    const Ints& values = attributes.get(name).ints();
    require(values.size() == size, "{} has {} entries, not {}", name, values.size(), size);
    return values;
  };
  const auto pair = [&](std::string_view name) {
    return attributes.find(name) != nullptr ? k::Pair{list(name, 2)[0], list(name, 2)[1]} : k::Pair{1, 1};
  };
  const Ints pads = list("pads", 4);
  const bool same = attributes.get("same").flag();
  require(!same || pads == Ints(4, 0), "it cannot have both pads and same=true");
  return {pair("size"),       pair("strides"),    pair("dilations"),
          {pads[0], pads[2]}, {pads[1], pads[3]}, same ? k::Window::Padding::same : k::Window::Padding::given};
}

Attributes attributes_of(const Op& op, const k::Window& window) {
  const bool is_pool = op.category == Category::pool;
  const k::Pair& particular = is_pool ? window.size : window.dilations;
  return {{"strides", Ints{window.strides[0], window.strides[1]}},
          {is_pool ? "size" : "dilations", Ints{particular[0], particular[1]}},
          {"pads", Ints{window.before[0], window.after[0], window.before[1], window.after[1]}},
          {"same", window.padding == k::Window::Padding::same}};
}

}  // namespace passlens::canon
