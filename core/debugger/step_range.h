#pragma once

#include "core/ir/history.h"

namespace passlens {

/// The steps from `first` to `last`. Before them stands the graph after `first - 1` steps.
struct StepRange {
  int first = 0;
  int last = 0;

  int size() const { return last - first + 1; }
  int before() const { return std::max(first - 1, 0); }
  bool operator==(const StepRange&) const = default;
};

/// The steps around `step` that one pass took in a row.
StepRange pass_around(const History& history, int step);

/// A history that starts before `range` and takes all of it in one step, so that whatever can show a step can show a
/// range. Nodes that both came and went inside the range are left out.
std::shared_ptr<const History> merged(const std::shared_ptr<const History>& history, StepRange range);

/// What a step did to the graph as a whole, as "3 new, 5 gone, 1 changed".
std::string summarize_changes(const Step& step);

}  // namespace passlens
