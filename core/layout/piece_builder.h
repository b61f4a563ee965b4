#pragma once

#include "core/layout/dot.h"
#include "core/layout/step_view.h"

namespace passlens::layout {

/// Lays out the union of both sides of the piece that has these slots. An edge to the next piece ends at a port, and
/// one that goes any further, or is very long, becomes a stub at each end.
Piece build_piece(const StepView& view, std::vector<NodeId> slots, std::function<std::size_t(NodeId)> piece_of,
                  Dot& dot);

}  // namespace passlens::layout
