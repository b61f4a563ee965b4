#pragma once

#include "core/ir/node.h"
#include "core/scripting/rule_file.h"
#include "core/scripting/sandbox.h"

// What the bindings share: a script's state, and the crossing of values between Lua and C++.
namespace passlens::lua {

struct Script : Sandbox {
  using Sandbox::Sandbox;
  static Script& of(lua_State* lua) { return static_cast<Script&>(Sandbox::of(lua)); }

  /// Throws outside a rule.
  Graph& graph() const;

  Graph* current_graph = nullptr;
  UserRules defined;  ///< While the file runs.
};

using Methods = std::initializer_list<std::pair<const char*, Sandbox::Function>>;

/// Makes the metatable `name`. Names that start with two underscores go in it, and the rest in its `methods` table.
void define_type(lua_State* lua, const char* name, Methods methods);
void define_globals(lua_State* lua, Methods functions);

/// For trivially destructible values, and for those whose type has a `__gc`.
template <class T>
int push_object(lua_State* lua, const char* type, T value) {
  new (lua_newuserdatauv(lua, sizeof(T), 0)) T(std::move(value));
  luaL_setmetatable(lua, type);
  return 1;
}

template <class T>
T* find_object(lua_State* lua, int index, const char* type) {
  return static_cast<T*>(luaL_testudata(lua, index, type));
}

/// Each of these gives the number of values that it pushed, which is what a function for Lua returns.
int push_nil(lua_State* lua);
int push(lua_State* lua, bool value);
int push(lua_State* lua, Int value);
int push(lua_State* lua, double value);
int push(lua_State* lua, std::string_view value);
int push(lua_State* lua, const Ints& values);
int push(lua_State* lua, const Tensor& tensor);
int push(lua_State* lua, const Attribute& attribute);
int push_list(lua_State* lua, std::size_t count, const std::function<void(std::size_t)>& push_item);

/// Lua's name for the type of a value, or "node", "value" or "tensor".
std::string type_name(lua_State* lua, int index);

/// Each throws an Error that says what `what` should have been.
Int to_integer(lua_State* lua, int index, std::string_view what);
double to_number(lua_State* lua, int index, std::string_view what);
std::string to_text(lua_State* lua, int index, std::string_view what);
Ints to_ints(lua_State* lua, int index, std::string_view what);
DType to_dtype(lua_State* lua, int index);
/// A number becomes a scalar of `dtype`.
Tensor to_tensor(lua_State* lua, int index, DType dtype);
const Tensor* find_tensor(lua_State* lua, int index);
/// As the kind that the op's row gives that attribute.
Attribute to_attribute(lua_State* lua, int index, const Op& op, std::string_view name);
Attributes to_attributes(lua_State* lua, int index, const Op& op);
/// Calls `visit` with each item of a list on top of the stack.
void for_each_item(lua_State* lua, int index, std::string_view what, const std::function<void()>& visit);

void define_tensors(lua_State* lua);
void define_graph(lua_State* lua);
void define_storage(lua_State* lua);
int push(lua_State* lua, Node node);
/// A value stands for its producer here.
Node to_node(lua_State* lua, int index);
int push_value(lua_State* lua, Value value);
/// A node with one result stands for that result.
Value to_value(lua_State* lua, int index);
/// The script's line, for an edit.
Source edit_here(lua_State* lua);

void define_regions(lua_State* lua);
/// The method `region` of a node.
int push_region(lua_State* lua);
/// The methods `quantization` and `set_quantization` of a value.
int push_quantization(lua_State* lua);
int set_quantization(lua_State* lua);

}  // namespace passlens::lua
