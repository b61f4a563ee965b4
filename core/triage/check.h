#pragma once

#include "core/eval/inputs.h"
#include "core/passes/compiler.h"
#include "core/triage/report.h"

namespace passlens::triage {

struct CheckOptions {
  std::size_t memory_budget = std::size_t{1} << 30U;
  bool stops_at_first = true;
  /// Called after each step, with the report so far.
  std::function<void(const Report&)> on_progress = {};
  std::stop_token stop = {};
};

/// Judges every step of a finished history by its numbers, and then the whole pipeline from end to end.
Report check(const std::shared_ptr<const History>& history, const Ending& ending, const NamedTensors& inputs,
             const CheckOptions& options = {});

}  // namespace passlens::triage
