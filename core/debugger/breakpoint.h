#pragma once

#include "core/ir/history.h"
#include "core/triage/report.h"

namespace passlens {

/// A reason to stop at a step. It holds names and no numbers, and so outlasts a change to the rules or the pipeline.
struct Breakpoint {
  enum class Kind : std::uint8_t {
    pass,     ///< The first of each row of steps that the pass takes.
    rule,     ///< Each of its steps.
    op,       ///< Each step that rewrites a node with this op.
    node,     ///< Each step that rewrites the node of this name, or whatever has replaced it.
    verdict,  ///< Each step that the check gives this verdict.
  };
  /// A verdict of its own: any step that a finding blames, as for a cycle or for drift.
  static constexpr std::string_view any_finding = "bad";

  Kind kind = Kind::rule;
  std::string subject;

  bool operator==(const Breakpoint&) const = default;
};

std::string_view to_string(Breakpoint::Kind kind);

/// The steps at which it stops, in order, among the first `step_count` and as far as the report goes.
std::vector<int> hits_of(const Breakpoint& breakpoint, const History& history, int step_count,
                         const triage::Report& report);

/// The subjects that a breakpoint of this kind could have, sorted.
std::vector<std::string> subjects_for(Breakpoint::Kind kind, const History& history);

}  // namespace passlens
