#pragma once

#include "core/layout/dot.h"
#include "core/layout/partition.h"
#include "core/layout/step_view.h"

namespace passlens::layout {

/// Lays out the union of both sides of one piece. An edge to the next piece ends at a port, and one that goes any
/// further, or is very long, becomes a stub at each end.
Piece build_piece(const StepView& view, const Partition& partition, std::size_t index, Dot& dot);
/// Lays out these slots alone. Every edge that leaves them becomes a stub.
Piece build_piece(const StepView& view, const std::set<NodeId>& slots, Dot& dot);

}  // namespace passlens::layout
