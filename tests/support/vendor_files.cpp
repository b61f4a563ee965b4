#include "tests/support/vendor_files.h"

#include "core/dialects/tfl.h"
#include "core/formats/graphdef/graphdef.h"
#include "core/formats/numpy/numpy.h"
#include "core/formats/tflite/tflite.h"
#include "core/kernels/quantization.h"
#include "core/kernels/slicing.h"
#include "tests/support/model_pairs.h"
#include "tests/support/running.h"

namespace passlens::test {
namespace {

void edit(Snapshot& graph, NodeId id, const std::function<void(NodeData&)>& change) {
  NodeData node = graph[id];
  change(node);
  graph.put(id, std::make_shared<const NodeData>(node));
}

/// Weights are random by their node's number, so both spellings begin alike.
constexpr std::string_view weights = "w = f32[3,3,2,4]{~}; v = f32[3,3,4,4]{~}; ";

Snapshot converted(std::string_view first_layer, const Tensor& image) {
  Snapshot graph = named_graph(
      fmt::format("{}k = f32[4]{{0}}; t3 = f32[1,12,12,2]; t5 = {}; t8 = CONV_2D(t5, f32[4,3,3,4]{{0}}, k); t8",
                  weights, first_layer));
  for (const auto& [layer, filter] : {std::pair("t5", "w"), std::pair("t8", "v")}) {
    const Tensor ohwi = kernels::transpose(graph[node_named(graph, filter)].tensor(), {3, 0, 1, 2}).value();
    edit(graph, graph[node_named(graph, layer)].operands[1].node,
         [&](NodeData& node) { node.attributes.set("value", ohwi); });
  }
  edit(graph, graph.outputs().front(), [](NodeData& output) { output.name = "t8"; });
  return quantized(graph, {{"t3", image}});
}

}  // namespace

void write_vendor_files(const Scratch& scratch) {
  const Snapshot before =
      named_graph(std::string(weights) +
                  "image = f32[1,2,12,12]; padded = tf.Pad(tf.Transpose(image, {0,2,3,1}), i32[4,2]{0,0,1,1,1,1,0,0}); "
                  "conv = tf.Conv2D(padded, w, strides={1,2,2,1}, padding='VALID'); relu = tf.Relu(conv); "
                  "head = tf.Conv2D(relu, v, strides={1,1,1,1}, padding='SAME'); head");
  graphdef::write(scratch / "before.pb", before);

  const Tensor image = generate_inputs(before, 1).at("image");
  const Tensor nhwc = kernels::transpose(image, {0, 2, 3, 1}).value();
  constexpr std::string_view rest = "f32[4,3,3,2]{0}, k, stride_h=2, stride_w=2, fused_activation_function='RELU'";
  Snapshot right =
      converted(fmt::format("CONV_2D(PAD(t3, i32[4,2]{{0,0,1,1,1,1,0,0}}), {}, padding='VALID')", rest), nhwc);
  const Snapshot after = converted(fmt::format("CONV_2D(t3, {})", rest), nhwc);
  tflite::write(scratch / "right.tflite", right);
  tflite::write(scratch / "after.tflite", after);

  const Type& input = after[after.inputs().front()].results[0];
  const Tensor on_device =
      outputs_of(after, {{"t3", kernels::quantize(nhwc, *input.quantization, input.dtype).value()}}).front();
  numpy::write_npz(scratch / "sample.npz",
                   std::vector<std::pair<std::string, Tensor>>{{"image", image}, {"t8", on_device}});

  edit(right, node_named(right, "t8"), [](NodeData& node) {
    node.op = &opaque_op("custom.VendorConv");
    node.attributes = {{tfl::op_version, 1}};
  });
  tflite::write(scratch / "custom.tflite", right);
}

}  // namespace passlens::test
