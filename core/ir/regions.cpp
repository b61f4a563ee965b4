#include "core/ir/regions.h"

#include <unordered_map>

#include "core/ir/limits.h"

namespace passlens {

std::vector<RegionId> regions_of(const NodeData& node) {
  std::vector<RegionId> regions(node.op->region_count);
  for (std::uint32_t index = 0; index < regions.size(); ++index) regions[index] = {node.id, index};
  return regions;
}

std::string region_name(const Op& op, std::uint32_t index) {
  if (op.flow == Flow::conditional) return index == then_region ? "then branch" : "else branch";
  if (op.flow == Flow::loop) return index == condition_region ? "condition" : "body";
  return fmt::format("region {}", index);
}

std::vector<RegionId> path_to(const Snapshot& graph, RegionId region) {
  std::vector<RegionId> path;
  for (; region != RegionId(); region = graph[region.owner].region) {
    require(path.size() < deepest_nesting, "regions are nested deeper than the limit of {}", deepest_nesting);
    path.insert(path.begin(), region);
  }
  return path;
}

std::vector<NodeId> nested_nodes(const Snapshot& graph, NodeId owner) {
  std::vector<NodeId> found{owner};
  for (std::size_t next = 0; next < found.size();) {
    for (const RegionId region : regions_of(graph[found[next++]]))
      std::ranges::copy(graph.in_order(region), std::back_inserter(found));
  }
  found.erase(found.begin());
  return found;
}

std::vector<ValueId> region_results(const Snapshot& graph, RegionId region) {
  std::vector<ValueId> results;
  for (const NodeId id : graph.outputs(region)) results.push_back(graph[id].operands.at(0));
  return results;
}

std::vector<bool> invariant_arguments(const Snapshot& graph, const NodeData& owner) {
  if (owner.operands.empty()) return {};  // A file may leave out even the condition.
  std::vector<bool> is_invariant(owner.operands.size() - first_argument_slot(*owner.op), true);
  if (owner.op->flow != Flow::loop) return is_invariant;
  const std::vector<NodeId> inputs = graph.inputs({owner.id, body_region});
  const std::vector<ValueId> results = region_results(graph, {owner.id, body_region});
  for (std::size_t i = 0; i < is_invariant.size(); ++i) {
    if (i >= inputs.size() || i >= results.size()) return std::vector<bool>(is_invariant.size());
    ValueId value = results[i];
    // The other ops of this category are identities.
    while (graph[value.node].is(Category::control) && graph[value.node].op->region_count == 0 &&
           graph[value.node].problem.empty() && value.result < graph[value.node].operands.size()) {
      value = graph[value.node].operands[value.result];
    }
    is_invariant[i] = value.node == inputs[i];
  }
  return is_invariant;
}

void copy_regions(const Snapshot& graph, NodeId owner, NodeId new_owner, const std::function<NodeId(NodeData)>& add) {
  std::unordered_map<NodeId, NodeId> copies{{owner, new_owner}};
  for (const NodeId id : nested_nodes(graph, owner)) {
    NodeData node = graph[id];
    node.region.owner = copies.at(node.region.owner);
    for (ValueId& operand : node.operands) {
      require(!operand || copies.contains(operand.node), "'{}' reads a value of another region", node.name);
      if (operand) operand.node = copies[operand.node];
    }
    copies[id] = add(std::move(node));
  }
}

void verify_condition(const Op& op, const Type& type) {
  const bool is_flag = type.dtype == DType::boolean || type.dtype == DType::unknown;
  const auto may_be_one = [](Int dim) { return dim == 1 || dim == unknown_dim; };
  const bool is_single =
      !type.shape || (op.needs_scalar_condition ? type.has_rank(0) : std::ranges::all_of(type.dims(), may_be_one));
  require(is_flag && is_single, "its condition must be {} bool, not {}",
          op.needs_scalar_condition ? "a scalar" : "a single", type);
}

}  // namespace passlens
