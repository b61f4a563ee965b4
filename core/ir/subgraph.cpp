#include "core/ir/subgraph.h"

#include <fmt/ranges.h>

#include "core/ir/text.h"

namespace passlens {

Subgraph::Subgraph(Node owner, std::uint32_t index) : owner_(owner), index_(index) {
  if (index >= owner.op().region_count) fail("{} has {} regions", describe(owner.data()), owner.op().region_count);
}

std::vector<Value> Subgraph::arguments() const {
  std::vector<Value> found;
  for (const NodeId input : owner_.graph().snapshot().inputs(id())) {
    owner_.graph().reads().types.push_back(input);
    found.emplace_back(owner_.graph(), ValueId{input});
  }
  return found;
}

std::vector<Value> Subgraph::results() const {
  std::vector<Value> found;
  for (const NodeId output : owner_.graph().snapshot().outputs(id()))
    found.push_back(Node(owner_.graph(), output).input(0));
  return found;
}

std::vector<Node> Subgraph::nodes() const {
  std::vector<Node> found;
  for (const NodeId member : owner_.graph().snapshot().in_order(id())) {
    const Node node(owner_.graph(), member);
    if (!node.data().is_boundary()) found.push_back(node);
  }
  return found;
}

std::vector<Value> Subgraph::copy_out(const std::vector<Value>& wanted, const std::vector<Value>& arguments,
                                      std::string_view suffix, Source where) const {
  Graph& graph = owner_.graph();
  const std::vector<Value> own = this->arguments();
  require(own.size() == arguments.size(), "the region takes {} arguments, not {}", own.size(), arguments.size());
  std::unordered_map<ValueId, ValueId> copies{{ValueId(), ValueId()}};
  for (std::size_t i = 0; i < own.size(); ++i) copies[own[i].id()] = arguments[i].id();
  std::vector<NodeId> roots;
  for (const Value value : wanted) {
    require(value.producer().data().region == id(), "only a value of the region can be copied out of it");
    roots.push_back(value.id().node);
  }
  for (const NodeId member : graph.snapshot().post_order(roots)) {
    NodeData node = Node(graph, member).data();
    if (node.is(Category::input)) continue;
    node.name += suffix;
    node.region = owner_.data().region;
    for (ValueId& operand : node.operands) operand = copies.at(operand);
    const NodeId copy = graph.copy(node, where);
    for (std::uint32_t result = 0; result < node.results.size(); ++result) copies[{member, result}] = {copy, result};
  }
  std::vector<Value> found(wanted.size());
  std::ranges::transform(wanted, found.begin(), [&](Value value) { return Value(graph, copies.at(value.id())); });
  return found;
}

Value Subgraph::copy_in(Value constant, Source where) const {
  NodeData node = constant.producer().data();
  if (!constant.is_constant()) fail("{} is not a constant", describe(node));
  node.region = id();
  return {owner_.graph(), {owner_.graph().copy(std::move(node), where)}};
}

Value Subgraph::add_argument(const Type& type, std::string name, Source where) const {
  Graph& graph = owner_.graph();
  const std::vector<NodeId> others = graph.snapshot().inputs(id());
  require(!others.empty(), "the region has no arguments to add one to");
  NodeData input{.op = graph.snapshot()[others[0]].op,
                 .name = std::move(name),
                 .attributes = {{"index", Int{std::ssize(others)}}},
                 .results = {type}};
  return {graph, {graph.create_in(id(), std::move(input), where)}};
}

void Subgraph::add_result(Value value, std::string name, Source where) const {
  Graph& graph = owner_.graph();
  const std::vector<NodeId> others = graph.snapshot().outputs(id());
  require(!others.empty(), "the region has no results to add one to");
  graph.create_in(id(),
                  {.op = graph.snapshot()[others[0]].op,
                   .name = std::move(name),
                   .operands = {value.id()},
                   .attributes = {{"index", Int{std::ssize(others)}}}},
                  where);
}

Node with_only_arguments(Node owner, const std::vector<std::size_t>& kept, Source where) {
  Graph& graph = owner.graph();
  const NodeData& old = owner.data();
  const bool is_loop = old.op->flow == Flow::loop;
  NodeData node{.op = old.op, .name = {}, .attributes = old.attributes};
  if (!is_loop) {
    node.operands = {old.operands.at(0)};
    node.results = old.results;
  }
  std::vector<std::string> names;
  for (const std::size_t index : kept) {
    node.operands.push_back(old.operands.at(first_argument_slot(*old.op) + index));
    if (!is_loop) continue;
    node.results.push_back(old.results.at(index));
    if (index != kept.front()) names.push_back(value_name(old, static_cast<std::uint32_t>(index)));
  }
  if (is_loop && old.attributes.find("result_names") != nullptr)
    node.attributes.set("result_names", fmt::to_string(fmt::join(names, "\t")));
  const NodeId id = graph.create_in(old.region, std::move(node), where);
  graph.move_regions(old.id, id);

  const auto renumber = [&](const std::vector<NodeId>& ports) {
    for (std::size_t index = 0; index < ports.size(); ++index) {
      const auto place = std::ranges::lower_bound(kept, index);
      if (place == kept.end() || *place != index) {
        graph.erase(ports[index], where);
      } else if (place - kept.begin() != static_cast<Int>(index)) {
        graph.set_attribute(ports[index], "index", Int{place - kept.begin()}, where);
      }
    }
  };
  if (is_loop) renumber(graph.snapshot().outputs({id, body_region}));
  for (const RegionId region : regions_of(graph.snapshot()[id])) renumber(graph.snapshot().inputs(region));
  return {graph, id};
}

Node owner_of(Node node) { return {node.graph(), node.data().region.owner}; }

}  // namespace passlens
