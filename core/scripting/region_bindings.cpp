// The regions of conditionals and loops in Lua.

#include "core/ir/subgraph.h"
#include "core/ir/text.h"
#include "core/scripting/script.h"

namespace passlens::lua {
namespace {

constexpr const char* region_type = "region";

Subgraph to_region(lua_State* lua) {
  const auto* id = find_object<RegionId>(lua, 1, region_type);
  require(id != nullptr, "a region is needed, not {}; methods are called with a colon", type_name(lua, 1));
  return {Node(Script::of(lua).graph(), id->owner), id->index};
}

int push_values(lua_State* lua, const std::vector<Value>& values) {
  return push_list(lua, values.size(), [&](std::size_t i) { push_value(lua, values[i]); });
}

std::vector<Value> to_values(lua_State* lua, int index, std::string_view what) {
  std::vector<Value> values;
  for_each_item(lua, index, what, [&] { values.push_back(to_value(lua, -1)); });
  return values;
}

int nodes(lua_State* lua) {
  const std::vector<Node> found = to_region(lua).nodes();
  return push_list(lua, found.size(), [&](std::size_t i) { push(lua, found[i]); });
}

int copy_out(lua_State* lua) {
  const Subgraph region = to_region(lua);
  // Each copy is an edit, and costs a script as much as one.
  Source where = edit_here(lua);
  const Snapshot& graph = Script::of(lua).graph().snapshot();
  for (std::size_t copies = nested_nodes(graph, region.id().owner).size(); copies > 0; --copies) where = edit_here(lua);
  return push_values(lua,
                     region.copy_out(to_values(lua, 2, "the values"), to_values(lua, 3, "the arguments"), {}, where));
}

int add_argument(lua_State* lua) {
  const Value like = to_value(lua, 2);
  return push_value(lua, to_region(lua).add_argument(like.type(), {}, edit_here(lua)));
}

int add_result(lua_State* lua) {
  to_region(lua).add_result(to_value(lua, 2), {}, edit_here(lua));
  return 0;
}

}  // namespace

int push_region(lua_State* lua) {
  const NodeData& owner = to_node(lua, 1).data();
  const std::string wanted = lua_type(lua, 2) == LUA_TSTRING ? to_text(lua, 2, "a region's name") : "";
  const Int position = wanted.empty() ? to_integer(lua, 2, "a region's name or position") : 0;
  for (const RegionId region : regions_of(owner)) {
    const std::string name = region_name(*owner.op, region.index);
    if (position == region.index + 1 || wanted == name.substr(0, name.find(' ')))
      return push_object(lua, region_type, region);
  }
  fail("{} has no such region: a conditional has 'then' and 'else', and a loop 'condition' and 'body'", label(owner));
}

void define_regions(lua_State* lua) {
  using State = lua_State*;
  define_type(lua, region_type,
              {{"arguments", [](State s) { return push_values(s, to_region(s).arguments()); }},
               {"results", [](State s) { return push_values(s, to_region(s).results()); }},
               {"nodes", nodes},
               {"copy_out", copy_out},
               {"add_argument", add_argument},
               {"add_result", add_result}});
}

}  // namespace passlens::lua
