#include "tests/support/model_pairs.h"

#include <cmath>

#include "core/eval/statistics.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"

namespace passlens::test {
namespace {

std::shared_ptr<const Quantization> grid(double scale, Int zero_point = 0) {
  return std::make_shared<const Quantization>(Quantization{{static_cast<float>(scale)}, {zero_point}});
}

/// Gives a node a copy of its own of a constant operand.
void quantize_operand(Snapshot& graph, NodeData& node, std::size_t slot, double scale, DType dtype) {
  NodeData constant = graph[node.operands[slot].node];
  std::vector<double> steps(constant.tensor().size());
  for (Int i = 0; i < std::ssize(steps); ++i) steps[i] = std::round(constant.tensor().at(i) / scale);
  constant.attributes.set("value", Tensor::of(dtype, constant.tensor().dims(), steps));
  constant.results = {{dtype, constant.tensor().dims(), grid(scale)}};
  constant.name = fmt::format("{}/{}", node.name, slot);
  node.operands[slot] = {graph.append(std::move(constant))};
}

}  // namespace

Snapshot named_graph(std::string_view text) {
  Written written(text);
  for (const auto& [name, value] : written.named) {
    NodeData node = written.graph[value.node];
    node.name = name;
    written.graph.put(node.id, std::make_shared<const NodeData>(node));
  }
  return written.graph;
}

NodeId node_named(const Snapshot& graph, std::string_view name) {
  for (const NodeId id : graph.ids()) {
    if (graph[id].name == name) return id;
  }
  fail("there is no node called '{}'", name);
}

Snapshot quantized(const Snapshot& floats, const NamedTensors& inputs) {
  Snapshot graph = floats;
  Interpreter interpreter = interpreter_of(floats, inputs);
  for (const NodeId id : floats.post_order(floats.outputs())) {
    NodeData node = floats[id];
    if (node.is(Category::constant) || node.is(Category::output)) continue;
    const Statistics seen = statistics_of(interpreter.term({id}).value());
    const double low = std::min(seen.min, 0.0);
    const double scale = (std::max(seen.max, 0.0) - low) / 255;
    node.results[0].dtype = DType::i8;
    node.results[0].quantization = node.op->keeps_quantization ? graph.type(node.operands[0]).quantization
                                                               : grid(scale, std::lround(-128 - (low / scale)));
    if (node.is(Category::layer)) {
      const Statistics weights = statistics_of(floats[node.operands[1].node].tensor());
      const auto weight_scale = static_cast<float>(std::max(-weights.min, weights.max) / 127);
      quantize_operand(graph, node, 1, weight_scale, DType::i8);
      quantize_operand(graph, node, 2, weight_scale * graph.type(node.operands[0]).quantization->scales[0], DType::i32);
    }
    graph.put(id, std::make_shared<const NodeData>(node));
  }
  for (const NodeId id : graph.ids()) {
    if (graph[id].is(Category::constant) && graph.uses(id).empty()) graph.put(id, nullptr);
  }
  return graph;
}

}  // namespace passlens::test
