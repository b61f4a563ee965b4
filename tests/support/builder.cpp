#include "tests/support/builder.h"

#include "core/dialects/registry.h"
#include "core/ir/verifier.h"

namespace passlens::test {

ValueId Builder::add(NodeData node) {
  if (node.name.empty()) node.name = fmt::format("n{}", graph_.id_limit());
  return {graph_.append(std::move(node))};
}

ValueId Builder::input(const std::string& name, Ints dims, DType dtype) {
  return add({.op = &op_named(is_tf_ ? "tf.Placeholder" : "canon.Pull"),
              .name = name,
              .attributes = {{"index", Int{std::ssize(graph_.inputs())}}},
              .results = {{dtype, std::move(dims)}}});
}

ValueId Builder::constant(const Tensor& tensor) { return op("const", {}, {{"value", tensor}}); }

ValueId Builder::op(std::string_view op_name, const std::vector<ValueId>& operands, Attributes attributes,
                    std::string name) {
  const Op& row = op_named(op_name);
  NodeData node{.op = &row,
                .name = std::move(name),
                .operands = operands,
                .attributes = row.with_defaults(std::move(attributes))};
  node.results = infer_types(graph_, node);
  return add(std::move(node));
}

const Snapshot& Builder::outputs(const std::vector<ValueId>& values) {
  for (const ValueId value : values) {
    const Int index = std::ssize(graph_.outputs());
    op(is_tf_ ? "tf.Push" : "canon.Push", {value}, {{"index", index}}, fmt::format("out{}", index));
  }
  return graph_;
}

}  // namespace passlens::test
