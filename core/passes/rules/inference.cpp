#include "core/ir/verifier.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

void infer_element_types(Graph& graph) {
  for (const NodeData& inferred : infer_all(graph.snapshot())) {
    const NodeData& node = graph.snapshot()[inferred.id];
    std::vector<Type> types = node.results;
    for (std::size_t i = 0; i < types.size(); ++i) types[i].dtype = inferred.results[i].dtype;
    if (types != node.results) graph.set_types(node.id, std::move(types), node.problem, Here::current());
  }
}

/// Also marks each node that contradicts its op.
void infer_shapes(Graph& graph) {
  for (NodeData& node : infer_all(graph.snapshot())) {
    graph.set_types(node.id, std::move(node.results), std::move(node.problem), Here::current());
  }
}

}  // namespace

Pass type_inference() { return {"TypeInferencePass", {}, Pass::Switch::never, infer_element_types}; }

Pass shape_inference() { return {"ShapeInferencePass", {}, Pass::Switch::never, infer_shapes}; }

}  // namespace passlens::passes
