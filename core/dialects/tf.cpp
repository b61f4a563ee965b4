#include "core/dialects/tf.h"

#include "core/dialects/common_rows.h"
#include "core/dialects/tf_rows.h"
#include "core/kernels/joining.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::tf {
namespace {

namespace k = kernels;
using enum Category;
using k::Binary;
using k::Reduction;
using k::Unary;

std::vector<Op> plumbing() {
  return {
      rows::input(placeholder.name),
      rows::output(push.name),
      rows::identity("tf.Identity"),
      rows::identity("tf.Snapshot"),
      rows::identity("tf.StopGradient"),
      rows::identity("tf.PreventGradient"),
      rows::identity("tf.CheckNumerics", "Passes its input on; TensorFlow would stop at a NaN."),
      rows::identity("tf.EnsureShape", "Passes on an input whose shape the file states."),
      rows::identity("tf.PlaceholderWithDefault", "An input that was not given, and so has its default."),
      {"tf.IdentityN",
       control,
       "input...",
       {},
       "Passes each input on unchanged.",
       [](const Call& c) { return c.operands; },
       [](const Attributes&, std::size_t operands) { return operands; }},
      {"tf.NoOp", control, "", {}, "Computes nothing.", [](const Call&) { return Terms(); }, rows::results(0)},
  };
}

std::vector<Op> elementwise() {
  return {
      rows::unary("tf.Abs", Unary::abs),
      rows::unary("tf.Ceil", Unary::ceil),
      rows::unary("tf.Cos", Unary::cos),
      rows::unary("tf.Elu", Unary::elu),
      rows::unary("tf.Erf", Unary::erf),
      rows::unary("tf.Erfc", Unary::erfc),
      rows::unary("tf.Exp", Unary::exp),
      rows::unary("tf.Expm1", Unary::expm1),
      rows::unary("tf.Floor", Unary::floor),
      rows::unary("tf.Inv", Unary::reciprocal),
      rows::unary("tf.Log", Unary::log),
      rows::unary("tf.Log1p", Unary::log1p),
      rows::unary("tf.Neg", Unary::neg),
      rows::unary("tf.Reciprocal", Unary::reciprocal),
      rows::unary("tf.Rint", Unary::round),
      rows::unary("tf.Round", Unary::round),
      rows::unary("tf.Rsqrt", Unary::rsqrt),
      rows::unary("tf.Sigmoid", Unary::sigmoid),
      rows::unary("tf.Sign", Unary::sign),
      rows::unary("tf.Sin", Unary::sin),
      rows::unary("tf.Softplus", Unary::softplus),
      rows::unary("tf.Sqrt", Unary::sqrt),
      rows::unary("tf.Square", Unary::square),
      rows::unary("tf.Tanh", Unary::tanh),
      rows::relu("tf.Relu"),
      rows::relu6("tf.Relu6"),
      rows::leaky_relu("tf.LeakyRelu"),
      {"tf.Selu",
       activation,
       "x",
       {},
       "An ELU with the constants that keep a layer normalised.",
       [](const Call& c) {
         const Term negative = k::unary(Unary::expm1, c[0]) * k::scalar(selu_alpha, c[0]);
         return k::select(k::binary(Binary::less, c[0], k::scalar(0, c[0])), negative, c[0]) *
                k::scalar(selu_scale, c[0]);
       }},
      {"tf.Softsign",
       activation,
       "x",
       {},
       "x / (1 + abs(x)).",
       [](const Call& c) { return c[0] / (k::unary(Unary::abs, c[0]) + k::scalar(1, c[0])); }},
      rows::binary("tf.Add", Binary::add),
      rows::binary("tf.AddV2", Binary::add),
      rows::binary("tf.Sub", Binary::sub),
      rows::binary("tf.Mul", Binary::mul),
      rows::binary("tf.Div", Binary::div),
      rows::binary("tf.RealDiv", Binary::div),
      rows::binary("tf.FloorDiv", Binary::floor_div),
      rows::binary("tf.FloorMod", Binary::floor_mod),
      rows::binary("tf.Pow", Binary::pow),
      rows::binary("tf.Maximum", Binary::maximum),
      rows::binary("tf.Minimum", Binary::minimum),
      rows::binary("tf.SquaredDifference", Binary::squared_difference),
      rows::binary("tf.Equal", Binary::equal),
      rows::binary("tf.NotEqual", Binary::not_equal),
      rows::binary("tf.Less", Binary::less),
      rows::binary("tf.LessEqual", Binary::less_equal),
      rows::binary("tf.Greater", Binary::greater),
      rows::binary("tf.GreaterEqual", Binary::greater_equal),
      rows::logical_and("tf.LogicalAnd"),
      rows::logical_or("tf.LogicalOr"),
      rows::logical_not("tf.LogicalNot"),
      rows::select("tf.SelectV2"),
      rows::select_rows("tf.Select"),
      rows::add_n("tf.AddN"),
      {"tf.DivNoNan",
       arithmetic,
       "x y",
       {},
       "x / y, and 0 where y is 0.",
       [](const Call& c) {
         return k::select(k::binary(Binary::equal, c[1], k::scalar(0, c[1])), k::scalar(0, c[1]), c[0] / c[1]);
       }},
      {"tf.ClipByValue",
       arithmetic,
       "x low high",
       {},
       "x, held between two bounds.",
       [](const Call& c) { return k::binary(Binary::maximum, k::binary(Binary::minimum, c[0], c[2]), c[1]); }},
      {"tf.Cast",
       arithmetic,
       "x",
       {{"DstT", DType::unknown}, {"Truncate", false}},
       "Converts to another element type.",
       [](const Call& c) {
         require(!c("Truncate").flag() || !is_float(c("DstT").dtype()), "Truncate=true is not implemented");
         return k::cast(c[0], c("DstT").dtype());
       }},
  };
}

std::vector<Op> movement() {
  return {
      rows::reshape("tf.Reshape"),
      rows::squeeze("tf.Squeeze"),
      rows::expand_dims("tf.ExpandDims"),
      rows::shape("tf.Shape", {"out_type", DType::i32}),
      {"tf.Size",
       shape,
       "input",
       {{"out_type", DType::i32}},
       "The number of elements.",
       [](const Call& c) {
         return k::reduce(Reduction::product, k::shape_of(c[0], c("out_type").dtype()), {0}, false);
       }},
      rows::rank("tf.Rank"),
      rows::range("tf.Range"),
      rows::fill("tf.Fill"),
      rows::filled_like("tf.ZerosLike", "Zeros, in the shape of its input.", 0),
      rows::filled_like("tf.OnesLike", "Ones, in the shape of its input.", 1),
      rows::broadcast_to("tf.BroadcastTo"),
      rows::transpose("tf.Transpose"),
      rows::reverse("tf.ReverseV2"),
      rows::tile("tf.Tile"),
      rows::slice("tf.Slice"),
      rows::strided_slice("tf.StridedSlice"),
      rows::split("tf.Split", "num_split"),
      rows::split_by_sizes("tf.SplitV", "num_split"),
      rows::pack("tf.Pack"),
      rows::unpack("tf.Unpack"),
      {"tf.ConcatV2",
       shape,
       "values... axis",
       {},
       "Joins tensors along an axis.",
       [](const Call& c) {
         return k::concat(std::span(c.operands).first(c.operands.size() - 1), c.operands.back().integer());
       }},
      rows::with_data_in(1,
                         {"tf.Concat",
                          shape,
                          "axis values...",
                          {},
                          "Joins tensors along an axis, which comes first.",
                          [](const Call& c) { return k::concat(std::span(c.operands).subspan(1), c[0].integer()); }}),
      {"tf.Gather",
       shape,
       "input indices",
       {},
       "Picks slices along the first axis by index.",
       [](const Call& c) { return k::gather(c[0], c[1], 0, 0); }},
      {"tf.GatherV2",
       shape,
       "input indices axis",
       {{"batch_dims", 0}},
       "Picks slices along an axis by index.",
       [](const Call& c) { return k::gather(c[0], c[1], c[2].integer(), c("batch_dims").integer()); }},
      rows::one_hot("tf.OneHot"),
      rows::pad("tf.Pad", "input paddings"),
      rows::pad("tf.PadV2", "input paddings value"),
      rows::mirror_pad("tf.MirrorPad"),
      rows::space_to_batch("tf.SpaceToBatchND"),
      rows::batch_to_space("tf.BatchToSpaceND"),
      in_either_layout(rows::space_to_depth("tf.SpaceToDepth")),
      in_either_layout(rows::depth_to_space("tf.DepthToSpace")),
      rows::resize_bilinear("tf.ResizeBilinear"),
      rows::resize_nearest("tf.ResizeNearestNeighbor"),
  };
}

}  // namespace

std::vector<Op> table() {
  // These repeat what the operands show, or speak only of devices, training or error messages, or waive an order.
  static const std::vector<std::string_view> annotations{
      "T",
      "U",
      "N",
      "SrcT",
      "Index",
      "TI",
      "Tidx",
      "Tk",
      "Tdim",
      "Tlen",
      "Tperm",
      "Taxis",
      "Tshape",
      "Tcrops",
      "Tparams",
      "Tindices",
      "Tpaddings",
      "Tmultiples",
      "Tblock_shape",
      "index_type",
      "shape_type",
      "use_cudnn_on_gpu",
      "exponential_avg_factor",
      "grad_a",
      "grad_b",
      "grad_x",
      "grad_y",
      "message",
      "sorted",
      "validate_indices",
      "incompatible_shape_error",
  };
  std::vector<Op> ops;
  for (const auto group : {plumbing, layer_rows, elementwise, movement, flow_rows})
    std::ranges::move(group(), std::back_inserter(ops));
  for (Op& op : ops) op.annotations = &annotations;
  return ops;
}

}  // namespace passlens::tf
