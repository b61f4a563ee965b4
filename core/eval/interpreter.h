#pragma once

#include <unordered_map>

#include "core/ir/snapshot.h"

namespace passlens {

/// The terms of a node's results. Throws an Error that names the node if it cannot be evaluated.
Terms interpret(const Snapshot& graph, const NodeData& node, const Terms& operands);

/// Turns values of a graph into terms. It does no arithmetic, and never changes the graph: an Evaluation computes
/// the terms that are wanted, and with them only what they depend on.
class Interpreter {
 public:
  /// Gives the term of a value that is not to be computed, or an absent term. It must answer for every input needed.
  using Bindings = std::function<Term(ValueId)>;

  Interpreter(const Snapshot& graph, Bindings bindings) : graph_(graph), bindings_(std::move(bindings)) {}

  /// Throws an Error that names the node, if one on the way cannot be evaluated.
  Term term(ValueId value);

 private:
  bool is_settled(ValueId value);
  void settle(const NodeData& node);

  const Snapshot& graph_;
  Bindings bindings_;
  std::unordered_map<ValueId, Term> terms_;
};

}  // namespace passlens
