#include "core/scripting/sandbox.h"

#include <cstdlib>

#include "core/ir/type.h"
#include "core/scripting/counted_patterns.h"

namespace passlens::lua {
namespace {

constexpr std::int64_t most_memory = std::int64_t{768} << 20U;
constexpr int work_between_checks = 997;
constexpr const char* script_chunk = "=script";
constexpr const char* memory_spent = "it was stopped for using more than 768 MiB of memory";

// Lua's own pairs, next and sort depend on addresses or on the clock.
constexpr std::string_view prelude = R"lua(
local raw_next, raw_sort, raw_setmetatable, raw_tostring = next, table.sort, setmetatable, tostring
local raw_format, raw_rep, raw_find, raw_gsub, raw_pcall = string.format, string.rep, string.find, string.gsub, pcall
local type, error, rawget, getmetatable = type, error, rawget, getmetatable

local function precedes(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  if type(a) == "number" or type(a) == "string" then return a < b end
  if type(a) == "boolean" then return b and not a end
  if type(a) == "userdata" and a.id and b.id then return a.id < b.id or a.id == b.id and raw_tostring(a) < raw_tostring(b) end
  error("only numbers, strings, booleans, nodes and values can be keys of a table that is iterated", 0)
end

function pairs(t)
  if type(t) ~= "table" then error("pairs needs a table, not " .. type(t), 0) end
  local keys, at = {}, 0
  for key in raw_next, t do keys[#keys + 1] = key end
  raw_sort(keys, precedes)
  return function()
    repeat at = at + 1 until keys[at] == nil or t[keys[at]] ~= nil
    if keys[at] ~= nil then return keys[at], t[keys[at]] end
  end
end

function next(t, previous)
  local best
  for key in raw_next, t do
    if (previous == nil or key ~= previous and precedes(previous, key)) and (best == nil or precedes(key, best)) then best = key end
  end
  if best == nil then return nil end
  return best, t[best]
end

function table.sort(list, less)
  less = less or function(a, b) return a < b end
  local order, items = {}, table.move(list, 1, #list, 1, {})
  for i = 1, #list do order[i] = i end
  raw_sort(order, function(i, j) return less(items[i], items[j]) or not less(items[j], items[i]) and i < j end)
  for i = 1, #list do list[i] = items[order[i]] end
end

function tostring(x)
  local text = raw_tostring(x)
  local is_address = type(x) ~= "string" and text:sub(-#raw_format("%p", x) - 2) == raw_format(": %p", x)
  return is_address and type(x) or text
end

function string.format(form, ...)
  if raw_find(raw_gsub(raw_tostring(form), "%%%%", ""), "%%[-%d]*p") then error("%p is not available: addresses vary", 0) end
  local items = table.pack(...)
  for i = 1, items.n do
    if type(items[i]) ~= "number" and type(items[i]) ~= "string" then items[i] = tostring(items[i]) end
  end
  return raw_format(form, table.unpack(items, 1, items.n))
end

-- Lua's own versions can loop for hours without running one instruction.
function table.move(from, first, last, at, to)
  to = to or from
  local is_backwards = at > first
  for i = is_backwards and last or first, is_backwards and first or last, is_backwards and -1 or 1 do
    to[at + i - first] = from[i]
  end
  return to
end

function string.rep(text, count, between)
  return text == "" and (between or "") == "" and "" or raw_rep(text, count, between)
end

local function unless_stopped(is_fine, ...)
  local message = not is_fine and ...
  if type(message) == "string" and (message == "not enough memory" or message:find("^it was stopped")) then error(message, 0) end
  return is_fine, ...
end
function pcall(...) return unless_stopped(raw_pcall(...)) end

-- A finaliser or an error handler would run with the budget switched off.
function setmetatable(t, meta)
  if meta and (rawget(meta, "__gc") or rawget(meta, "__mode")) then error("__gc and __mode are not available", 0) end
  return raw_setmetatable(t, meta)
end
xpcall, dofile, loadfile, load, collectgarbage, warn, string.dump = nil

local raw_randomseed, write = math.randomseed, print
function math.randomseed(seed) raw_randomseed(seed or 0) end
math.randomseed()

function print(...)
  local words = table.pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  write(table.concat(words, "\t"))
end

raw_setmetatable(_G, { __index = function(_, name)
  if name == "io" or name == "os" or name == "require" or name == "package" or name == "debug" or name == "dofile" or
      name == "loadfile" or name == "load" then
    error("'" .. name .. "' is not available: a rule cannot touch files or start programs", 0)
  end
end })
)lua";

/// Standard output may be JSON, so a script's own words go to standard error.
int print_line(lua_State* lua) {
  fmt::print(stderr, "{}\n", lua_tostring(lua, 1));
  return 0;
}

#if LUA_VERSION_NUM >= 505
lua_State* new_state(lua_Alloc allocate, void* owner) { return lua_newstate(allocate, owner, 0); }
void collect_as_for(lua_State* lua, std::int64_t bytes) { lua_gc(lua, LUA_GCSTEP, static_cast<std::size_t>(bytes)); }
#else
lua_State* new_state(lua_Alloc allocate, void* owner) { return lua_newstate(allocate, owner); }
void collect_as_for(lua_State* lua, std::int64_t bytes) { lua_gc(lua, LUA_GCSTEP, static_cast<int>(bytes / 1024)); }
#endif

}  // namespace

Sandbox::Sandbox(std::string file, std::int64_t millions_of_instructions)
    : file_(std::move(file)),
      most_work_(millions_of_instructions * 1'000'000),
      work_spent_(fmt::format("it was stopped after {} million instructions: is there an endless loop?",
                              millions_of_instructions)),
      lua_(new_state(allocate, this)) {
  if (lua_ == nullptr) throw std::bad_alloc();
  *static_cast<Sandbox**>(lua_getextraspace(lua_)) = this;
  for (const luaL_Reg& library : {luaL_Reg{LUA_GNAME, luaopen_base},
                                  {LUA_TABLIBNAME, luaopen_table},
                                  {LUA_STRLIBNAME, luaopen_string},
                                  {LUA_MATHLIBNAME, luaopen_math},
                                  {LUA_UTF8LIBNAME, luaopen_utf8}}) {
    luaL_requiref(lua_, library.name, library.func, 1);
  }
  lua_register(lua_, "print", print_line);
  for (const std::string_view text : {prelude, counted_patterns}) {
    load("=prelude", text);
    call(0);
  }
  lua_settop(lua_, 0);
}

Sandbox::~Sandbox() { lua_close(lua_); }

void* Sandbox::allocate(void* self, void* block, std::size_t old_size, std::size_t new_size) {
  Sandbox& sandbox = *static_cast<Sandbox*>(self);
  const std::int64_t growth =
      static_cast<std::int64_t>(new_size) - static_cast<std::int64_t>(block != nullptr ? old_size : 0);
  // Refusing makes Lua jump, which must not happen across C++ frames.
  if (growth > 0 && growth > most_memory - sandbox.memory_ && !sandbox.is_in_cpp_) return nullptr;
  sandbox.memory_ += growth;
  // One instruction can fill megabytes, so a loop of those must run out of work too.
  constexpr std::int64_t large_block = 4096;
  if (growth > large_block && !sandbox.is_in_cpp_) {
    sandbox.work_ += growth / 16;
    if (sandbox.work_ > sandbox.most_work_) lua_sethook(sandbox.lua_, count_work, LUA_MASKCOUNT, 1);
  }
  if (new_size > 0) return std::realloc(block, new_size);
  std::free(block);
  return nullptr;
}

void Sandbox::count_work(lua_State* lua, lua_Debug* /*debug*/) {
  Sandbox& sandbox = of(lua);
  sandbox.last_line_ = sandbox.current_line();
  sandbox.work_ += work_between_checks;
  if (sandbox.work_ <= sandbox.most_work_) return;
  lua_sethook(lua, count_work, LUA_MASKCOUNT, 1);  // So that no pcall can carry on.
  lua_pushstring(lua, sandbox.work_spent_.c_str());
  lua_error(lua);
}

void Sandbox::charge_work(std::int64_t instructions) {
  work_ += instructions;
  require(work_ <= most_work_, "{}", work_spent_);
}

void Sandbox::charge_memory(std::int64_t bytes) {
  memory_ += bytes;
  if (bytes <= 0) return;
  collect_as_for(lua_, std::min(bytes, most_memory));
  if (memory_ > most_memory) lua_gc(lua_, LUA_GCCOLLECT);
  require(memory_ <= most_memory, "{}", memory_spent);
}

int Sandbox::current_line() const {
  lua_Debug frame{};
  for (int level = 0; lua_getstack(lua_, level, &frame) != 0; ++level) {
    lua_getinfo(lua_, "Sl", &frame);
    if (std::string_view(frame.source) == script_chunk) return frame.currentline;
  }
  return last_line_;
}

std::string Sandbox::located(std::string_view message, int line) const {
  constexpr std::string_view own_prefix = "script:";
  if (message.starts_with(own_prefix)) return fmt::format("{}:{}", file_, message.substr(own_prefix.size()));
  if (message.starts_with("prelude:")) message.remove_prefix(message.find(' ') + 1);
  return line > 0 ? fmt::format("{}:{}: {}", file_, line, message) : fmt::format("{}: {}", file_, message);
}

int Sandbox::note_line(lua_State* lua) {
  of(lua).last_line_ = of(lua).current_line();
  return 1;
}

void Sandbox::load(const char* chunk_name, std::string_view text) {
  if (luaL_loadbufferx(lua_, text.data(), text.size(), chunk_name, "t") != LUA_OK)
    throw Error(located(lua_tostring(lua_, -1), 0));
}

void Sandbox::run(std::string_view text) {
  load(script_chunk, text);
  call(0);
  lua_settop(lua_, 0);
}

void Sandbox::call(int arguments) {
  const int handler = lua_gettop(lua_) - arguments;
  lua_Debug function{};
  lua_pushvalue(lua_, handler);
  lua_getinfo(lua_, ">S", &function);
  last_line_ = function.linedefined;
  lua_pushcfunction(lua_, note_line);
  lua_insert(lua_, handler);
  work_ = 0;
  lua_sethook(lua_, count_work, LUA_MASKCOUNT, work_between_checks);
  is_in_cpp_ = false;
  const int status = lua_pcall(lua_, arguments, 1, handler);
  is_in_cpp_ = true;
  lua_remove(lua_, handler);
  if (status == LUA_OK) return;
  const char* message = status == LUA_ERRMEM          ? memory_spent
                        : lua_isstring(lua_, -1) != 0 ? lua_tostring(lua_, -1)
                                                      : "it raised an error that is not text";
  throw Error(located(message, last_line_));
}

void Sandbox::push(Function function) {
  lua_pushcfunction(lua_, function);
  lua_pushcclosure(lua_, call_function, 1);
}

int Sandbox::call_function(lua_State* lua) {
  constexpr int cost_of_a_call = 40;
  Sandbox& sandbox = of(lua);
  int results = -1;
  sandbox.is_in_cpp_ = true;
  try {
    sandbox.charge_work(cost_of_a_call);
    require(sandbox.memory_ <= 2 * most_memory, "{}", memory_spent);
    results = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
  } catch (const NotYetKnown&) {
    lua_pushstring(lua, "a shape that it needs is not known");
  } catch (const std::exception& error) {
    lua_pushstring(lua, error.what());
  }
  sandbox.is_in_cpp_ = false;
  return results >= 0 ? results : lua_error(lua);  // Only now, with no C++ object left to jump over.
}

}  // namespace passlens::lua
