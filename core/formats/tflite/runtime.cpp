#include "core/formats/tflite/runtime.h"

#include "core/dialects/tfl.h"
#include "core/dialects/tfl_limits.h"

namespace passlens::tflite {
namespace {

/// Whether the operands of an elementwise op may differ in shape when the model runs.
bool may_broadcast(const Snapshot& graph, const NodeData& node) {
  const auto differs = [&](ValueId operand) {
    return !graph.type(operand).is_static() || graph.type(operand).shape != node.results[0].shape;
  };
  return node.op->is_elementwise && std::ranges::any_of(node.operands, differs);
}

void require_types_within_limits(const Snapshot& graph, const NodeData& node) {
  const tfl::Limits& limits = tfl::limits_of(*node.op);
  const Type& data = graph.type(node.operands.at(tfl::data_slot(*node.op)));
  const DType result = node.results.at(0).dtype;
  require(data.quantization || limits.takes(data.dtype), "TFLite does not run it on {}", data.dtype);
  require(node.op->name != tfl::cast.name || limits.takes(result), "TFLite does not cast to {}", result);
  const Int highest_rank = may_broadcast(graph, node) ? limits.highest_broadcast_rank : limits.highest_rank;
  std::vector<Type> types = node.results;
  for (const ValueId operand : node.operands) types.push_back(operand ? graph.type(operand) : Type());
  for (const Type& type : types) {
    require(!type.shape || type.rank() <= highest_rank, "TFLite runs it only up to rank {}, and this is {}",
            highest_rank, type);
  }
}

/// The legalising rules remove these cases wherever the shapes are known well enough.
void require_supported_form(const Snapshot& graph, const NodeData& node) {
  const std::string_view op = node.op->short_name();
  const auto type = [&](std::size_t slot) -> const Type& { return graph.type(node.operands[slot]); };
  if (op == "CONCATENATION") {
    require(node.attributes.get(tfl::activation) == "NONE", "TFLite does not run it with an activation");
  } else if (op == "REVERSE_V2") {
    require(type(1).shape == Ints{1}, "TFLite reverses only one axis at a time");
  } else if (op == "TOPK_V2" && node.results[0].shape) {
    require(node.results[0].dim(-1) != 0, "TFLite corrupts its memory if k is 0");
  } else if (op == "BATCH_MATMUL" && node.attributes.get("adj_x").flag()) {
    require(type(0).shape && type(1).shape, "TFLite may misread a transposed left side, and the ranks are not known");
  } else if (op == "STRIDED_SLICE") {
    require(node.attributes.get("ellipsis_mask") == 0 && node.attributes.get("new_axis_mask") == 0,
            "TFLite misreads an ellipsis or a new axis");
  } else if ((op == "SPACE_TO_BATCH_ND" || op == "BATCH_TO_SPACE_ND") && type(0).shape) {
    require(type(1).shape == Ints{type(0).rank() - 2}, "TFLite needs a block for each axis but the first and the last");
  } else if ((op == "CONV_2D" || op == "DEPTHWISE_CONV_2D") && type(1).is_static()) {
    kernels::Window window = tfl::window_of(node.attributes);
    window.size = {type(1).dim(1), type(1).dim(2)};
    require(!window.is_padded() || !window.skips_pixels(), "XNNPACK gets SAME wrong if a stride exceeds the filter");
    require(kernels::image_dims(type(0))[3] != unknown_dim || type(1).dim(3) > 1,
            "XNNPACK miscounts its groups if the number of channels is not known");
  }
}

}  // namespace

void require_runnable(const Snapshot& graph, const NodeData& node) {
  require_types_within_limits(graph, node);
  require_supported_form(graph, node);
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
  if (op == "GATHER") return uses("batch_dims") ? 5 : 1;
  return op == "BROADCAST_TO" ? 2 : 1;
}

}  // namespace passlens::tflite
