#pragma once

#include "core/scripting/script.h"

// The methods `quantization` and `set_quantization` of a value.
namespace passlens::lua {

int push_quantization(lua_State* lua);
int set_quantization(lua_State* lua);

}  // namespace passlens::lua
