#pragma once

#include <map>
#include <string>

#include "core/passes/rule.h"

namespace passlens {

/// Puts one pass next to another, in that one's phase. Both are given as `address_of` spells them.
struct Move {
  /// From `PASS=before:OTHER` or `PASS=after:OTHER`.
  static Move parse(std::string_view text);

  std::string pass;
  bool goes_after = false;
  std::string other;

  bool operator==(const Move&) const = default;
};

/// Changes to the order of a pipeline and to how its phases run. Knobs are apart from these.
struct PipelineEdits {
  /// From `PHASE=saturate` or `PHASE=restart`.
  void set_strategy(std::string_view text);
  bool empty() const { return moves.empty() && strategies.empty(); }

  std::vector<Move> moves = {};  ///< In the order in which they are made.
  std::map<std::string, Phase::Strategy, std::less<>> strategies = {};
};

std::string to_string(const Move& move);
std::string_view to_string(Phase::Strategy strategy);

/// A pass's own name, or for one of the user's rules, which is a pass by itself, the rule's.
std::string_view short_name(const Pass& pass);
/// The short name, or `PHASE/NAME` if another phase has such a pass too.
std::string address_of(const Pipeline& pipeline, const Phase& phase, const Pass& pass);

/// Throws if an edit names what the pipeline lacks. A phase that loses all its passes stays, empty.
Pipeline with_edits(Pipeline pipeline, const PipelineEdits& edits);

}  // namespace passlens
