#pragma once

#include "core/ir/history.h"

// What a step is about, in terms that let two runs be compared although their step numbers and node ids differ.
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

/// Whether the step is about the node: it makes, removes or edits it, and does not merely infer its type or point it at
/// a replacement.
bool rewrites(const Step& step, const Change& change);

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
