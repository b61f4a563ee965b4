#include "core/formats/graphdef/importer.h"
#include "core/ir/regions.h"

namespace passlens::graphdef {
namespace {

Attributes without(const Attributes& attributes, std::initializer_list<std::string_view> names) {
  Attributes kept;
  for (const auto& [name, value] : attributes) {
    if (std::ranges::count(names, name) == 0) kept.set(name, value);
  }
  return kept;
}

/// Where a list comes from, before any identities and loops that it went through.
const NodeData& origin_of(const Snapshot& graph, ValueId list) {
  const auto passes_it_on = [](const NodeData& node) {
    return node.is(Category::control) && node.op->flow != Flow::conditional;
  };
  while (passes_it_on(graph[list.node]) && list.result < graph[list.node].operands.size())
    list = graph[list.node].operands[list.result];
  return graph[list.node];
}

/// A TensorArray learns the shape of its items when one is written, and so only the node that stacks them states it.
/// A list is a tensor here, which needs that shape from the start.
void settle_list_shapes(Snapshot& graph) {
  const auto shape_rank = [&](const NodeData& node, std::string_view op, std::size_t slot) {
    if (node.op->name != op || node.operands.size() != 2) return Int{-1};
    const NodeData& shape = graph[node.operands[slot].node];
    return shape.is(Category::constant) ? shape.tensor().rank() : -1;
  };
  for (const NodeId id : graph.ids()) {
    if (shape_rank(graph[id], "tf.TensorListStack", 1) != 1) continue;
    NodeData list = origin_of(graph, graph[id].operands[0]);
    if (shape_rank(list, "tf.TensorListReserve", 0) != 0) continue;
    list.operands[0] = graph[id].operands[1];
    graph.put(list.id, std::make_shared<const NodeData>(list));
  }
}

class RegionImporter {
 public:
  RegionImporter(Snapshot& graph, const Functions& functions, Allowance& allowance)
      : graph_(graph), functions_(functions), allowance_(allowance) {}

  void run() {
    // New nodes join the end, so nested regions get their turn too.
    for (NodeId id = 0; id < graph_.id_limit(); ++id) {
      if (graph_[id].op->flow == Flow::none) continue;
      NodeData owner = graph_[id];
      for (const RegionId region : regions_of(owner)) concerning(owner.name, [&] { add_region(owner, region); });
      owner.attributes =
          without(owner.attributes, {function_attribute(*owner.op, 0), function_attribute(*owner.op, 1)});
      graph_.put(id, std::make_shared<const NodeData>(std::move(owner)));
    }
  }

 private:
  void add_region(const NodeData& owner, RegionId region) {
    const std::string_view role = function_attribute(*owner.op, region.index);
    const std::string& name = owner.attributes.get(role).text();
    require(functions_.contains(name), "its {} is the function '{}', which the file does not have", role, name);
    const Snapshot part =
        concerning(name, [&] { return import_function({*functions_.at(name), functions_, allowance_}, allowance_); });
    const NodeId first = graph_.id_limit();
    for (const NodeId id : part.ids()) {
      NodeData node = part[id];
      node.region = region;
      for (ValueId& operand : node.operands) operand.node += first;
      // The shapes that a loop states for its results hold in every iteration.
      if (node.is(Category::input) && owner.op->flow == Flow::loop && node.index() < std::ssize(owner.results))
        node.results[0].shape = owner.results[node.index()].shape;
      graph_.append(std::move(node));
    }
  }

  Snapshot& graph_;
  const Functions& functions_;
  Allowance& allowance_;
};

}  // namespace

void translate_control_flow(NodeData& node, const NodeDef& source) {
  const std::string_view listed = node.op->flow == Flow::loop ? "T" : "Tout";
  const Attr* dtypes = find_attr(source, listed);
  const Attr* shapes = find_attr(source, "output_shapes");
  require(dtypes != nullptr, "it has no {}", listed);
  for (std::uint32_t region = 0; region < node.op->region_count; ++region) {
    const std::string_view role = function_attribute(*node.op, region);
    const Attr* function = find_attr(source, role);
    require(function != nullptr && function->has_func(), "it has no {}", role);
    node.attributes.set(role, function->func().name());
  }
  node.results.clear();
  for (int i = 0; i < dtypes->list().type_size(); ++i) {
    Type& type = node.results.emplace_back(Type{to_dtype(dtypes->list().type(i))});
    // The shape of a list is that of its handle, and says nothing about the items.
    if (type.dtype != DType::unknown && shapes != nullptr && i < shapes->list().shape_size())
      type.shape = to_shape(shapes->list().shape(i));
  }
  node.attributes = without(node.attributes, {"T", "Tin", "Tout", "Tcond", "output_shapes", "parallel_iterations"});
}

void import_regions(Snapshot& graph, const Functions& functions, Allowance& allowance) {
  RegionImporter(graph, functions, allowance).run();
  settle_list_shapes(graph);
}

}  // namespace passlens::graphdef
