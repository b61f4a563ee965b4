#pragma once

#include "core/scripting/rule_file.h"

namespace passlens::lua {

/// Runs a script in a sandbox of its own, which the rules keep alive. They must all be used from one thread at a time.
UserRules load_rules(const std::string& file, std::string_view text, std::int64_t millions_of_instructions = 400);

}  // namespace passlens::lua
