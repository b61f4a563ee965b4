#pragma once

#include <functional>

#include "core/ir/type.h"

namespace passlens {

/// How many threads can work on one call of `share`, the caller among them.
Int thread_count();

/// Calls `work` for each piece from 0 up to `count`, and rethrows the first failure. The caller starts on the pieces at
/// once, and idle threads take some off its hands. It never waits for a thread that has not begun, so on a busy machine
/// this costs no more than a plain loop. Calls may nest.
void share(Int count, const std::function<void(Int piece)>& work);

}  // namespace passlens
