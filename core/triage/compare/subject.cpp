#include "core/triage/compare/subject.h"

#include <unordered_set>

#include "core/dialects/tfl.h"
#include "core/eval/interpreter.h"
#include "core/ir/text.h"
#include "core/kernels/quantization.h"
#include "core/triage/world.h"

namespace passlens::pairing {

bool is_layer(const NodeData& node) {
  return (node.is(Category::layer) && node.op->name != "tf.BiasAdd") || node.op->region_count > 0;
}

Term given_term(const Tensor& tensor, Int identity) {
  return {tensor.type(), {}, hash_of(tensor.hash(), identity), [tensor](const Job&) { return tensor; }};
}

Subject::Subject(std::shared_ptr<const Snapshot> graph, RegionId region, const Terms& inputs, const NamedTensors& saved)
    : graph_(std::move(graph)),
      outputs_(graph_->outputs(region)),
      places_(graph_->id_limit(), -1),
      known_(graph_->id_limit()) {
  std::vector<NodeId> roots = graph_->inputs(region);
  for (const NodeId id : roots) {
    known_[id] = {{inputs.at(inputs_.size()), true, true, "no tensor was given for an input"}};
    inputs_.push_back({id});
  }
  roots.insert(roots.end(), outputs_.begin(), outputs_.end());
  int next_place = 0;
  for (const NodeId id : graph_->post_order(roots)) {
    places_[id] = next_place++;
    if (!(*graph_)[id].is_boundary()) learn((*graph_)[id], saved);
  }
}

void Subject::learn(const NodeData& node, const NamedTensors& saved) {
  Known known;
  Terms operands;
  for (const ValueId operand : node.operands) {
    const Known source = operand ? at(operand) : Known();
    operands.push_back(source.term);
    known.varies |= source.varies;
    if (operand && !source.term && known.obstacle.empty()) known.obstacle = source.obstacle;
  }
  Terms results(node.results.size());
  try {
    if (known.obstacle.empty()) results = interpret(*graph_, node, operands);
    const auto varies = [&](ValueId operand) { return at(operand).varies; };
    if (known.varies && known.obstacle.empty())
      known.varies = !triage::needs_only_shapes(*graph_, node, operands, varies);
  } catch (const Error& error) {
    known.obstacle = intern(error.what());
  }
  for (std::uint32_t i = 0; i < results.size(); ++i) {
    const ValueId value{node.id, i};
    Known& result = known_[node.id].emplace_back(known);
    result.term = results[i].is_known() ? results[i] : Term();
    if (const auto found = result.term ? saved.end() : saved.find(name(value)); found != saved.end()) {
      const Stored numbers{given_term(found->second, node.id),
                           in_units_of(found->second.type(), type(value)).quantization};
      require(merge(Type{.shape = node.results[i].shape}, numbers.raw.type()).has_value(),
              "the saved tensor '{}' is {}, but the model has {} there", found->first, numbers.raw.type(),
              node.results[i]);
      result = {node.results[i].dtype == DType::unknown ? numbers.raw : numbers.stored_as(node.results[i]), true, true};
    }
    const auto reads_it = [&](Use use) { return graph_->operand(use) == value; };
    if (result.varies && std::ranges::any_of(graph_->uses(node.id), reads_it)) values_.push_back(value);
  }
}

Type Subject::type(ValueId value) const {
  const Type& declared = graph_->type(value);
  const Term& term = at(value).term;
  return term ? Type{term.dtype(), term.dims(), declared.quantization} : declared;
}

Range Subject::range(ValueId value) const {
  const Type& type = graph_->type(value);
  if (!type.quantization || type.quantization->scales.size() != 1 || size_of(type.dtype) > 2) return {};
  const kernels::Bounds bounds = kernels::bounds_of(type.dtype);
  const auto real = [&](Int raw) {
    return static_cast<double>(raw - type.quantization->zero_points.at(0)) * step_of(type);
  };
  const NodeData& node = (*graph_)[value.node];
  const Attribute* fused = node.attributes.find(tfl::activation);
  const bool is_activated = node.is(Category::activation) || (fused != nullptr && *fused != "NONE");
  const double rounded_off = step_of(type) / 2;
  return {is_activated && real(bounds.low) == 0 ? -HUGE_VAL : real(bounds.low) - rounded_off,
          real(bounds.high) + rounded_off};
}

Stored Subject::numbers(ValueId value) const {
  const Known& known = at(value);
  require(static_cast<bool>(known.term), "{}",
          known.obstacle.empty() ? "'" + name(value) + "' is not implemented" : known.obstacle);
  return {known.term, graph_->type(value).quantization};
}

std::string Subject::name(ValueId value) const { return value_name((*graph_)[value.node], value.result); }

Region Subject::region_behind(ValueId root, const std::function<bool(ValueId)>& stops, std::size_t most_nodes) const {
  Region region;
  std::unordered_set<ValueId> seen;
  std::unordered_set<NodeId> entered;
  const auto visit = [&](ValueId value) {
    if (!value || !at(value).varies || !seen.insert(value).second) return;
    if ((*graph_)[value.node].is(Category::input) || stops(value)) {
      region.boundary.push_back(value);
    } else if (entered.insert(value.node).second) {
      region.nodes.push_back(value.node);
    }
  };
  visit(root);
  for (std::size_t next = 0; next < region.nodes.size() && region.is_whole; ++next) {
    const NodeData& node = (*graph_)[region.nodes[next]];
    region.layers += is_layer(node) ? 1 : 0;
    std::ranges::for_each(node.operands, visit);
    region.is_whole = region.nodes.size() <= most_nodes;
  }
  std::ranges::sort(region.nodes, {}, [&](NodeId id) { return place(id); });
  return region;
}

}  // namespace passlens::pairing
