#include "core/formats/tflite/runtime.h"

#include <map>
#include <sstream>

#include "core/dialects/tfl.h"

namespace passlens::tflite {
namespace {

struct Limits {
  std::string_view ops;
  std::vector<DType> dtypes;  ///< Of the data, when it is not quantised.
  Int highest_rank;
};

const Limits& limits_of(const Op& op) {
  using enum DType;
  constexpr Int any = 8;
  static const std::vector<Limits> rows{
      {"ADD SUB MUL DIV FLOOR_DIV FLOOR_MOD POW MAXIMUM MINIMUM SQUARED_DIFFERENCE EQUAL NOT_EQUAL LESS LESS_EQUAL "
       "GREATER GREATER_EQUAL LOGICAL_AND LOGICAL_OR LOGICAL_NOT SELECT_V2 CAST ABS NEG SIGN SQUARE SUM MEAN "
       "REDUCE_PROD REDUCE_MAX REDUCE_MIN REDUCE_ANY REDUCE_ALL ARG_MAX ARG_MIN RESHAPE SQUEEZE EXPAND_DIMS SHAPE "
       "RANGE FILL BROADCAST_TO TRANSPOSE REVERSE_V2 TILE SLICE STRIDED_SLICE SPLIT SPLIT_V PACK UNPACK CONCATENATION "
       "GATHER ONE_HOT PAD PADV2 MIRROR_PAD SPACE_TO_BATCH_ND BATCH_TO_SPACE_ND SPACE_TO_DEPTH DEPTH_TO_SPACE "
       "RESIZE_NEAREST_NEIGHBOR",
       {f32, i32, i64, u8, i8, i16, boolean, f16, f64, u16, u32, u64, bf16},
       any},
  };
  static const Limits floats_only{"", {f32}, any};
  static const auto by_op = [] {
    std::map<std::string, const Limits*, std::less<>> index;
    for (const Limits& row : rows) {
      std::istringstream names{std::string(row.ops)};
      for (std::string name; names >> name;) index.emplace(name, &row);
    }
    return index;
  }();
  const auto found = by_op.find(op.short_name());
  return found == by_op.end() ? floats_only : *found->second;
}

}  // namespace

void require_runnable(const Snapshot& graph, const NodeData& node) {
  const Limits& limits = limits_of(*node.op);
  const std::size_t data_slot = node.op->short_name() == "SELECT_V2" ? 1 : node.op->dtype_operand;
  const Type& data = graph.type(node.operands.at(data_slot));
  require(data.quantization || std::ranges::count(limits.dtypes, data.dtype) > 0, "TFLite does not run it on {}",
          data.dtype);
  for (const Type& type : {data, node.results.at(0)}) {
    require(!type.shape || type.rank() <= limits.highest_rank, "TFLite runs it only up to rank {}, and this is {}",
            limits.highest_rank, type);
  }
  require(node.op->name != tfl::concatenation.name || node.attributes.get(tfl::activation) == "NONE",
          "TFLite does not run it with an activation");
}

int operator_version(const Snapshot& graph, const NodeData& node) {
  const std::string_view op = node.op->short_name();
  const auto uses = [&](std::string_view name) {
    const AttributeSpec* spec = node.op->attribute(name);
    return spec != nullptr && node.attributes.get(name) != spec->fallback;
  };
  const auto has_operand = [&](std::size_t slot) { return slot < node.operands.size() && node.operands[slot]; };
  const auto channels = [&](std::size_t slot) { return kernels::image_dims(graph.type(node.operands[slot]))[3]; };
  if (op == "CONV_2D") return merge(channels(0), channels(1)) ? 1 : 6;
  if (op == "DEPTHWISE_CONV_2D") return uses("dilation_h_factor") || uses("dilation_w_factor") ? 2 : 1;
  if (op == "TRANSPOSE_CONV") return uses(tfl::activation) ? 4 : has_operand(3) ? 3 : 1;
  if (op == "FULLY_CONNECTED") return !has_operand(2) ? 6 : uses("keep_num_dims") ? 5 : 1;
  if (op == "RESIZE_BILINEAR") return uses("half_pixel_centers") ? 3 : 1;
  if (op == "RESIZE_NEAREST_NEIGHBOR") return uses("half_pixel_centers") || uses("align_corners") ? 3 : 1;
  if (op == "STRIDED_SLICE") return uses("ellipsis_mask") || uses("new_axis_mask") ? 6 : 1;
  if (op == "GATHER") return uses("batch_dims") ? 5 : 1;
  return op == "BROADCAST_TO" ? 2 : 1;
}

}  // namespace passlens::tflite
