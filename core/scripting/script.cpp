#include "core/scripting/script.h"

#include <fmt/ranges.h>

namespace passlens::lua {
namespace {

void expect(bool is_right, lua_State* lua, int index, std::string_view what, std::string_view kind) {
  if (!is_right) fail("{} must be {}, not {}", what, kind, type_name(lua, index));
}

}  // namespace

Graph& Script::graph() const {
  require(current_graph != nullptr, "the graph can be used only inside a rule");
  return *current_graph;
}

void define_type(lua_State* lua, const char* name, Methods methods) {
  luaL_newmetatable(lua, name);
  lua_newtable(lua);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, -3, "__index");
  for (const auto& [method, function] : methods) {
    const std::string_view key = method;
    if (key == "__gc") {
      lua_pushcfunction(lua, function);
    } else {
      Script::of(lua).push(function);
    }
    lua_setfield(lua, key.starts_with("__") ? -3 : -2, method);
  }
  lua_setfield(lua, -2, "methods");
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "__metatable");
  lua_pop(lua, 1);
}

void define_globals(lua_State* lua, Methods functions) {
  for (const auto& [name, function] : functions) {
    Script::of(lua).push(function);
    lua_setglobal(lua, name);
  }
}

int push_nil(lua_State* lua) {
  lua_pushnil(lua);
  return 1;
}

int push(lua_State* lua, bool value) {
  lua_pushboolean(lua, value ? 1 : 0);
  return 1;
}

int push(lua_State* lua, Int value) {
  lua_pushinteger(lua, value);
  return 1;
}

int push(lua_State* lua, double value) {
  lua_pushnumber(lua, value);
  return 1;
}

int push(lua_State* lua, std::string_view value) {
  lua_pushlstring(lua, value.data(), value.size());
  return 1;
}

int push(lua_State* lua, const Ints& values) {
  return push_list(lua, values.size(), [&](std::size_t i) { push(lua, values[i]); });
}

int push_list(lua_State* lua, std::size_t count, const std::function<void(std::size_t)>& push_item) {
  constexpr std::size_t longest = std::size_t{1} << 25U;
  require(count <= longest, "a list of {} items is too long for a script", count);
  Script::of(lua).charge_work(static_cast<Int>(count));
  lua_createtable(lua, static_cast<int>(count), 0);
  for (std::size_t i = 0; i < count; ++i) {
    push_item(i);
    lua_rawseti(lua, -2, static_cast<lua_Integer>(i) + 1);
  }
  return 1;
}

int push(lua_State* lua, const Attribute& attribute) {
  return std::visit(
      [&]<class T>(const T& value) {
        if constexpr (std::is_same_v<T, DType>) {
          return push(lua, to_string(value));
        } else if constexpr (std::is_same_v<T, std::string>) {
          return push(lua, std::string_view(value));
        } else {
          return push(lua, value);
        }
      },
      attribute.variant());
}

std::string type_name(lua_State* lua, int index) {
  if (lua_type(lua, index) != LUA_TUSERDATA || luaL_getmetafield(lua, index, "__name") == LUA_TNIL)
    return luaL_typename(lua, index);
  std::string name = lua_tostring(lua, -1);
  lua_pop(lua, 1);
  return name;
}

Int to_integer(lua_State* lua, int index, std::string_view what) {
  int is_whole = 0;
  const Int value = lua_tointegerx(lua, index, &is_whole);
  expect(lua_type(lua, index) == LUA_TNUMBER, lua, index, what, "a whole number");
  require(is_whole != 0, "{} must be a whole number, not {}", what, lua_tonumber(lua, index));
  return value;
}

double to_number(lua_State* lua, int index, std::string_view what) {
  expect(lua_type(lua, index) == LUA_TNUMBER, lua, index, what, "a number");
  return lua_tonumber(lua, index);
}

std::string to_text(lua_State* lua, int index, std::string_view what) {
  expect(lua_type(lua, index) == LUA_TSTRING, lua, index, what, "a string");
  return lua_tostring(lua, index);
}

void for_each_item(lua_State* lua, int index, std::string_view what, const std::function<void()>& visit) {
  expect(lua_istable(lua, index), lua, index, what, "a list");
  index = lua_absindex(lua, index);
  const auto count = static_cast<Int>(lua_rawlen(lua, index));
  Script::of(lua).charge_work(count);
  for (Int i = 1; i <= count; ++i) {
    lua_rawgeti(lua, index, i);
    visit();
    lua_pop(lua, 1);
  }
}

Ints to_ints(lua_State* lua, int index, std::string_view what) {
  Ints values;
  for_each_item(lua, index, what, [&] { values.push_back(to_integer(lua, -1, "each entry")); });
  return values;
}

DType to_dtype(lua_State* lua, int index) {
  const std::string name = to_text(lua, index, "an element type");
  const std::optional<DType> dtype = parse_dtype(name);
  if (!dtype) fail("there is no element type called '{}'", name);
  return *dtype;
}

Attribute to_attribute(lua_State* lua, int index, const Op& op, std::string_view name) {
  const AttributeSpec* spec = op.attribute(name);
  if (spec == nullptr) {
    std::vector<std::string_view> names;
    for (const AttributeSpec& other : op.attributes) names.push_back(other.name);
    fail("{} has no attribute '{}'; it has {}", op.name, name,
         names.empty() ? "none" : fmt::to_string(fmt::join(names, ", ")));
  }
  return std::visit(
      [&]<class T>(const T&) -> Attribute {
        if constexpr (std::is_same_v<T, bool>) {
          expect(lua_isboolean(lua, index), lua, index, name, "true or false");
          return lua_toboolean(lua, index) != 0;
        } else if constexpr (std::is_same_v<T, Int>) {
          return to_integer(lua, index, name);
        } else if constexpr (std::is_same_v<T, double>) {
          return static_cast<float>(to_number(lua, index, name));  // As a file will hold it.
        } else if constexpr (std::is_same_v<T, std::string>) {
          return to_text(lua, index, name);
        } else if constexpr (std::is_same_v<T, Ints>) {
          return to_ints(lua, index, name);
        } else if constexpr (std::is_same_v<T, DType>) {
          return to_dtype(lua, index);
        } else {
          return to_tensor(lua, index, DType::f32);
        }
      },
      spec->fallback.variant());
}

Attributes to_attributes(lua_State* lua, int index, const Op& op) {
  Attributes attributes;
  if (lua_isnoneornil(lua, index)) return attributes;
  expect(lua_istable(lua, index), lua, index, "the attributes", "a table");
  for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
    const std::string name = to_text(lua, -2, "an attribute's name");
    attributes.set(name, to_attribute(lua, -1, op, name));
  }
  return attributes;
}

}  // namespace passlens::lua
