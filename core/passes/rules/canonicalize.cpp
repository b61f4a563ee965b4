// From TensorFlow's ops to canon's: one layout, explicit padding, and one way to say each thing.

#include "core/dialects/canon.h"
#include "core/dialects/tf.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

Value transposed(Value x, const Ints& permutation) {
  return create(canon::transpose, {x, Tensor::indices(permutation)}).output();
}

/// An image operand of `node` in NHWC, and the way back to the layout that `node` has.
Value to_nhwc(Node node, Value x) { return tf::is_nchw(node.attributes()) ? transposed(x, {0, 2, 3, 1}) : x; }
Value from_nhwc(Node node, Node y) {
  return tf::is_nchw(node.attributes()) ? transposed(y.output(), {0, 3, 1, 2}) : y.output();
}

/// The window of `node` as attributes of `op`, with SAME spelled out for this image and TensorFlow filter.
Attributes window_for(const Op& op, Node node, const Type& image, Value filter = {}) {
  kernels::Window window = tf::window_of(node.attributes());
  if (filter) window.size = {filter.type().dim(0), filter.type().dim(1)};
  return canon::attributes_of(op, window.spelled_out(kernels::image_size(image)));
}

Outcome conv2d(Node conv) {
  const Value filter = conv.input(1);
  if (!filter.type().is_static()) return decline("the shape of its filter is not known", filter.producer());
  const Value x = to_nhwc(conv, conv.input(0));
  const Attributes window = window_for(canon::conv2d, conv, x.type(), filter);
  replace(conv).with(from_nhwc(conv, create(canon::conv2d, {x, transposed(filter, {3, 0, 1, 2})}, window)));
  return applied();
}

Outcome depthwise_conv2d(Node conv) {
  const Value filter = conv.input(1);
  if (!filter.type().is_static()) return decline("the shape of its filter is not known", filter.producer());
  const Ints hwcm = filter.type().dims();
  const Value x = to_nhwc(conv, conv.input(0));
  const Node joined = create(canon::reshape, {filter, Tensor::indices({1, hwcm[0], hwcm[1], hwcm[2] * hwcm[3]})});
  const Attributes window = window_for(canon::depthwise_conv2d, conv, x.type(), filter);
  replace(conv).with(from_nhwc(conv, create(canon::depthwise_conv2d, {x, joined}, window)));
  return applied();
}

Outcome conv2d_backprop_input(Node conv) {
  const Value filter = conv.input(1);
  if (!filter.type().is_static()) return decline("the shape of its filter is not known", filter.producer());
  Value shape = conv.input(0);
  if (shape.type().shape == Ints{2}) {  // Just a height and a width.
    const Node batch = create(canon::gather, {create(canon::shape, {conv.input(2)}), Tensor::indices({0})});
    shape = create(canon::concat, {batch, shape, Tensor::indices({filter.type().dim(2)})}).output();
  } else if (tf::is_nchw(conv.attributes())) {
    shape = create(canon::gather, {shape, Tensor::indices({0, 2, 3, 1})}).output();
  }
  Type image = conv.type();
  if (tf::is_nchw(conv.attributes())) image.shape = {image.dim(0), image.dim(2), image.dim(3), image.dim(1)};
  const Operands operands{shape, transposed(filter, {2, 0, 1, 3}), to_nhwc(conv, conv.input(2))};
  const Attributes window = window_for(canon::transpose_conv2d, conv, image, filter);
  replace(conv).with(from_nhwc(conv, create(canon::transpose_conv2d, operands, window)));
  return applied();
}

Outcome pool(Node node, const Op& kind) {
  const Value x = to_nhwc(node, node.input(0));
  replace(node).with(from_nhwc(node, create(kind, {x}, window_for(kind, node, x.type()))));
  return applied();
}

Outcome move_blocks(Node node) {
  const Op& kind = op_named(fmt::format("canon.{}", node.op().short_name()));
  replace(node).with(
      from_nhwc(node, create(kind, {to_nhwc(node, node.input(0))}, {{"block_size", node.get("block_size")}})));
  return applied();
}

Outcome bias_add(Node node) {
  Value bias = node.input(1);
  if (tf::is_nchw(node.attributes())) {
    Ints along_axis_1(node.type().rank() - 1, 1);
    along_axis_1[0] = -1;
    bias = create(canon::reshape, {bias, Tensor::indices(along_axis_1)}).output();
  }
  replace(node).with(create(canon::add, {node.input(0), bias}));
  return applied();
}

Outcome fused_batch_norm(Node norm) {
  for (std::size_t result = 1; result < norm.output_count(); ++result) {
    if (norm.output(result).use_count() > 0) return decline("a result that serves training is in use");
  }
  Operands operands = norm.inputs();
  const Value x = to_nhwc(norm, norm.input(0));
  operands[0] = x;
  if (norm.get("is_training").flag()) {
    const Tensor all_but_channels = Tensor::indices({0, 1, 2});
    const Value precise = cast_to(x, norm.input(1).type().dtype);
    operands[3] = create(canon::mean, {precise, all_but_channels});
    operands[4] = create(canon::mean, {create(canon::squared_difference, {precise, operands[3]}), all_but_channels});
  }
  replace(norm).with(from_nhwc(norm, create(canon::batch_norm, operands, {{"epsilon", norm.get("epsilon")}})));
  return applied();
}

Outcome global_batch_norm(Node norm) {
  const Type& vector = norm.input(1).type();
  if (!vector.is_static()) return decline("the number of channels is not known");
  const bool is_scaled = norm.get("scale_after_normalization").flag();
  const Operand scale = is_scaled ? Operand(norm.input(4)) : Tensor::filled(vector.dtype, vector.dims(), 1);
  replace(norm).with(create(canon::batch_norm, {norm.input(0), scale, norm.input(3), norm.input(1), norm.input(2)},
                            {{"epsilon", norm.get("variance_epsilon")}}));
  return applied();
}

Outcome concat(Node node, std::size_t axis_slot) {
  const Value axis = node.input(axis_slot);
  if (!axis.is_constant()) return decline("its axis is not a constant", axis.producer());
  Operands parts = node.inputs();
  parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(axis_slot));
  replace(node).with(create(canon::concat, parts, {{"axis", axis.constant().ints().at(0)}}));
  return applied();
}

Outcome gather(Node node) {
  const Value axis = node.input(2);
  if (!axis.is_constant()) return decline("its axis is not a constant", axis.producer());
  replace(node).with(create(canon::gather, {node.input(0), node.input(1)},
                            {{"axis", axis.constant().ints().at(0)}, {"batch_dims", node.get("batch_dims")}}));
  return applied();
}

Outcome identity_n(Node node) {
  replace(node).with_each(node.inputs());
  return applied();
}

Rule row(std::string_view from, std::string_view to, Renamings renamed = {}, Source where = Here::current()) {
  return lowering("Canonicalize", from, to, std::move(renamed), where);
}

std::vector<Rule> one_to_one() {
  return {
      row("tf.Placeholder", "canon.Pull"),
      row("tf.Push", "canon.Push"),
      row("tf.Identity", "canon.Identity"),
      row("tf.Snapshot", "canon.Identity"),
      row("tf.StopGradient", "canon.Identity"),
      row("tf.PreventGradient", "canon.Identity"),
      row("tf.CheckNumerics", "canon.Identity"),
      row("tf.EnsureShape", "canon.Identity"),
      row("tf.PlaceholderWithDefault", "canon.Identity"),
      row("tf.If", "canon.If"),
      row("tf.StatelessIf", "canon.If"),
      row("tf.While", "canon.While"),
      row("tf.StatelessWhile", "canon.While"),
      row("tf.Tanh", "canon.Tanh"),
      row("tf.Relu", "canon.Relu"),
      row("tf.Relu6", "canon.Relu6"),
      row("tf.LeakyRelu", "canon.LeakyRelu"),
      row("tf.Elu", "canon.Elu"),
      row("tf.Sigmoid", "canon.Sigmoid"),
      row("tf.Softmax", "canon.Softmax"),
      row("tf.LogSoftmax", "canon.LogSoftmax"),
      row("tf.Abs", "canon.Abs"),
      row("tf.Ceil", "canon.Ceil"),
      row("tf.Cos", "canon.Cos"),
      row("tf.Erf", "canon.Erf"),
      row("tf.Erfc", "canon.Erfc"),
      row("tf.Exp", "canon.Exp"),
      row("tf.Floor", "canon.Floor"),
      row("tf.Log", "canon.Log"),
      row("tf.Neg", "canon.Neg"),
      row("tf.Rint", "canon.Round"),
      row("tf.Round", "canon.Round"),
      row("tf.Rsqrt", "canon.Rsqrt"),
      row("tf.Sign", "canon.Sign"),
      row("tf.Sin", "canon.Sin"),
      row("tf.Sqrt", "canon.Sqrt"),
      row("tf.Square", "canon.Square"),
      row("tf.Add", "canon.Add"),
      row("tf.AddV2", "canon.Add"),
      row("tf.Sub", "canon.Sub"),
      row("tf.Mul", "canon.Mul"),
      row("tf.Div", "canon.Div"),
      row("tf.RealDiv", "canon.Div"),
      row("tf.FloorDiv", "canon.FloorDiv"),
      row("tf.FloorMod", "canon.FloorMod"),
      row("tf.Pow", "canon.Pow"),
      row("tf.Maximum", "canon.Maximum"),
      row("tf.Minimum", "canon.Minimum"),
      row("tf.SquaredDifference", "canon.SquaredDifference"),
      row("tf.Equal", "canon.Equal"),
      row("tf.NotEqual", "canon.NotEqual"),
      row("tf.Less", "canon.Less"),
      row("tf.LessEqual", "canon.LessEqual"),
      row("tf.Greater", "canon.Greater"),
      row("tf.GreaterEqual", "canon.GreaterEqual"),
      row("tf.LogicalAnd", "canon.LogicalAnd"),
      row("tf.LogicalOr", "canon.LogicalOr"),
      row("tf.LogicalNot", "canon.LogicalNot"),
      row("tf.SelectV2", "canon.Select"),
      row("tf.Sum", "canon.Sum"),
      row("tf.Mean", "canon.Mean"),
      row("tf.Prod", "canon.Prod"),
      row("tf.Max", "canon.Max"),
      row("tf.Min", "canon.Min"),
      row("tf.Any", "canon.Any"),
      row("tf.All", "canon.All"),
      row("tf.ArgMax", "canon.ArgMax"),
      row("tf.ArgMin", "canon.ArgMin"),
      row("tf.TopKV2", "canon.TopK"),
      row("tf.FakeQuantWithMinMaxVars", "canon.FakeQuant"),
      row("tf.FakeQuantWithMinMaxVarsPerChannel", "canon.FakeQuant"),
      row("tf.Reshape", "canon.Reshape"),
      row("tf.Squeeze", "canon.Squeeze"),
      row("tf.ExpandDims", "canon.ExpandDims"),
      row("tf.Shape", "canon.Shape"),
      row("tf.Range", "canon.Range"),
      row("tf.Fill", "canon.Fill"),
      row("tf.BroadcastTo", "canon.BroadcastTo"),
      row("tf.Transpose", "canon.Transpose"),
      row("tf.ReverseV2", "canon.Reverse"),
      row("tf.Tile", "canon.Tile"),
      row("tf.Slice", "canon.Slice"),
      row("tf.StridedSlice", "canon.StridedSlice"),
      row("tf.Pack", "canon.Pack"),
      row("tf.Unpack", "canon.Unpack"),
      row("tf.Gather", "canon.Gather"),
      row("tf.OneHot", "canon.OneHot"),
      row("tf.Pad", "canon.Pad"),
      row("tf.PadV2", "canon.Pad"),
      row("tf.MirrorPad", "canon.MirrorPad"),
      row("tf.SpaceToBatchND", "canon.SpaceToBatch"),
      row("tf.BatchToSpaceND", "canon.BatchToSpace"),
      row("tf.ResizeBilinear", "canon.ResizeBilinear"),
      row("tf.ResizeNearestNeighbor", "canon.ResizeNearest"),
      row("tf.MatMul", "canon.MatMul"),
      row("tf.BatchMatMul", "canon.MatMul", {{"adj_x", "transpose_a"}, {"adj_y", "transpose_b"}}),
      row("tf.BatchMatMulV2", "canon.MatMul", {{"adj_x", "transpose_a"}, {"adj_y", "transpose_b"}}),
      row("tf.LRN", "canon.LocalResponseNorm", {{"depth_radius", "radius"}}),
      row("tf.Split", "canon.Split", {{"num_split", "count"}}),
      row("tf.SplitV", "canon.SplitBySizes", {{"num_split", "count"}}),
  };
}

std::vector<Rule> layers_and_axes() {
  constexpr std::string_view filter_known =
      "The filter's shape is known. Padding is spelled out, and NCHW gets transposes.";
  constexpr std::string_view window_spelled = "Always. Padding is spelled out, and NCHW gets transposes.";
  constexpr std::string_view axis_constant = "The axis is a constant.";
  return {
      {"CanonicalizeConv2D", OpName{"tf.Conv2D"}, conv2d, filter_known},
      {"CanonicalizeDepthwiseConv2dNative", OpName{"tf.DepthwiseConv2dNative"}, depthwise_conv2d, filter_known},
      {"CanonicalizeConv2DBackpropInput", OpName{"tf.Conv2DBackpropInput"}, conv2d_backprop_input, filter_known},
      {"CanonicalizeMaxPool", OpName{"tf.MaxPool"}, [](Node node) { return pool(node, canon::max_pool2d); },
       window_spelled},
      {"CanonicalizeAvgPool", OpName{"tf.AvgPool"}, [](Node node) { return pool(node, canon::avg_pool2d); },
       window_spelled},
      {"CanonicalizeSpaceToDepth", OpName{"tf.SpaceToDepth"}, move_blocks, "Always. NCHW gets transposes."},
      {"CanonicalizeDepthToSpace", OpName{"tf.DepthToSpace"}, move_blocks, "Always. NCHW gets transposes."},
      einsum_as_matmul(),
      {"CanonicalizeBiasAdd", OpName{"tf.BiasAdd"}, bias_add, "Always. Under NCHW the bias is lined up with axis 1."},
      {"CanonicalizeFusedBatchNorm",
       {OpName{"tf.FusedBatchNorm"}, OpName{"tf.FusedBatchNormV2"}, OpName{"tf.FusedBatchNormV3"}},
       fused_batch_norm,
       "Only the normalised tensor is used."},
      {"CanonicalizeBatchNormWithGlobalNormalization", OpName{"tf.BatchNormWithGlobalNormalization"}, global_batch_norm,
       "The number of channels is known."},
      {"CanonicalizeConcat", OpName{"tf.Concat"}, [](Node node) { return concat(node, 0); }, axis_constant},
      {"CanonicalizeConcatV2", OpName{"tf.ConcatV2"}, [](Node node) { return concat(node, node.input_count() - 1); },
       axis_constant},
      {"CanonicalizeGatherV2", OpName{"tf.GatherV2"}, gather, axis_constant},
      {"CanonicalizeIdentityN", OpName{"tf.IdentityN"}, identity_n, "Always: each result is one of its operands."},
  };
}

}  // namespace

Pass canonicalize() {
  Pass pass{"CanonicalizePass", {}, Pass::Switch::each_rule};
  for (const auto group : {layers_and_axes, one_to_one, formulas, lists})
    std::ranges::move(group(), std::back_inserter(pass.rules));
  return pass;
}

}  // namespace passlens::passes
