#include "core/triage/specimen.h"

#include "core/ir/text.h"
#include "core/ir/verifier.h"
#include "core/kernels/slicing.h"
#include "core/triage/world.h"

namespace passlens::triage {
namespace {

bool computes(const NodeData& node) { return !node.is_boundary() && !node.is(Category::constant); }

void replace_node(Snapshot& graph, const NodeData& node) { graph.put(node.id, std::make_shared<const NodeData>(node)); }

Specimen with_fresh_types(Specimen specimen) {
  for (const NodeId id : specimen.graph.ids()) {
    NodeData node = specimen.graph[id];
    if (!computes(node) && !(node.is(Category::input) && node.region != RegionId())) continue;
    // No op can tell how its result is quantised. One without operands, such as a variable, cannot tell its shape.
    for (Type& type : node.results) {
      if (node.problem.empty() && (node.is(Category::input) || !node.operands.empty()))
        type = type.quantization || node.is(Category::quantization) ? type.with_shape({}) : Type();
    }
    replace_node(specimen.graph, node);
  }
  specimen.graph = with_types(std::move(specimen.graph));
  for (const NodeId id : specimen.ops()) require(specimen.graph[id].problem.empty(), "{}", specimen.graph[id].problem);
  return specimen;
}

Int element_total(const Specimen& specimen) {
  Int total = 0;
  for (const auto& [name, tensor] : specimen.inputs) total += tensor.size();
  for (const NodeId id : specimen.graph.ids()) {
    for (const Type& type : specimen.graph[id].results) total += type.is_static() ? element_count(type.dims()) : 0;
  }
  return total;
}

/// New sizes for old ones.
using Sizes = std::map<Int, Int>;

Ints resized(Ints dims, const Sizes& sizes) {
  for (Int& dim : dims) dim = sizes.contains(dim) ? sizes.at(dim) : dim;
  return dims;
}

Tensor cropped(const Tensor& tensor, const Sizes& sizes) {
  const Ints dims = resized(tensor.dims(), sizes);
  return dims == tensor.dims() ? tensor : kernels::slice(tensor, Ints(dims.size(), 0), dims).value();
}

/// With a scale for each index that is left.
Type cropped(Type type, const Ints& dims) {
  type.shape = dims;
  if (!type.quantization || type.quantization->scales.size() == 1) return type;
  Quantization kept = *type.quantization;
  kept.scales.resize(type.dim(kept.axis));
  kept.zero_points.resize(kept.scales.size());
  type.quantization = std::make_shared<const Quantization>(std::move(kept));
  return type;
}

/// Each of the `merged` dimensions that is a product of neighbours among the `parts` stays their product.
void follow_products(const Ints& parts, const Ints& merged, Sizes& sizes) {
  const Ints smaller = resized(parts, sizes);
  for (std::size_t first = 0; first < parts.size(); ++first) {
    Int was = parts[first];
    Int is = smaller[first];
    for (std::size_t last = first + 1; last < parts.size() && was > 0 && parts[last] > 0; ++last) {
      was *= parts[last];
      is *= smaller[last];
      if (is != was && std::ranges::count(merged, was) > 0) sizes.try_emplace(was, is);
    }
  }
}

Sizes with_products(const Snapshot& graph, Sizes sizes) {
  for (const NodeId id : graph.ids()) {
    const NodeData& node = graph[id];
    const bool is_reshape = node.op->short_name() == "Reshape" || node.op->short_name() == "RESHAPE";
    if (!is_reshape || !node.problem.empty() || !graph.type(node.operands[0]).shape || !node.results[0].shape) continue;
    follow_products(graph.type(node.operands[0]).dims(), node.results[0].dims(), sizes);
    follow_products(node.results[0].dims(), graph.type(node.operands[0]).dims(), sizes);
  }
  return sizes;
}

void remove_unread_nested_nodes(Snapshot& graph) {
  const std::vector<NodeId> order = graph.post_order();
  for (const NodeId id : std::views::reverse(order)) {
    if (!graph.contains(id) || graph[id].region == RegionId() || graph[id].is_boundary() || !graph.uses(id).empty())
      continue;
    for (const NodeId nested : nested_nodes(graph, id)) graph.put(nested, nullptr);
    graph.put(id, nullptr);
  }
}

class Cutter {
 public:
  Cutter(const Specimen& whole, Memo& memo, Int iteration = 0)
      : whole_(whole.graph), world_(whole.graph, whole.inputs, iteration), memo_(memo) {}

  Specimen run(const std::set<NodeId>& kept, const std::function<bool(Use)>& is_output_use) {
    require(!kept.empty(), "nothing is left");
    for (const NodeId id : whole_.post_order()) {
      if (!kept.contains(id)) continue;
      NodeData node = whole_[id];
      for (ValueId& operand : node.operands)
        operand = kept.contains(operand.node) ? ValueId{new_ids_.at(operand.node), operand.result} : stand_in(operand);
      node.region = {};
      new_ids_[id] = part_.graph.append(std::move(node));
      copy_regions(whole_, id, new_ids_[id], [&](NodeData nested) { return part_.graph.append(std::move(nested)); });
    }
    for (const auto& [old_id, new_id] : new_ids_) {
      for (std::uint32_t result = 0; result < whole_[old_id].results.size(); ++result) {
        const auto leaves = [&, value = ValueId{old_id, result}](Use use) {
          return whole_.operand(use) == value && is_output_use(use);
        };
        if (std::ranges::any_of(whole_.uses(old_id), leaves)) add_output({new_id, result});
      }
    }
    require(outputs_ > 0, "no output is left");
    remove_unread_nested_nodes(part_.graph);
    return with_fresh_types(std::move(part_));
  }

 private:
  ValueId stand_in(ValueId value) {
    const auto [entry, is_new] = stand_ins_.try_emplace(value);
    if (!is_new || !value) return entry->second;
    const World::Known& known = world_.at(value);
    // What an op that cannot be evaluated would give is made up, since many faults do not depend on it.
    const Type& type = whole_.type(value);
    Tensor tensor;
    try {
      require(known.term.is_known(), "{}", known.obstacle);
      tensor = memo_.compute(known.term, LoopLimits::stop());
    } catch (const Error&) {
      if (!type.is_static() || type.dtype == DType::unknown || whole_.inputs().empty()) throw;
    }
    const bool is_made_up = !tensor;
    if (is_made_up) tensor = random_tensor(type.dtype, type.dims(), value.node);
    NodeData node{.op = &constant_op(),
                  .name = value_name(whole_[value.node], value.result),
                  .attributes = {{"value", tensor}},
                  .results = {{tensor.dtype(), tensor.dims(), type.quantization}}};
    std::ranges::replace(node.name, ':', '_');
    if (known.varies || is_made_up) {
      node.op = input_op();
      node.attributes = {{"index", Int{std::ssize(part_.inputs)}}};
      if (type.shape) node.results = {type};
      part_.inputs[node.name] = tensor;
    }
    return entry->second = {part_.graph.append(std::move(node))};
  }

  /// A model without inputs of its own may still have a loop, whose carried values vary.
  const Op* input_op() const {
    const std::vector<NodeId> ids = whole_.ids();
    return whole_[*std::ranges::find_if(ids, [&](NodeId id) { return whole_[id].is(Category::input); })].op;
  }

  /// A file knows an output as a node that nothing reads, so one that is read needs a name of its own.
  void add_output(ValueId value) {
    const NodeData& producer = part_.graph[value.node];
    const bool is_last = part_.graph.uses(value.node).empty() && producer.results.size() == 1;
    part_.graph.append({.op = whole_[whole_.outputs().front()].op,
                        .name = is_last ? producer.name : fmt::format("{}/output_{}", producer.name, value.result),
                        .operands = {value},
                        .attributes = {{"index", outputs_++}}});
  }

  const Snapshot& whole_;
  World world_;
  Memo& memo_;
  Specimen part_;
  std::map<NodeId, NodeId> new_ids_;
  std::map<ValueId, ValueId> stand_ins_;
  Int outputs_ = 0;
};

/// The ops that the outputs need.
Specimen pruned(const Specimen& whole, Memo& memo) {
  std::set<NodeId> needed;
  for (const NodeId id : whole.graph.post_order(whole.graph.outputs())) {
    if (computes(whole.graph[id])) needed.insert(id);
  }
  return Cutter(whole, memo).run(needed, [&](Use use) { return whole.graph[use.user].is(Category::output); });
}

}  // namespace

std::vector<NodeId> Specimen::ops() const {
  std::vector<NodeId> ids = graph.post_order();
  std::erase_if(ids, [&](NodeId id) { return !computes(graph[id]); });
  return ids;
}

std::vector<NodeId> Specimen::ops(RegionId region) const {
  std::vector<NodeId> ids = ops();
  std::erase_if(ids, [&](NodeId id) { return graph[id].region != region; });
  return ids;
}

Ints Specimen::sizes() const {
  std::set<Int, std::greater<>> found;
  for (const auto& [name, tensor] : inputs) found.insert(tensor.dims().begin(), tensor.dims().end());
  for (const NodeId id : graph.ids()) {
    for (const Type& type : graph[id].results) {
      if (type.shape && (is_float(type.dtype) || type.quantization))
        found.insert(type.shape->begin(), type.shape->end());
    }
  }
  return {found.begin(), found.lower_bound(1)};
}

bool Specimen::can_run() const try {
  const World world(graph, inputs);
  Terms outputs;
  for (const ValueId value : region_results(graph, {})) outputs.push_back(world.at(value).term);
  if (!std::ranges::all_of(outputs, &Term::is_known)) return false;
  // Only running a loop tells whether it ends.
  if (graph.members({}).size() < graph.ids().size()) Evaluation(LoopLimits::stop()).compute(outputs);
  return true;
} catch (const Error&) {
  return false;
}

Specimen cut(const Specimen& whole, const std::set<NodeId>& kept, Memo& memo, Int iteration) {
  return Cutter(whole, memo, iteration).run(kept, [&](Use use) { return !kept.contains(use.user); });
}

Specimen without_output(const Specimen& whole, NodeId output, Memo& memo) {
  Specimen part = whole;
  part.graph.put(output, nullptr);
  return pruned(part, memo);
}

Specimen bypass(const Specimen& whole, NodeId id, std::size_t slot, Memo& memo) {
  Specimen part = whole;
  for (const Use use : whole.graph.uses(id)) {
    NodeData user = part.graph[use.user];
    user.operands[use.slot] = whole.graph[id].operands[slot];
    replace_node(part.graph, user);
  }
  part = with_fresh_types(std::move(part));
  // A value that grew by a row might now double in each iteration.
  for (const RegionId region : path_to(whole.graph, whole.graph[id].region)) {
    const NodeData& owner = part.graph[region.owner];
    require(owner.op->flow != Flow::loop || std::ranges::all_of(owner.results, &Type::is_static),
            "a carried shape may grow");
  }
  return pruned(part, memo);
}

Specimen with_count(const Specimen& whole, NodeId id, Int count) {
  Specimen part = whole;
  NodeData node = whole.graph[id];
  const bool is_given = node.is(Category::input) && node.region == RegionId() && whole.inputs.contains(node.name);
  require(is_given || node.is(Category::constant), "it has no value of its own");
  const Tensor was = is_given ? whole.inputs.at(node.name) : node.tensor();
  require(is_integer(was.dtype()) && was.size() == 1 && was.at(0) > static_cast<double>(count), "it is no large count");
  const Tensor is = Tensor::filled(was.dtype(), was.dims(), static_cast<double>(count));
  if (is_given) {
    part.inputs[node.name] = is;
  } else {
    node.attributes.set("value", is);
    replace_node(part.graph, node);
  }
  return with_fresh_types(std::move(part));
}

Specimen shrink(const Specimen& whole, Int from, Int to) {
  Specimen part = whole;
  const Sizes sizes = with_products(whole.graph, {{from, to}});
  for (auto& [name, tensor] : part.inputs) tensor = cropped(tensor, sizes);
  for (const NodeId id : whole.graph.ids()) {
    NodeData node = whole.graph[id];
    if (node.is(Category::input) && node.results[0].shape)
      node.results[0].shape = resized(node.results[0].dims(), sizes);
    if (node.is(Category::constant)) {
      const auto is_a_shape = [&](Use use) {
        const NodeData& user = whole.graph[use.user];
        const std::string role = user.op->operands.name(use.slot, user.operands.size());
        return role == "shape" || role == "size" || role == "input_sizes" || role == "output_shape";
      };
      Tensor tensor = node.tensor();
      if (is_float(tensor.dtype()) || node.results[0].quantization) {
        tensor = cropped(tensor, sizes);
      } else if (std::ranges::any_of(whole.graph.uses(id), is_a_shape)) {
        tensor = Tensor::indices(resized(tensor.ints(), sizes), tensor.dtype()).reshaped(tensor.dims());
      }
      node.attributes = {{"value", tensor}};
      node.results = {cropped(node.results[0], tensor.dims())};
    }
    replace_node(part.graph, node);
  }
  part = with_fresh_types(std::move(part));
  require(element_total(part) < element_total(whole), "nothing has shrunk");
  return part;
}

}  // namespace passlens::triage
