#pragma once

#include "core/ir/history.h"

// Comparing two runs of a pipeline over one model. Their step numbers and node ids need not match.
namespace passlens {

/// A rewrite, in terms that outlast a change of numbering.
struct Rewrite {
  std::string_view pass;
  std::string_view rule;
  std::string node_name;

  auto operator<=>(const Rewrite&) const = default;
};

/// A node's name without the id that a rule may have put in it.
std::string lasting_name(const NodeData& node);

Rewrite rewrite_at(const History& history, int step);

/// The step nearest to `near` that is this rewrite, or else `near`.
int find_rewrite(const History& history, const Rewrite& rewrite, int near);

/// How many steps the rule or the pass of this name took.
int count_steps(const History& history, std::string_view name);

struct RunDifference {
  std::vector<Rewrite> gone;
  std::vector<Rewrite> added;
};

RunDifference compare_runs(const History& earlier, const History& later);

}  // namespace passlens
