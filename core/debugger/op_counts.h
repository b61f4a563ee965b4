#pragma once

#include <map>

#include "core/ir/history.h"

namespace passlens {

/// By op name. An op that does not occur is left out.
using OpCounts = std::map<std::string_view, int>;

/// In the graph after `step` steps.
OpCounts count_ops(const History& history, int step);

}  // namespace passlens
