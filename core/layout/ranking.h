#pragma once

#include "core/layout/dot.h"

namespace passlens::layout {

/// Each shape as close above its users as it can stand, with the ports on ranks of their own. dot is held to these by
/// the lengths of the edges. Its own `rank=source` and `rank=sink` would do, but with them Graphviz 2.42 follows freed
/// edges whenever a counter of 8 bits wraps round, once in a few hundred layouts.
std::vector<int> ranks_of(const Sketch& sketch);

}  // namespace passlens::layout
