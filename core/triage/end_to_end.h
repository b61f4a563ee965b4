#pragma once

#include "core/ir/history.h"
#include "core/triage/report.h"
#include "core/triage/tolerance.h"
#include "core/triage/world.h"

// Checks that run the whole model.
namespace passlens::triage {

/// Runs the graph after step `last` from its inputs, and compares it with the original. If they differ, although
/// each step agreed, it bisects for the step that tips the balance. Throws if the original cannot be evaluated.
std::optional<Finding> find_drift(const std::shared_ptr<const History>& history, int last, const World& world,
                                  Memo& memo, const std::stop_token& stop);

/// Whether the model's outputs move by more than rounding between two graphs. Nothing if that cannot be told.
std::optional<bool> outputs_change(const Snapshot& before, const Snapshot& after, const World& world, Memo& memo,
                                   const std::stop_token& stop);

}  // namespace passlens::triage
