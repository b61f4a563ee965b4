// The table `coco`: what a rule may ask about the bags of the whole graph.

#include "core/passes/storage_watch.h"
#include "core/scripting/script.h"

namespace passlens::lua {
namespace {

const coco::Storage& storage(lua_State* lua) { return storage_of(Script::of(lua).graph()); }

const coco::Bag& to_bag(lua_State* lua) { return storage(lua).bag(to_integer(lua, 1, "a bag's number")); }

int describe_bag(lua_State* lua) {
  const coco::Bag& bag = to_bag(lua);
  if (bag.objects.empty()) return push_nil(lua);
  lua_newtable(lua);
  for (const auto& [name, number] :
       {std::pair<std::string_view, Int>("first", bag.first()), {"last", bag.last()}, {"bytes", bag.bytes()}}) {
    push(lua, name);
    push(lua, number);
    lua_rawset(lua, -3);
  }
  return 1;
}

int objects(lua_State* lua) {
  constexpr Int cost_of_an_item = 10;
  const coco::Bag& bag = to_bag(lua);
  Script::of(lua).charge_work(cost_of_an_item * std::ssize(bag.objects));
  auto next = bag.objects.begin();
  return push_list(lua, bag.objects.size(), [&](std::size_t) { push(lua, Node(Script::of(lua).graph(), *next++)); });
}

}  // namespace

void define_storage(lua_State* lua) {
  using State = lua_State*;
  const Methods functions{
      {"bag", describe_bag},
      {"objects", objects},
      {"position", [](State s) { return push(s, storage(s).moment(to_node(s, 1).id()).position); }},
      {"free_bags", [](State s) { return push(s, storage(s).free_bags(to_integer(s, 1, "a position"))); }},
      {"unused_bag", [](State s) { return push(s, storage(s).unused_bag()); }},
      {"next_position", [](State s) { return push(s, storage(s).next_position()); }},
  };
  lua_newtable(lua);
  for (const auto& [name, function] : functions) {
    Script::of(lua).push(function);
    lua_setfield(lua, -2, name);
  }
  lua_setglobal(lua, "coco");
}

}  // namespace passlens::lua
