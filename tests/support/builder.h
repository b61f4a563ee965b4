#pragma once

#include "core/eval/inputs.h"
#include "core/ir/snapshot.h"

namespace passlens::test {

/// Makes a graph by hand. Every node has its types, and is called `n<id>` unless it is given a name.
class Builder {
 public:
  /// `dialect` decides the ops of inputs and outputs: "tf", or else canon's.
  explicit Builder(std::string_view dialect = "canon", std::uint64_t seed = 1)
      : is_tf_(dialect == "tf"), random_(seed) {}

  ValueId input(const std::string& name, Ints dims, DType dtype = DType::f32);
  ValueId constant(const Tensor& tensor);
  ValueId scalar(double value) { return constant(Tensor::scalar(value)); }
  ValueId indices(const Ints& values) { return constant(Tensor::indices(values)); }
  /// A constant of signed floats.
  ValueId weights(const Ints& dims) { return constant(random_tensor(DType::f32, dims, random_.bits())); }
  /// The first result of a new node. Throws if the node contradicts its op.
  ValueId op(std::string_view op_name, const std::vector<ValueId>& operands, Attributes attributes = {},
             std::string name = {});
  /// Makes the values the next outputs, `out0`, `out1` and so on, and returns the graph.
  const Snapshot& outputs(const std::vector<ValueId>& values);

  const Snapshot& graph() const { return graph_; }
  const Type& type(ValueId value) const { return graph_.type(value); }

 private:
  ValueId add(NodeData node);

  bool is_tf_;
  Random random_;
  Snapshot graph_;
};

}  // namespace passlens::test
