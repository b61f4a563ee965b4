#pragma once

#include "core/triage/compare/report.h"
#include "views/canvas/annotations.h"

namespace passlens::views {

/// One side's nodes, each region tinted by its error from pale yellow to red, with the figure on its last node. Nodes
/// whose value has no counterpart say so.
Annotations paint_errors(const pairing::Report& report, std::size_t side, bool is_made_here);

}  // namespace passlens::views
