#include "core/scripting/lua_rules.h"

#include "core/scripting/script.h"

namespace passlens::lua {
namespace {

constexpr const char* outcome_type = "outcome";

Outcome call_rule(Script& script, int function, Node root) {
  lua_State* lua = script.state();
  script.current_graph = &root.graph();
  lua_settop(lua, 0);
  lua_rawgeti(lua, LUA_REGISTRYINDEX, function);
  push(lua, root);
  script.call(1);
  if (const auto* outcome = find_object<Outcome>(lua, -1, outcome_type)) return *outcome;
  const bool returned_false = lua_isboolean(lua, -1) && lua_toboolean(lua, -1) == 0;
  return returned_false ? Outcome{.reason = "it returned false"} : applied();
}

Roots to_roots(lua_State* lua, int index) {
  Roots roots;
  const auto add = [&](int at) { roots.ops.push_back(&op_named(to_text(lua, at, "a rule's root op"))); };
  if (lua_istable(lua, index)) {
    for_each_item(lua, index, "the root ops", [&] { add(-1); });
  } else if (to_text(lua, index, "a rule's root op") != "*") {
    add(index);
  }
  return roots;
}

int define_rule(lua_State* lua) {
  Script& script = Script::of(lua);
  require(script.current_graph == nullptr, "a rule cannot define another");
  Rule rule{.name = intern(to_text(lua, 1, "a rule's name")), .roots = to_roots(lua, 2)};
  require(std::ranges::count(script.defined.rules, rule.name, &Rule::name) == 0, "two rules are called '{}'",
          rule.name);
  require(lua_isfunction(lua, 3), "rule takes a name, a root op and a function");
  require(lua_isnoneornil(lua, 4) || lua_istable(lua, 4), "a rule's options must be a table");
  lua_settop(lua, 4);
  for (lua_pushnil(lua); lua_istable(lua, 4) && lua_next(lua, 4) != 0; lua_pop(lua, 1)) {
    const std::string option = to_text(lua, -2, "an option's name");
    require(option == "legal_when" || option == "loss", "a rule has no option '{}'; it has legal_when and loss",
            option);
    if (option == "legal_when") rule.legal_when = intern(to_text(lua, -1, option));
    if (option == "loss") rule.loss = to_number(lua, -1, option);
  }
  require(rule.loss >= 0 && rule.loss < 1, "a rule's loss must be from 0 up to 1");
  lua_pushvalue(lua, 3);
  rule.apply = [&script, function = luaL_ref(lua, LUA_REGISTRYINDEX)](Node root) {
    return call_rule(script, function, root);
  };
  script.defined.rules.push_back(std::move(rule));
  return 0;
}

int make_decline(lua_State* lua) {
  const std::string_view reason = lua_isnoneornil(lua, 1) ? "it gave no reason" : intern(to_text(lua, 1, "the reason"));
  return push_object(lua, outcome_type,
                     decline(reason, lua_isnoneornil(lua, 2) ? Node() : to_node(lua, 2), Script::of(lua).here()));
}

template <UserRules::Place place>
int set_place(lua_State* lua) {
  Script::of(lua).defined.place = place;
  Script::of(lua).defined.phase = to_text(lua, 1, "the phase");
  return 0;
}

}  // namespace

UserRules load_rules(const std::string& file, std::string_view text, std::int64_t millions_of_instructions) {
  using Place = UserRules::Place;
  const auto script = std::make_shared<Script>(file, millions_of_instructions);
  lua_State* lua = script->state();
  define_tensors(lua);
  define_graph(lua);
  define_storage(lua);
  define_type(lua, outcome_type, {});
  define_globals(lua, {{"rule", define_rule},
                       {"decline", make_decline},
                       {"applied", [](lua_State* s) { return push_object(s, outcome_type, applied()); }},
                       {"run_before", set_place<Place::before>},
                       {"run_inside", set_place<Place::inside>},
                       {"run_after", set_place<Place::after>}});
  script->run(text);
  UserRules loaded = std::move(script->defined);
  for (Rule& rule : loaded.rules)
    rule.apply = [script, apply = std::move(rule.apply)](Node root) { return apply(root); };
  return loaded;
}

}  // namespace passlens::lua
