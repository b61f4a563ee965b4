// From TensorFlow Lite's ops back to canon's, so that each lowering to TOSA or coco is written once.

#include <numbers>

#include "core/dialects/canon.h"
#include "core/dialects/tfl.h"
#include "core/passes/rules/formulas.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"
#include "core/passes/rules/quantized.h"

namespace passlens::passes {
namespace {

constexpr OpName square{"canon.Square"};
constexpr OpName root{"canon.Sqrt"};

/// `x op number`.
Node with(const Op& op, Value x, double number) { return create(op, {x, Tensor::scalar(number, x.type().dtype)}); }
Node with(const Op& op, Node x, double number) { return with(op, x.output(), number); }

/// `x`, held between `low` and 1.
Node held(Value x, double low) { return with(canon::minimum, with(canon::maximum, x, low), 1); }

Node activated(Node x, const Attribute* activation) {
  if (activation == nullptr || *activation == "NONE") return x;
  if (*activation == "RELU_N1_TO_1") return held(x.output(), -1);
  return create(*activation == "RELU" ? canon::relu : canon::relu6, {x});
}

/// The fused activation, if the op has one, follows the formula.
Rule formula(std::string_view op, std::function<Node(Node)> of, Source where = Here::current()) {
  const auto expand = [of = std::move(of), where](Node node) {
    replace(node, where).with(activated(of(node), node.attributes().find(tfl::activation)));
    return applied();
  };
  return {intern(fmt::format("Canonicalize{}", op_named(op).short_name())), OpName{op}, expand,
          "Its numbers are not quantised."};
}

Rule row(std::string_view from, std::string_view to, Renamings renamed = {}, Source where = Here::current()) {
  Rule rule = lowering("Canonicalize", from, to, std::move(renamed), where);
  rule.legal_when = "Its numbers are not quantised.";
  return rule;
}

Node biased(Node x, Value bias) { return bias ? create(canon::add, {x, bias}) : x; }

Attributes window_for(const Op& op, Node node, const Type& image) {
  kernels::Window window = tfl::window_of(node.attributes());
  if (op.category == Category::layer) window.size = {node.input(1).type().dim(1), node.input(1).type().dim(2)};
  return canon::attributes_of(op, window.spelled_out(kernels::image_size(image)));
}

Node convolution(const Op& op, Node node) {
  return biased(create(op, {node.input(0), node.input(1)}, window_for(op, node, node.input(0).type())), node.input(2));
}

Node transpose_conv(Node node) {
  return biased(create(canon::transpose_conv2d, {node.input(0), node.input(1), node.input(2)},
                       window_for(canon::transpose_conv2d, node, node.type())),
                node.input(3));
}

Node pool(const Op& op, Node node) { return node.as(op, window_for(op, node, node.input(0).type())); }

Node fully_connected(Node node) {
  Value x = node.input(0);
  const Int depth = node.input(1).type().dim(1);
  if (!node.get("keep_num_dims").flag() && (x.type().rank() != 2 || x.type().dim(1) != depth))
    x = create(canon::reshape, {x, Tensor::indices({-1, depth})}).output();
  return biased(create(canon::fully_connected, {x, node.input(1)}), node.input(2));
}

Node softmax(Node node) {
  constexpr OpName plain{"canon.Softmax"};
  return node.get("beta") == 1.0 ? node.as(plain)
                                 : create(plain, {with(canon::mul, node.input(0), node.get("beta").real())});
}

Node gelu(Node node) {
  constexpr double cubic = 0.044715;
  const Value x = node.input(0);
  if (!node.get("approximate").flag()) {
    const Node tail = create(canon::erfc, {with(canon::mul, x, -std::numbers::sqrt2 / 2)});
    return create(canon::mul, {with(canon::mul, x, 0.5), tail});
  }
  // (1 + tanh u) / 2 is the sigmoid of 2u.
  const Node u = create(canon::mul, {x, with(canon::add, with(canon::mul, create(canon::mul, {x, x}), cubic), 1)});
  const Node gate =
      create(OpName{"canon.Sigmoid"}, {with(canon::mul, u, 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi)});
  return create(canon::mul, {x, gate});
}

Node hard_swish(Node node) {
  const Node gate = create(canon::relu6, {with(canon::add, node.input(0), 3)});
  return create(canon::mul, {node.input(0), with(canon::mul, gate, 1.0 / 6)});
}

Node instance_norm(Node node) {
  const auto over_pixels = [](const Operand& x) {
    return create(canon::mean, {x, Tensor::indices({1, 2})}, {{"keep_dims", true}});
  };
  const Node centred = create(canon::sub, {node.input(0), over_pixels(node.input(0))});
  const Node variance =
      with(canon::add, over_pixels(create(canon::mul, {centred, centred})), node.get("epsilon").real());
  const Node gain = create(canon::mul, {node.input(1), create(canon::rsqrt, {variance})});
  return create(canon::add, {create(canon::mul, {centred, gain}), node.input(2)});
}

Node l2_normalization(Node node) {
  constexpr double shortest = 1e-6;
  const Node squares = create(OpName{"canon.Sum"}, {node.as(square), Tensor::indices({-1})}, {{"keep_dims", true}});
  return create(canon::div, {node.input(0), with(canon::maximum, create(root, {squares}), shortest)});
}

Node l2_pool(Node node) {
  return create(
      root, {create(canon::avg_pool2d, {node.as(square)}, window_for(canon::avg_pool2d, node, node.input(0).type()))});
}

Node rms_norm(Node node) {
  const Value x = node.input(0);
  const Node mean_square = create(canon::mean, {create(square, {x}), Tensor::indices({-1})}, {{"keep_dims", true}});
  const Node gain = create(canon::rsqrt, {with(canon::add, mean_square, node.get("epsilon").real())});
  return biased(create(canon::mul, {create(canon::mul, {x, gain}), node.input(1)}), node.input(2));
}

Node prelu(Node node) {
  return create(canon::select, {with(canon::less, node.input(0), 0), node.as(canon::mul), node.input(0)});
}

/// For an op whose result has the element type that one of its attributes names.
std::function<Node(Node)> typed(std::string_view op, std::string_view attribute) {
  return [=](Node node) { return node.as(OpName{op}, {{attribute, node.type().dtype}}); };
}

/// These treat quantised integers as any others.
std::vector<Rule> moves() {
  return {
      formula("tfl.ARG_MAX", typed("canon.ArgMax", "output_type")),
      formula("tfl.ARG_MIN", typed("canon.ArgMin", "output_type")),
      formula("tfl.CAST", typed("canon.Cast", "dtype")),
      formula("tfl.SHAPE", typed("canon.Shape", "out_type")),
      formula("tfl.PACK", [](Node node) { return node.as(canon::pack, {{"axis", node.get("axis")}}); }),
      formula("tfl.SELECT", select_rows),
      formula("tfl.IF", [](Node node) { return node.as(OpName{"canon.If"}); }),
      formula("tfl.WHILE", [](Node node) { return node.as(OpName{"canon.While"}); }),
      row("tfl.SELECT_V2", "canon.Select"),
      row("tfl.MAXIMUM", "canon.Maximum"),
      row("tfl.MINIMUM", "canon.Minimum"),
      row("tfl.REDUCE_MAX", "canon.Max"),
      row("tfl.REDUCE_MIN", "canon.Min"),
      row("tfl.RESHAPE", "canon.Reshape"),
      row("tfl.SQUEEZE", "canon.Squeeze"),
      row("tfl.EXPAND_DIMS", "canon.ExpandDims"),
      row("tfl.FILL", "canon.Fill"),
      row("tfl.BROADCAST_TO", "canon.BroadcastTo"),
      row("tfl.TRANSPOSE", "canon.Transpose"),
      row("tfl.REVERSE_V2", "canon.Reverse"),
      row("tfl.TILE", "canon.Tile"),
      row("tfl.SLICE", "canon.Slice"),
      row("tfl.STRIDED_SLICE", "canon.StridedSlice"),
      row("tfl.SPLIT", "canon.Split", {{"num_splits", "count"}}),
      row("tfl.SPLIT_V", "canon.SplitBySizes", {{"num_splits", "count"}}),
      row("tfl.UNPACK", "canon.Unpack"),
      row("tfl.GATHER", "canon.Gather"),
      row("tfl.PADV2", "canon.Pad"),
      row("tfl.MIRROR_PAD", "canon.MirrorPad"),
      row("tfl.BATCH_TO_SPACE_ND", "canon.BatchToSpace"),
      row("tfl.SPACE_TO_DEPTH", "canon.SpaceToDepth"),
      row("tfl.DEPTH_TO_SPACE", "canon.DepthToSpace"),
      row("tfl.RESIZE_NEAREST_NEIGHBOR", "canon.ResizeNearest"),
  };
}

std::vector<Rule> arithmetic() {
  return {
      formula("tfl.CONV_2D", [](Node node) { return convolution(canon::conv2d, node); }),
      formula("tfl.DEPTHWISE_CONV_2D", [](Node node) { return convolution(canon::depthwise_conv2d, node); }),
      formula("tfl.TRANSPOSE_CONV", transpose_conv),
      formula("tfl.FULLY_CONNECTED", fully_connected),
      formula("tfl.MAX_POOL_2D", [](Node node) { return pool(canon::max_pool2d, node); }),
      formula("tfl.AVERAGE_POOL_2D", [](Node node) { return pool(canon::avg_pool2d, node); }),
      formula("tfl.ADD", [](Node node) { return node.as(canon::add); }),
      formula("tfl.SUB", [](Node node) { return node.as(canon::sub); }),
      formula("tfl.MUL", [](Node node) { return node.as(canon::mul); }),
      formula("tfl.DIV", [](Node node) { return node.as(canon::div); }),
      formula("tfl.CONCATENATION", [](Node node) { return node.as(canon::concat, {{"axis", node.get("axis")}}); }),
      formula("tfl.SOFTMAX", softmax),
      formula("tfl.GELU", gelu),
      formula("tfl.HARD_SWISH", hard_swish),
      formula("tfl.INSTANCE_NORM", instance_norm),
      formula("tfl.DEQUANTIZE", typed("canon.Cast", "dtype")),
      formula("tfl.L2_NORMALIZATION", l2_normalization),
      formula("tfl.L2_POOL_2D", l2_pool),
      formula("tfl.RMS_NORM", rms_norm),
      formula("tfl.PRELU", prelu),
      formula("tfl.RELU_N1_TO_1", [](Node node) { return held(node.input(0), -1); }),
      formula("tfl.RELU_0_TO_1", [](Node node) { return held(node.input(0), 0); }),
      formula("tfl.EMBEDDING_LOOKUP", [](Node node) { return create(canon::gather, {node.input(1), node.input(0)}); }),
      formula("tfl.ZEROS_LIKE", [](Node node) { return filled_like(node, 0); }),
      formula("tfl.ADD_N", sum_of_all),
      formula("tfl.FAKE_QUANT", fake_quant_args),
      row("tfl.BATCH_MATMUL", "canon.MatMul", {{"adj_x", "transpose_a"}, {"adj_y", "transpose_b"}}),
      row("tfl.LOCAL_RESPONSE_NORMALIZATION", "canon.LocalResponseNorm"),
      row("tfl.LOG_SOFTMAX", "canon.LogSoftmax"),
      row("tfl.SUM", "canon.Sum"),
      row("tfl.MEAN", "canon.Mean"),
      row("tfl.REDUCE_PROD", "canon.Prod"),
      row("tfl.REDUCE_ANY", "canon.Any"),
      row("tfl.REDUCE_ALL", "canon.All"),
      row("tfl.ABS", "canon.Abs"),
      row("tfl.CEIL", "canon.Ceil"),
      row("tfl.COS", "canon.Cos"),
      row("tfl.ELU", "canon.Elu"),
      row("tfl.EXP", "canon.Exp"),
      row("tfl.FLOOR", "canon.Floor"),
      row("tfl.LOG", "canon.Log"),
      row("tfl.LOGISTIC", "canon.Sigmoid"),
      row("tfl.NEG", "canon.Neg"),
      row("tfl.ROUND", "canon.Round"),
      row("tfl.RSQRT", "canon.Rsqrt"),
      row("tfl.SIGN", "canon.Sign"),
      row("tfl.SIN", "canon.Sin"),
      row("tfl.SQRT", "canon.Sqrt"),
      row("tfl.SQUARE", "canon.Square"),
      row("tfl.TANH", "canon.Tanh"),
      row("tfl.RELU", "canon.Relu"),
      row("tfl.RELU6", "canon.Relu6"),
      row("tfl.LEAKY_RELU", "canon.LeakyRelu"),
      row("tfl.FLOOR_DIV", "canon.FloorDiv"),
      row("tfl.FLOOR_MOD", "canon.FloorMod"),
      row("tfl.POW", "canon.Pow"),
      row("tfl.SQUARED_DIFFERENCE", "canon.SquaredDifference"),
      row("tfl.EQUAL", "canon.Equal"),
      row("tfl.NOT_EQUAL", "canon.NotEqual"),
      row("tfl.LESS", "canon.Less"),
      row("tfl.LESS_EQUAL", "canon.LessEqual"),
      row("tfl.GREATER", "canon.Greater"),
      row("tfl.GREATER_EQUAL", "canon.GreaterEqual"),
      row("tfl.LOGICAL_AND", "canon.LogicalAnd"),
      row("tfl.LOGICAL_OR", "canon.LogicalOr"),
      row("tfl.LOGICAL_NOT", "canon.LogicalNot"),
      row("tfl.RANGE", "canon.Range"),
      row("tfl.ONE_HOT", "canon.OneHot"),
      row("tfl.PAD", "canon.Pad"),
      row("tfl.SPACE_TO_BATCH_ND", "canon.SpaceToBatch"),
      row("tfl.RESIZE_BILINEAR", "canon.ResizeBilinear"),
  };
}

}  // namespace

// Canon's simplifications know nothing of scales, so these go to canon only when those have run.
std::vector<Rule> quantized_moves() {
  std::vector<Rule> rules;
  for (Rule& rule : moves()) {
    rule.name = intern(fmt::format("Convert{}", rule.roots.ops.front()->short_name()));
    rule.legal_when = "Its numbers are quantised, and it moves or compares them as they are.";
    rules.push_back(if_quantized(std::move(rule), true));
  }
  return rules;
}

Pass canonicalize_tfl() {
  Pass pass{"CanonicalizeTflPass", {}, Pass::Switch::each_rule};
  for (const auto group : {arithmetic, moves}) {
    for (Rule& rule : group()) pass.rules.push_back(if_quantized(std::move(rule), false));
  }
  return pass;
}

}  // namespace passlens::passes
