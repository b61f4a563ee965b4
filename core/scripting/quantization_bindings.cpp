// The quantisation of a value in Lua.

#include "core/kernels/quantization.h"
#include "core/scripting/script.h"

namespace passlens::lua {

int push_quantization(lua_State* lua) {
  const std::shared_ptr<const Quantization> how = to_value(lua, 1).type().quantization;
  if (!how) return push_nil(lua);
  lua_newtable(lua);
  const auto set_field = [lua](const char* name, const std::function<void()>& push_it) {
    lua_pushstring(lua, name);
    push_it();
    lua_rawset(lua, -3);
  };
  set_field("scales",
            [&] { push_list(lua, how->scales.size(), [&](std::size_t i) { push(lua, double{how->scales[i]}); }); });
  set_field("zero_points", [&] { push(lua, how->zero_points); });
  set_field("axis", [&] { push(lua, how->axis); });
  return 1;
}

int set_quantization(lua_State* lua) {
  const Value value = to_value(lua, 1);
  require(lua_istable(lua, 2), "a quantisation is a table of scales, zero_points and axis, not {}", type_name(lua, 2));
  const auto push_field = [lua](const char* name) {
    lua_pushstring(lua, name);
    lua_rawget(lua, 2);
    return lua_gettop(lua);
  };
  Quantization how;
  for_each_item(lua, push_field("scales"), "the scales",
                [&] { how.scales.push_back(static_cast<float>(to_number(lua, -1, "a scale"))); });
  how.zero_points = to_ints(lua, push_field("zero_points"), "the zero points");
  if (const int axis = push_field("axis"); !lua_isnil(lua, axis)) how.axis = to_integer(lua, axis, "the axis");
  kernels::verify_quantization(value.type(), how);
  value.producer().set_quantization(std::make_shared<const Quantization>(std::move(how)), value.id().result,
                                    edit_here(lua));
  return 0;
}

}  // namespace passlens::lua
