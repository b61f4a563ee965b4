#pragma once

#include <functional>
#include <optional>

#include "core/dialects/registry.h"
#include "core/ir/node.h"

namespace passlens {

/// What a rule says when it is done.
struct Outcome {
  bool is_applied = false;
  std::string_view reason = {};  ///< Why it declined.
  NodeId objection = no_node;    ///< The node that the reason is about, if not the root.
  Source where = {};
};

inline Outcome applied() { return {.is_applied = true}; }

/// Undoes whatever the rule has edited. The reason is not copied: give a literal, or `intern` it.
inline Outcome decline(std::string_view reason, Node objection = {}, Source where = Here::current()) {
  return {.reason = reason, .objection = objection.id(), .where = where};
}

/// For preconditions that several rules share: a decline to pass on, or nothing.
using Objection = std::optional<Outcome>;

/// The ops that a rule is tried on.
struct Roots {
  Roots() = default;
  Roots(const OpName& op) : Roots({op}) {}
  Roots(std::initializer_list<OpName> names) {
    for (const Op& op : names) ops.push_back(&op);
  }

  bool includes(const Op& op) const { return ops.empty() || std::ranges::count(ops, &op) > 0; }

  std::vector<const Op*> ops;  ///< Empty for any op.
};

inline const Roots any_op;

/// A rule reads the graph around one node, and then either declines with a reason or edits.
struct Rule {
  std::string_view name;
  Roots roots;
  std::function<Outcome(Node)> apply;
  std::string_view legal_when;  ///< One sentence.
  double loss = 0;              ///< How far it may move results on purpose, relative to their size.
};

struct Pass {
  /// Which knobs turn it off: `Use<Pass>`, or for a set of lowerings one named after each rule.
  enum class Switch : std::uint8_t { whole, each_rule, never };

  std::string_view name;
  std::vector<Rule> rules;
  Switch knob = Switch::whole;
  /// Instead of rules: one step over the whole graph.
  std::function<void(Graph&)> whole_graph = {};
};

struct Phase {
  enum class Strategy : std::uint8_t {
    saturate,  ///< Run down the list, and again for as long as anything changes.
    restart,   ///< Go back to the top whenever a pass has changed something.
  };

  std::string_view name;
  Strategy strategy;
  std::vector<Pass> passes;
  int steps_per_node = 20;  ///< The budget grows with the graph.
};

using Pipeline = std::vector<Phase>;

}  // namespace passlens
