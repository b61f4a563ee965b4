// From canon's ops to TensorFlow Lite's. Inputs, outputs and constants stay as they are.

#include <cmath>

#include "core/dialects/canon.h"
#include "core/dialects/tfl.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

using kernels::Window;

Window window_with_size(Node node) {
  Window window = canon::window_of(node.attributes());
  if (node.op().category == Category::layer) window.size = {node.input(1).type().dim(1), node.input(1).type().dim(2)};
  return window;
}

/// TFLite knows only SAME and VALID. Any other padding leaves the window, and becomes an op before it. So does
/// SAME on a window that skips pixels, for which XNNPACK works out a negative amount.
Value with_padding_moved_out(Value image, Window& window, double border) {
  if (!window.is_padded() || window.padding == Window::Padding::same) return image;
  if (window.is_same_on(kernels::image_size(image.type())) && !window.skips_pixels()) return image;
  const auto [top, left] = std::exchange(window.before, {});
  const auto [bottom, right] = std::exchange(window.after, {});
  const Tensor amounts = Tensor::indices({0, 0, top, bottom, left, right, 0, 0}).reshaped({4, 2});
  if (border == 0) return create(tfl::pad, {image, amounts}).output();
  return create(tfl::padv2, {image, amounts, Tensor::scalar(border, image.type().dtype)}).output();
}

Outcome convolution(Node conv, const Op& target) {
  const Value filter = conv.input(1);
  if (!filter.type().is_static()) return decline("the shape of its filter is not known", filter.producer());
  const Int outputs = conv.type().dim(3);
  Window window = window_with_size(conv);
  const Value image = with_padding_moved_out(conv.input(0), window, 0);
  Attributes attributes = tfl::attributes_of(target, window);
  if (conv.is(canon::depthwise_conv2d)) {
    const Int channels = kernels::image_dims(image.type())[3];
    if (channels == unknown_dim) return decline("the number of channels is not known");
    attributes.set("depth_multiplier", outputs / channels);
  }
  const Tensor bias = Tensor::filled(conv.type().dtype, {outputs}, 0);
  replace(conv).with(create(target, {image, filter, bias}, attributes));
  return applied();
}

Outcome transpose_conv(Node conv) {
  const Window window = window_with_size(conv);
  if (window.dilations != Window().dilations) return decline("TFLite has no dilated transposed convolution");
  if (window.is_padded() && !window.is_same_on(kernels::image_size(conv.type())))
    return decline("its padding is neither SAME nor VALID");
  replace(conv).with(conv.as(tfl::transpose_conv, tfl::attributes_of(tfl::transpose_conv, window)));
  return applied();
}

Outcome max_pool(Node pool) {
  Window window = window_with_size(pool);
  const Value image = with_padding_moved_out(pool.input(0), window, -HUGE_VAL);
  replace(pool).with(create(tfl::max_pool_2d, {image}, tfl::attributes_of(tfl::max_pool_2d, window)));
  return applied();
}

Outcome average_pool(Node pool) {
  const Window window = window_with_size(pool);
  if (window.is_padded() && !window.is_same_on(kernels::image_size(pool.input(0).type()))) {
    return decline("its padding is not SAME, and a Pad before it would count in the average");
  }
  replace(pool).with(pool.as(tfl::average_pool_2d, tfl::attributes_of(tfl::average_pool_2d, window)));
  return applied();
}

Outcome fully_connected(Node layer) {
  replace(layer).with(layer.as(tfl::fully_connected, {{"keep_num_dims", !layer.type().has_rank(2)}}));
  return applied();
}

Outcome pad(Node node) {
  const bool pads_with_zeros = !node.input(2) || node.input(2).is_all(0);
  replace(node).with(pads_with_zeros ? create(tfl::pad, {node.input(0), node.input(1)}) : node.as(tfl::padv2));
  return applied();
}

Outcome pack(Node node) {
  const auto count = static_cast<Int>(node.input_count());
  replace(node).with(node.as(tfl::pack, {{"axis", node.get("axis")}, {"values_count", count}}));
  return applied();
}

Outcome cast(Node node) {
  replace(node).with(node.as(tfl::cast, {{"in_data_type", tfl::type_name(node.input(0).type().dtype)},
                                         {"out_data_type", tfl::type_name(node.get("dtype").dtype())}}));
  return applied();
}

Outcome fake_quant(Node node) {
  const Value min = node.input(1);
  const Value max = node.input(2);
  if (!min.is_constant() || !max.is_constant()) return decline("its range is not constant");
  if (min.constant().size() != 1) return decline("TFLite has no range for each channel");
  if (node.get("narrow_range").flag()) return decline("TFLite does not run a narrow range");
  replace(node).with(
      create(tfl::fake_quant, {node.input(0)},
             {{"min", min.constant().at(0)}, {"max", max.constant().at(0)}, {"num_bits", node.get("num_bits")}}));
  return applied();
}

Outcome top_k(Node node) {
  const Node found = node.as(OpName{"tfl.TOPK_V2"});
  replace(node).with_each({found.output(0), cast_to(found.output(1), node.get("index_type").dtype())});
  return applied();
}

Outcome identity(Node node) {
  replace(node).with(create(tfl::reshape, {node.input(0), node.as(OpName{"tfl.SHAPE"})}));
  return applied();
}

Rule row(std::string_view from, std::string_view to, Renamings renamed = {}, Source where = Here::current()) {
  return lowering("Convert", from, to, std::move(renamed), where);
}

}  // namespace

Pass convert_to_tfl() {
  constexpr std::string_view padding_may_move = "Padding that is neither SAME nor VALID becomes a Pad.";
  constexpr std::string_view padding_fits = "Its padding is just what SAME or VALID gives.";
  return {
      "ConvertToTflPass",
      {
          {"ConvertConv2D", canon::conv2d, [](Node conv) { return convolution(conv, tfl::conv_2d); }, padding_may_move},
          {"ConvertDepthwiseConv2D", canon::depthwise_conv2d,
           [](Node conv) { return convolution(conv, tfl::depthwise_conv_2d); }, padding_may_move},
          {"ConvertTransposeConv2D", canon::transpose_conv2d, transpose_conv, padding_fits},
          {"ConvertMaxPool2D", canon::max_pool2d, max_pool, padding_may_move},
          {"ConvertAvgPool2D", canon::avg_pool2d, average_pool, padding_fits},
          {"ConvertFullyConnected", canon::fully_connected, fully_connected, "Always."},
          {"ConvertPad", canon::pad, pad, "Always."},
          {"ConvertPack", canon::pack, pack, "Always."},
          {"ConvertCast", canon::cast, cast, "Always."},
          {"ConvertTopK", OpName{"canon.TopK"}, top_k, "Always. Indices of another type than int32 get a Cast."},
          {"ConvertIdentity", canon::identity, identity, "Always: a reshape to its own shape copies a tensor."},
          {"ConvertFakeQuant", canon::fake_quant, fake_quant, "It has one constant range, which is not narrow."},
          row("canon.MatMul", "tfl.BATCH_MATMUL", {{"transpose_a", "adj_x"}, {"transpose_b", "adj_y"}}),
          row("canon.Split", "tfl.SPLIT", {{"count", "num_splits"}}),
          row("canon.SplitBySizes", "tfl.SPLIT_V", {{"count", "num_splits"}}),
          row("canon.If", "tfl.IF"),
          row("canon.While", "tfl.WHILE"),
          row("canon.Tanh", "tfl.TANH"),
          row("canon.Relu", "tfl.RELU"),
          row("canon.Relu6", "tfl.RELU6"),
          row("canon.LeakyRelu", "tfl.LEAKY_RELU"),
          row("canon.Elu", "tfl.ELU"),
          row("canon.Sigmoid", "tfl.LOGISTIC"),
          row("canon.Softmax", "tfl.SOFTMAX"),
          row("canon.LogSoftmax", "tfl.LOG_SOFTMAX"),
          row("canon.LocalResponseNorm", "tfl.LOCAL_RESPONSE_NORMALIZATION"),
          row("canon.Abs", "tfl.ABS"),
          row("canon.Ceil", "tfl.CEIL"),
          row("canon.Cos", "tfl.COS"),
          row("canon.Exp", "tfl.EXP"),
          row("canon.Floor", "tfl.FLOOR"),
          row("canon.Log", "tfl.LOG"),
          row("canon.Neg", "tfl.NEG"),
          row("canon.Round", "tfl.ROUND"),
          row("canon.Rsqrt", "tfl.RSQRT"),
          row("canon.Sign", "tfl.SIGN"),
          row("canon.Sin", "tfl.SIN"),
          row("canon.Sqrt", "tfl.SQRT"),
          row("canon.Square", "tfl.SQUARE"),
          row("canon.Add", "tfl.ADD"),
          row("canon.Sub", "tfl.SUB"),
          row("canon.Mul", "tfl.MUL"),
          row("canon.Div", "tfl.DIV"),
          row("canon.FloorDiv", "tfl.FLOOR_DIV"),
          row("canon.FloorMod", "tfl.FLOOR_MOD"),
          row("canon.Pow", "tfl.POW"),
          row("canon.Maximum", "tfl.MAXIMUM"),
          row("canon.Minimum", "tfl.MINIMUM"),
          row("canon.SquaredDifference", "tfl.SQUARED_DIFFERENCE"),
          row("canon.Equal", "tfl.EQUAL"),
          row("canon.NotEqual", "tfl.NOT_EQUAL"),
          row("canon.Less", "tfl.LESS"),
          row("canon.LessEqual", "tfl.LESS_EQUAL"),
          row("canon.Greater", "tfl.GREATER"),
          row("canon.GreaterEqual", "tfl.GREATER_EQUAL"),
          row("canon.LogicalAnd", "tfl.LOGICAL_AND"),
          row("canon.LogicalOr", "tfl.LOGICAL_OR"),
          row("canon.LogicalNot", "tfl.LOGICAL_NOT"),
          row("canon.Select", "tfl.SELECT_V2"),
          row("canon.Sum", "tfl.SUM"),
          row("canon.Mean", "tfl.MEAN"),
          row("canon.Prod", "tfl.REDUCE_PROD"),
          row("canon.Max", "tfl.REDUCE_MAX"),
          row("canon.Min", "tfl.REDUCE_MIN"),
          row("canon.Any", "tfl.REDUCE_ANY"),
          row("canon.All", "tfl.REDUCE_ALL"),
          row("canon.ArgMax", "tfl.ARG_MAX"),
          row("canon.ArgMin", "tfl.ARG_MIN"),
          row("canon.Reshape", "tfl.RESHAPE"),
          row("canon.Squeeze", "tfl.SQUEEZE"),
          row("canon.ExpandDims", "tfl.EXPAND_DIMS"),
          row("canon.Shape", "tfl.SHAPE"),
          row("canon.Range", "tfl.RANGE"),
          row("canon.Fill", "tfl.FILL"),
          row("canon.BroadcastTo", "tfl.BROADCAST_TO"),
          row("canon.Transpose", "tfl.TRANSPOSE"),
          row("canon.Reverse", "tfl.REVERSE_V2"),
          row("canon.Tile", "tfl.TILE"),
          row("canon.Slice", "tfl.SLICE"),
          row("canon.StridedSlice", "tfl.STRIDED_SLICE"),
          row("canon.Unpack", "tfl.UNPACK"),
          row("canon.Concat", "tfl.CONCATENATION"),
          row("canon.Gather", "tfl.GATHER"),
          row("canon.OneHot", "tfl.ONE_HOT"),
          row("canon.MirrorPad", "tfl.MIRROR_PAD"),
          row("canon.SpaceToBatch", "tfl.SPACE_TO_BATCH_ND"),
          row("canon.BatchToSpace", "tfl.BATCH_TO_SPACE_ND"),
          row("canon.SpaceToDepth", "tfl.SPACE_TO_DEPTH"),
          row("canon.DepthToSpace", "tfl.DEPTH_TO_SPACE"),
          row("canon.ResizeBilinear", "tfl.RESIZE_BILINEAR"),
          row("canon.ResizeNearest", "tfl.RESIZE_NEAREST_NEIGHBOR"),
      },
      Pass::Switch::each_rule};
}

}  // namespace passlens::passes
