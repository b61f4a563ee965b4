#pragma once

#include "core/debugger/debugger.h"

namespace passlens {

/// The rules that came from files and whose knobs are on, in the order in which they run.
std::vector<const Rule*> user_rules(const Debugger& debugger);

}  // namespace passlens
