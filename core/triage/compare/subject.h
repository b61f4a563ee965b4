#pragma once

#include <unordered_map>

#include "core/eval/inputs.h"
#include "core/triage/compare/translation.h"

namespace passlens::pairing {

/// The nodes that compute one value from some earlier ones.
struct Region {
  std::vector<NodeId> nodes;      ///< Each after its operands. Work on constants is left out.
  std::vector<ValueId> boundary;  ///< What they read.
  int layers = 0;                 ///< How many of them are costly, as a convolution is.
  bool is_whole = true;           ///< False if the walk gave up at its limit.
};

bool is_layer(const NodeData& node);

/// One of the two models, and every value that it has when it runs on its own.
class Subject {
 public:
  struct Known {
    Term term;
    bool varies = false;             ///< With the contents of the inputs.
    bool is_given = false;           ///< An input, or a saved tensor that stands in for an op.
    std::string_view obstacle = {};  ///< Why there is no term.
  };

  /// `graph` has its types, and `inputs` go by index. Where an op cannot be evaluated, tensors in `saved` stand in.
  Subject(std::shared_ptr<const Snapshot> graph, RegionId region, const Terms& inputs, const NamedTensors& saved);

  const Snapshot& graph() const { return *graph_; }
  const std::shared_ptr<const Snapshot>& shared_graph() const { return graph_; }
  const std::vector<ValueId>& inputs() const { return inputs_; }
  /// The output nodes.
  const std::vector<NodeId>& outputs() const { return outputs_; }
  /// The values that ops compute on the way from the inputs to the outputs, each after those that it needs.
  const std::vector<ValueId>& values() const { return values_; }
  /// A node's position in an order in which it comes after its operands. Negative if no output needs it.
  int place(NodeId id) const { return places_[id]; }

  const Known& at(ValueId value) const { return known_[value.node].at(value.result); }
  /// With the shape that it has on these inputs.
  Type type(ValueId value) const;
  /// The real numbers at which it saturates. An activation's zero is left out: that is meant, so the other file must
  /// have it too.
  Range range(ValueId value) const;
  /// Throws if it cannot be evaluated.
  Stored numbers(ValueId value) const;
  std::string name(ValueId value) const;

  /// Walks back from `root` to the values at which `stops`, and to inputs.
  Region region_behind(ValueId root, const std::function<bool(ValueId)>& stops,
                       std::size_t most_nodes = std::numeric_limits<std::size_t>::max()) const;

 private:
  void learn(const NodeData& node, const NamedTensors& saved);

  std::shared_ptr<const Snapshot> graph_;
  std::vector<ValueId> inputs_;
  std::vector<NodeId> outputs_;
  std::vector<ValueId> values_;
  std::vector<int> places_;
  std::vector<std::vector<Known>> known_;
};

/// A tensor as a recipe, which lets an evaluation put another in its place. `identity` tells equal tensors apart.
Term given_term(const Tensor& tensor, Int identity);

}  // namespace passlens::pairing
