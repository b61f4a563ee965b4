#include "core/ir/node.h"

#include "core/ir/text.h"

namespace passlens {

Graph& Value::graph() const {
  require(graph_ != nullptr && *this, "an optional operand is absent");
  return *graph_;
}

Node Value::producer() const { return *this ? Node(*graph_, id_.node) : Node(); }

const Type& Value::type() const {
  graph().reads().types.push_back(id_.node);
  return graph_->snapshot().type(id_);
}

bool Value::is_constant() const {
  if (!*this) return false;
  graph_->reads().types.push_back(id_.node);
  const NodeData& node = graph_->snapshot()[id_.node];
  return node.is(Category::constant) && node.problem.empty();
}

const Tensor& Value::constant() const {
  if (!is_constant()) fail("{} is not a constant", describe(producer().data()));
  return producer().data().tensor();
}

std::size_t Value::use_count() const {
  const Snapshot& nodes = graph().snapshot();
  if (!nodes.contains(id_) || nodes[id_.node].results.size() > 1) return uses().size();
  graph_->reads().uses.push_back(id_.node);
  return nodes.uses(id_.node).size();
}

std::vector<Use> Value::uses() const {
  graph().reads().uses.push_back(id_.node);
  std::vector<Use> found;
  for (const Use use : graph_->snapshot().uses(id_.node)) {
    if (graph_->snapshot().operand(use) == id_) found.push_back(use);
  }
  return found;
}

std::vector<Node> Value::users() const {
  std::vector<Node> found;
  for (const Use use : uses()) {
    if (found.empty() || found.back().id() != use.user) found.emplace_back(*graph_, use.user);
  }
  return found;
}

Operand::Operand(Node node) : content_(node.output()) {
  if (node.output_count() != 1) fail("{} has {} results: say which", describe(node.data()), node.output_count());
}

Graph* Operand::graph() const {
  const Value* value = std::get_if<Value>(&content_);
  return value != nullptr && *value ? &value->graph() : nullptr;
}

ValueId Operand::resolve(Graph& graph, const Source& where, NodeId beside) const {
  if (const Value* value = std::get_if<Value>(&content_)) return value->id();
  NodeData constant{.op = &constant_op(), .name = {}, .attributes = {{"value", std::get<Tensor>(content_)}}};
  if (!graph.snapshot().contains(beside)) return {graph.create(std::move(constant), where)};
  return {graph.create_in(graph.snapshot()[beside].region, std::move(constant), where)};
}

Graph& Node::graph() const {
  require(graph_ != nullptr && *this, "there is no such node");
  return *graph_;
}

const NodeData& Node::data() const {
  std::vector<NodeId>& read = graph().reads().definitions;
  if (read.empty() || read.back() != id_) read.push_back(id_);
  return graph_->snapshot()[id_];
}

Value Node::input(std::size_t slot) const {
  const OperandList& operands = data().operands;
  return slot < operands.size() ? Value(*graph_, operands[slot]) : Value();
}

Operands Node::inputs() const {
  Operands all;
  for (const ValueId operand : data().operands) all.emplace_back(Value(*graph_, operand));
  return all;
}

Value Node::output(std::size_t index) const {
  const NodeData& node = graph().snapshot()[id_];
  if (index >= node.results.size()) fail("{} has only {} results", describe(node), node.results.size());
  return {*graph_, {.node = id_, .result = static_cast<std::uint32_t>(index)}};
}

void Node::set(std::string_view attribute, Attribute value, Source where) const {
  graph().set_attribute(id_, attribute, std::move(value), where);
}

void Node::set_input(std::size_t slot, const Operand& value, Source where) const {
  const NodeId first_new = graph().snapshot().id_limit();
  const Value old = input(slot);
  const Value now(graph(), value.resolve(graph(), where, id_));
  // Integers that take the place of quantised ones are meant on the same scale, as with `replace`.
  if (old && now && now.id().node >= first_new && old.type().quantization && old.type().dtype == now.type().dtype)
    now.producer().set_quantization(old.type().quantization, 0, where);
  graph().set_operand(id_, slot, now.id(), where);
}

void Node::set_quantization(std::shared_ptr<const Quantization> quantization, std::size_t result, Source where) const {
  std::vector<Type> types = data().results;
  types[output(result).id().result].quantization = std::move(quantization);
  graph().set_types(id_, std::move(types), data().problem, where);
}

Node Node::clone(Source where) const {
  const NodeData& original = data();
  NodeData copy{.op = original.op,
                .name = {},
                .operands = original.operands,
                .attributes = original.attributes,
                .results = original.results};
  if (original.op->region_count == 0) return {*graph_, graph_->create_in(original.region, std::move(copy), where)};
  copy.id = id_;
  copy.region = original.region;
  return {*graph_, graph_->copy(std::move(copy), where)};
}

Node Node::as(const Op& other, Attributes with, Source where) const {
  NodeData node{.op = &other, .name = {}, .operands = data().operands, .attributes = std::move(with)};
  const bool takes_regions = other.region_count > 0 && other.region_count == op().region_count;
  if (other.category == Category::input || takes_regions) node.results = data().results;
  const NodeId id = graph_->create_in(data().region, std::move(node), where);
  if (takes_regions) graph_->move_regions(id_, id);
  return {*graph_, id};
}

Node create(Graph& graph, const Op& op, const Operands& operands, Attributes attributes, const Source& where) {
  NodeData node{.op = &op, .name = {}, .attributes = std::move(attributes)};
  const auto placed = std::ranges::find_if(operands, &Operand::graph);
  const NodeId beside = placed != operands.end() ? placed->resolve(graph, where).node : no_node;
  for (const Operand& operand : operands) node.operands.push_back(operand.resolve(graph, where, beside));
  return {graph, graph.create(std::move(node), where)};
}

Node create(const Op& op, const Operands& operands, Attributes attributes, Source where) {
  const auto placed = std::ranges::find_if(operands, &Operand::graph);
  require(placed != operands.end(), "a new {} needs an operand that is in the graph", op.name);
  return create(*placed->graph(), op, operands, std::move(attributes), where);
}

void Replacement::with(Node replacement) const {
  if (node_.output_count() == 0) {
    node_.graph().replace({node_.id()}, {replacement.id()}, where_);
    return;
  }
  Operands results;
  for (std::size_t i = 0; i < replacement.output_count(); ++i) results.emplace_back(replacement.output(i));
  with_each(results);
}

void Replacement::with_each(const Operands& replacements) const {
  Graph& graph = node_.graph();
  const std::size_t count = result_ ? 1 : node_.output_count();
  require(replacements.size() <= count, "{} values cannot replace {}", replacements.size(), count);
  for (std::size_t i = replacements.size(); i < count; ++i) {
    require(node_.output(result_.value_or(i)).use_count() == 0, "result {} is in use, and has no replacement", i);
  }
  for (std::uint32_t i = 0; i < replacements.size(); ++i) {
    const ValueId replacement = replacements[i].resolve(graph, where_, node_.id());
    require(static_cast<bool>(replacement), "an absent value cannot replace anything");
    graph.replace({.node = node_.id(), .result = result_.value_or(i)}, replacement, where_);
  }
}

}  // namespace passlens
