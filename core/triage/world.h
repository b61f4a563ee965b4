#pragma once

#include <map>

#include "core/eval/inputs.h"
#include "core/triage/region.h"

namespace passlens::triage {

/// Whether the node gives a shape: a result that depends on the sizes of the operands that vary, and not on their
/// contents.
bool needs_only_shapes(const Snapshot& graph, const NodeData& node, Terms operands,
                       const std::function<bool(ValueId)>& varies);

/// Every value of the model on one set of inputs, as terms: nothing is computed until a step needs it.
///
/// When a step replaces a value, the new one inherits the old one's term. So rounding does not pile up, nothing
/// downstream is computed again, and each step is judged on the numbers of the original model.
class World {
 public:
  struct Known {
    Term term;
    bool varies = false;             ///< With the contents of the model's inputs.
    std::string_view obstacle = {};  ///< Why there is no term.
  };

  World(const Snapshot& initial, const NamedTensors& inputs);

  /// As it was after `step`, or by default as it is now.
  const Known& at(ValueId value, int step = std::numeric_limits<int>::max()) const;
  /// The term of the model's input that has this index.
  Term input(Int index) const;
  Terms inputs() const;

  /// Takes in step `number`, after which the graph is `after`.
  void advance(const Snapshot& after, const Step& step, int number, const Region& region);

 private:
  void learn(const Snapshot& graph, const NodeData& node, int number);
  void record(ValueId value, Known known, int number);

  std::map<Int, Term> inputs_;
  std::vector<std::vector<std::vector<std::pair<int, Known>>>> by_node_;  ///< By result, then by step.
};

}  // namespace passlens::triage
