#pragma once

#include <map>
#include <set>
#include <stop_token>

#include "core/ir/history.h"
#include "core/passes/rule.h"

namespace passlens {

/// How a run of a pipeline ended. The steps up to there are in the history in every case.
struct Ending {
  enum class Kind : std::uint8_t {
    finished,
    invalid,       ///< A step failed verification.
    cycle,         ///< Rules undo each other.
    budget_spent,  ///< Rules go on without coming round.
    rule_failed,   ///< A rule threw; what it had edited is undone.
  };

  Kind kind = Kind::finished;
  int step = 0;  ///< The invalid step, or the first of the endless ones.
  std::string message = {};
};

/// What became of the nodes that one rule was tried on. A node that was tried again counts by its last answer.
struct Tally {
  /// A node that was declined, and how many steps had been taken by then.
  struct Example {
    NodeId node = no_node;
    int step = 0;
  };

  std::string_view pass;
  std::string_view rule;
  int applied = 0;
  std::map<std::string_view, int> declined = {};      ///< By reason.
  std::map<std::string_view, Example> examples = {};  ///< The first for each reason. A recording has none.
};

struct Compilation {
  Ending ending;
  std::vector<Tally> tallies;
};

/// A rule that the user applies to one node, whatever the pipeline would do next.
struct HandStep {
  static constexpr std::string_view phase = "by hand";

  std::string_view pass;
  Rule rule;
  std::string node;  ///< Its label, or its name.
};

/// Runs `pipeline` on the history's initial graph, and appends each step as it commits. The step that would get a
/// number in `skipped` is not taken, and its rule leaves that node alone from then on. A number in `by_hand` goes to
/// that step, and the pipeline carries on from what it has made.
Compilation compile(const Pipeline& pipeline, History& history, std::multiset<int> skipped = {},
                    std::stop_token stop = {}, std::map<int, HandStep> by_hand = {});

/// What one rule says about one node.
struct Answer {
  std::string_view pass;
  std::string_view rule;
  Outcome outcome;
  std::vector<NodeId> matched;  ///< The nodes that it looked at on the way.
};

/// Runs each rule that could apply to `node`, and undoes it.
std::vector<Answer> why_not(const Pipeline& pipeline, const Snapshot& graph, NodeId node);

}  // namespace passlens
