#pragma once

#include <unordered_map>

#include "core/ir/snapshot.h"

namespace passlens {
namespace coco {
class Sight;
class Storage;
}  // namespace coco

/// The terms of a node's results. Throws an Error that names the node if it cannot be evaluated.
Terms interpret(const Snapshot& graph, const NodeData& node, const Terms& operands);

/// Turns values of a graph into terms. It does no arithmetic, and never changes the graph: an Evaluation computes
/// the terms that are wanted, and with them only what they depend on.
///
/// Whatever reads a `coco` object gets what its bag holds at that moment, and an output what it holds at the end.
class Interpreter {
 public:
  /// Gives the term of a value that is not to be computed, or an absent term. It must answer for every input needed.
  using Bindings = std::function<Term(ValueId)>;

  Interpreter(const Snapshot& graph, Bindings bindings) : graph_(graph), bindings_(std::move(bindings)) {}
  /// For a caller that keeps the graph's storage up to date. With null, no object is ever overwritten.
  Interpreter(const Snapshot& graph, Bindings bindings, const coco::Storage* storage)
      : graph_(graph), bindings_(std::move(bindings)), storage_(storage), finds_storage_(false) {}

  /// Throws an Error that names the node, if one on the way cannot be evaluated.
  Term term(ValueId value);

 private:
  bool is_settled(ValueId value);
  void settle(const NodeData& node);
  void settle_all(const std::vector<ValueId>& values);
  bool reads_a_bag(Use use);
  coco::Sight sight(Use use) const;
  void add_needs(Use use, std::vector<ValueId>& needs);
  Term operand(Use use);

  const Snapshot& graph_;
  Bindings bindings_;
  const coco::Storage* storage_ = nullptr;
  bool finds_storage_ = true;
  std::shared_ptr<const coco::Storage> own_storage_;
  std::unordered_map<ValueId, Term> terms_;
};

}  // namespace passlens
