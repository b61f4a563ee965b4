#pragma once

#include <lua.hpp>
#include <string>

#include "core/ir/error.h"
#include "core/ir/source.h"

namespace passlens::lua {

/// A Lua state that has no files, programs, clock or addresses, and that stops at a budget of work and of memory.
/// Work is counted in instructions and not in seconds, so a script does the same on every machine.
class Sandbox {
 public:
  /// A C++ function for Lua. It may throw; it must use only raw calls of Lua's API, which do not jump.
  using Function = int (*)(lua_State*);

  Sandbox(std::string file, std::int64_t millions_of_instructions);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  virtual ~Sandbox();

  static Sandbox& of(lua_State* lua) { return **static_cast<Sandbox**>(lua_getextraspace(lua)); }
  lua_State* state() const { return lua_; }

  void run(std::string_view text);
  /// Calls the function under `arguments` values, with a fresh budget, and leaves one result. Throws an Error that
  /// starts with the file and the line.
  void call(int arguments);
  void push(Function function);

  /// The line of the script that is running.
  Source here() const { return {file_, current_line()}; }
  void charge_work(std::int64_t instructions);
  /// Memory that a script holds outside Lua.
  void charge_memory(std::int64_t bytes);

 private:
  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t new_size);
  static void count_work(lua_State* lua, lua_Debug* debug);
  static int call_function(lua_State* lua);
  static int note_line(lua_State* lua);
  void load(const char* chunk_name, std::string_view text);
  int current_line() const;
  std::string located(std::string_view message, int line) const;

  std::string file_;
  std::int64_t most_work_;
  std::string work_spent_;  ///< Made early: Lua jumps over whatever a hook would make.
  std::int64_t work_ = 0;
  std::int64_t memory_ = 0;
  bool is_in_cpp_ = true;
  int last_line_ = 0;
  lua_State* lua_;
};

}  // namespace passlens::lua
