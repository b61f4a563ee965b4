// Nodes and values in Lua, under their C++ names. Operands and results count from 1, as Lua's lists do.

#include "core/ir/subgraph.h"
#include "core/ir/text.h"
#include "core/passes/rules/matching.h"
#include "core/scripting/script.h"

namespace passlens::lua {
namespace {

constexpr const char* node_type = "node";
constexpr const char* value_type = "value";
constexpr const char* replacement_type = "replacement";
constexpr const char* handle_cache = "handles";

/// One handle for each node and each value, so that they work as keys of a table.
int push_handle(lua_State* lua, const char* type, ValueId id) {
  if (!id) return push_nil(lua);
  const lua_Integer key = (lua_Integer{id.node} << 24U) + (std::string_view(type) == node_type ? 0 : id.result + 1);
  lua_getfield(lua, LUA_REGISTRYINDEX, handle_cache);
  if (lua_rawgeti(lua, -1, key) == LUA_TNIL) {
    lua_pop(lua, 1);
    push_object(lua, type, id);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, key);
  }
  lua_remove(lua, -2);
  return 1;
}

const ValueId* find_handle(lua_State* lua, int index) {
  const auto* node = find_object<ValueId>(lua, index, node_type);
  return node != nullptr ? node : find_object<ValueId>(lua, index, value_type);
}

/// A number becomes a constant of `dtype`, and `false` leaves an optional operand out.
Operand to_operand(lua_State* lua, int index, DType dtype) {
  if (find_handle(lua, index) != nullptr) return to_value(lua, index);
  if (lua_isboolean(lua, index) && lua_toboolean(lua, index) == 0) return Value();
  require(!lua_isnoneornil(lua, index), "a value, a tensor or a number is needed, not nil");
  return to_tensor(lua, index, dtype);
}

std::size_t to_slot(lua_State* lua, int index) {
  const Int position = lua_isnoneornil(lua, index) ? 1 : to_integer(lua, index, "a position");
  require(position >= 1, "operands and results count from 1");
  return position - 1;
}

DType dtype_near(Node node) { return node.output_count() > 0 ? node.type().dtype : node.input(0).type().dtype; }

int field(lua_State* lua) {
  const std::string key = to_text(lua, 2, "a field's name");
  if (key == "id") return push(lua, Int{find_handle(lua, 1)->node});
  if (key == "op") return push(lua, to_node(lua, 1).op().name);
  if (key == "name")
    return push(lua, std::string_view(to_node(lua, 1).graph().snapshot()[find_handle(lua, 1)->node].name));
  luaL_getmetafield(lua, 1, "methods");
  require(lua_getfield(lua, -1, key.c_str()) != LUA_TNIL, "a node or a value has no field '{}'", key);
  return 1;
}

int text(lua_State* lua) {
  const std::string name = label(to_node(lua, 1).data());
  const auto* value = find_object<ValueId>(lua, 1, value_type);
  return push(lua, std::string_view(value != nullptr ? fmt::format("{}:{}", name, value->result) : name));
}

int equals(lua_State* lua) {
  const ValueId* a = find_handle(lua, 1);
  const ValueId* b = find_handle(lua, 2);
  return push(lua, a != nullptr && b != nullptr && *a == *b);
}

int attribute(lua_State* lua) {
  const Attribute* found = to_node(lua, 1).attributes().find(to_text(lua, 2, "an attribute's name"));
  return found != nullptr ? push(lua, *found) : push_nil(lua);
}

int attributes(lua_State* lua) {
  const Node node = to_node(lua, 1);
  lua_newtable(lua);
  for (const AttributeSpec& spec : node.op().attributes) {
    push(lua, spec.name);
    push(lua, node.get(spec.name));
    lua_rawset(lua, -3);
  }
  return 1;
}

int set(lua_State* lua) {
  const Node node = to_node(lua, 1);
  const std::string name = to_text(lua, 2, "an attribute's name");
  node.set(name, to_attribute(lua, 3, node.op(), name), edit_here(lua));
  return 0;
}

int set_input(lua_State* lua) {
  const Node node = to_node(lua, 1);
  const Value old = node.input(to_slot(lua, 2));
  node.set_input(to_slot(lua, 2), to_operand(lua, 3, old ? old.type().dtype : dtype_near(node)), edit_here(lua));
  return 0;
}

int recast(lua_State* lua) {
  const Op& op = op_named(to_text(lua, 2, "the op"));
  return push(lua, to_node(lua, 1).as(op, to_attributes(lua, 3, op), edit_here(lua)));
}

int inputs(lua_State* lua) {
  const Node node = to_node(lua, 1);
  return push_list(lua, node.input_count(),
                   [&](std::size_t slot) { node.input(slot) ? push_value(lua, node.input(slot)) : push(lua, false); });
}

int users(lua_State* lua) {
  const std::vector<Node> nodes = to_value(lua, 1).users();
  return push_list(lua, nodes.size(), [&](std::size_t i) { push(lua, nodes[i]); });
}

int shape(lua_State* lua) {
  const Type& type = to_value(lua, 1).type();
  return type.shape ? push(lua, *type.shape) : push_nil(lua);
}

/// It must not read a value's producer: the check injects only above the nodes that a rule has read.
int is_constant(lua_State* lua) {
  const bool is_one_value = find_object<ValueId>(lua, 1, value_type) != nullptr || to_node(lua, 1).output_count() == 1;
  return push(lua, is_one_value && to_value(lua, 1).is_constant());
}

int per_channel(lua_State* lua) {
  const Tensor constant = find_handle(lua, 1) != nullptr ? to_value(lua, 1).constant() : to_tensor(lua, 1, DType::f32);
  const Tensor vector = passes::per_channel(constant, to_value(lua, 2).type());
  return vector ? push(lua, vector) : push_nil(lua);
}

int create_node(lua_State* lua) {
  const Op& op = op_named(to_text(lua, 1, "the op"));
  std::optional<DType> dtype;
  for_each_item(lua, 2, "the operands", [&] {
    if (!dtype && find_handle(lua, -1) != nullptr) dtype = to_value(lua, -1).type().dtype;
  });
  Operands operands;
  for_each_item(lua, 2, "the operands", [&] { operands.push_back(to_operand(lua, -1, dtype.value_or(DType::f32))); });
  return push(lua, create(Script::of(lua).graph(), op, operands, to_attributes(lua, 3, op), edit_here(lua)));
}

int create_constant(lua_State* lua) {
  return push(lua, create(Script::of(lua).graph(), constant_op(), {}, {{"value", to_tensor(lua, 1, DType::f32)}},
                          edit_here(lua)));
}

struct PendingReplacement {
  ValueId old;
  bool is_whole_node;
  Source where;
};

int begin_replace(lua_State* lua) {
  to_node(lua, 1);
  return push_object(
      lua, replacement_type,
      PendingReplacement{*find_handle(lua, 1), find_object<ValueId>(lua, 1, node_type) != nullptr, edit_here(lua)});
}

int finish_replace(lua_State* lua) {
  const auto* pending = find_object<PendingReplacement>(lua, 1, replacement_type);
  require(pending != nullptr, "write replace(old):with(new), with a colon");
  const Node old(Script::of(lua).graph(), pending->old.node);
  const Replacement replacement =
      pending->is_whole_node ? replace(old, pending->where) : replace(old.output(pending->old.result), pending->where);
  if (find_object<ValueId>(lua, 2, node_type) != nullptr) {
    replacement.with(to_node(lua, 2));
  } else if (lua_istable(lua, 2)) {
    Operands each;
    for_each_item(lua, 2, "the replacements", [&] { each.push_back(to_operand(lua, -1, dtype_near(old))); });
    replacement.with_each(each);
  } else {
    replacement.with(to_operand(lua, 2, dtype_near(old)));
  }
  return 0;
}

int erase_node(lua_State* lua) {
  erase(to_node(lua, 1), edit_here(lua));
  return 0;
}

}  // namespace

int push(lua_State* lua, Node node) { return push_handle(lua, node_type, {node.id()}); }

Node to_node(lua_State* lua, int index) {
  const ValueId* id = find_handle(lua, index);
  require(id != nullptr, "a node or a value is needed, not {}{}", type_name(lua, index),
          index == 1 ? "; methods are called with a colon" : "");
  Graph& graph = Script::of(lua).graph();
  require(graph.snapshot().contains(id->node), "node {} is no longer in the graph", id->node);
  return {graph, id->node};
}

int push_value(lua_State* lua, Value value) { return push_handle(lua, value_type, value.id()); }

Value to_value(lua_State* lua, int index) {
  const Node node = to_node(lua, index);
  if (const auto* id = find_object<ValueId>(lua, index, value_type)) return node.output(id->result);
  require(node.output_count() == 1, "{} has {} results: say which with :output(n)", label(node.data()),
          node.output_count());
  return node.output();
}

/// Each edit keeps a node alive, so a loop of them must run out of work early.
Source edit_here(lua_State* lua) {
  constexpr Int cost_of_an_edit = 4000;
  Script::of(lua).charge_work(cost_of_an_edit);
  return Script::of(lua).here();
}

void define_graph(lua_State* lua) {
  using State = lua_State*;
  lua_newtable(lua);
  lua_setfield(lua, LUA_REGISTRYINDEX, handle_cache);
  const Methods methods{
      {"is", [](State s) { return push(s, to_node(s, 1).is(op_named(to_text(s, 2, "the op")))); }},
      {"get", attribute},
      {"attributes", attributes},
      {"input", [](State s) { return push_value(s, to_node(s, 1).input(to_slot(s, 2))); }},
      {"inputs", inputs},
      {"input_count", [](State s) { return push(s, static_cast<Int>(to_node(s, 1).input_count())); }},
      {"output", [](State s) { return push_value(s, to_node(s, 1).output(to_slot(s, 2))); }},
      {"output_count", [](State s) { return push(s, static_cast<Int>(to_node(s, 1).output_count())); }},
      {"set", set},
      {"set_input", set_input},
      {"clone", [](State s) { return push(s, to_node(s, 1).clone(edit_here(s))); }},
      {"as", recast},
      {"producer", [](State s) { return push(s, to_node(s, 1)); }},
      {"shape", shape},
      {"dtype", [](State s) { return push(s, to_string(to_value(s, 1).type().dtype)); }},
      {"quantization", push_quantization},
      {"set_quantization", set_quantization},
      {"is_constant", is_constant},
      {"constant", [](State s) { return push(s, to_value(s, 1).constant()); }},
      {"is_all", [](State s) { return push(s, to_value(s, 1).is_all(to_number(s, 2, "the value"))); }},
      {"use_count", [](State s) { return push(s, static_cast<Int>(to_value(s, 1).use_count())); }},
      {"users", users},
      {"owner", [](State s) { return push(s, owner_of(to_node(s, 1))); }},
      {"region_count", [](State s) { return push(s, static_cast<Int>(to_node(s, 1).op().region_count)); }},
      {"region", push_region},
      {"__index", field},
      {"__eq", equals},
      {"__tostring", text},
  };
  define_type(lua, node_type, methods);
  define_type(lua, value_type, methods);
  define_regions(lua);
  define_type(lua, replacement_type, {{"with", finish_replace}});
  define_globals(lua, {{"create", create_node},
                       {"constant", create_constant},
                       {"replace", begin_replace},
                       {"erase", erase_node},
                       {"per_channel", per_channel}});
}

}  // namespace passlens::lua
