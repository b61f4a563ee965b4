#pragma once

#include <map>

#include "core/eval/control_flow.h"
#include "core/eval/inputs.h"
#include "core/eval/memo.h"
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
///
/// The values in a region are those of one run of it, made from the real operands of its owner even if it never runs.
class World {
 public:
  struct Known {
    Term term;
    bool varies = false;             ///< With the contents of the model's inputs.
    std::string_view obstacle = {};  ///< Why there is no term.
  };

  /// `iteration` holds for every loop, and is either 0 or `last_iteration`.
  World(const Snapshot& initial, const NamedTensors& inputs, Int iteration = 0);

  Int iteration() const { return iteration_; }

  /// As it was after `step`, or by default as it is now.
  const Known& at(ValueId value, int step = std::numeric_limits<int>::max()) const;
  /// The term of the model's input that has this index.
  Term input(Int index) const;
  Terms inputs() const;
  /// What an input node stands for, in the model's own graph or in a region.
  Known argument(const NodeData& input) const;
  /// Whether the model's inputs lead into the region, in the iterations that this world looks at.
  bool reaches(const Snapshot& graph, RegionId region, Memo& memo, const std::stop_token& stop) const;

  /// Takes in step `number`, after which the graph is `after`.
  void advance(const Snapshot& after, const Step& step, int number, const Region& region);

 private:
  void learn(const Snapshot& graph, const NodeData& node, int number);
  void learn_regions(const Snapshot& graph, const NodeData& owner, int number);
  std::vector<Known> arguments_of(const Snapshot& graph, RegionId region) const;
  Terms operand_terms(const NodeData& node) const;
  void record(ValueId value, Known known, int number);

  Int iteration_;
  std::map<Int, Term> inputs_;
  std::map<RegionId, std::vector<Known>> arguments_;
  std::vector<std::vector<std::vector<std::pair<int, Known>>>> by_node_;  ///< By result, then by step.
};

}  // namespace passlens::triage
