#include <google/protobuf/text_format.h>

#include "core/dialects/tf.h"
#include "core/formats/graphdef/graphdef.h"
#include "core/formats/graphdef/parse.h"
#include "core/ir/text.h"

namespace passlens::graphdef {
namespace {

/// Any version from 22 on tells a scalar placeholder from one of unknown rank.
constexpr int producer_version = 27;

Attr& add_attr(NodeDef& node, std::string_view name) {
  NamedAttr& attr = *node.add_attr();
  attr.set_key(std::string(name));
  return *attr.mutable_value();
}

void store(Shape& shape, const std::optional<Ints>& dims) {
  shape.set_unknown_rank(!dims);
  for (const Int dim : dims.value_or(Ints())) shape.add_dim()->set_size(dim);
}

void store(Attr& attr, bool value) { attr.set_b(value); }
void store(Attr& attr, Int value) { attr.set_i(value); }
void store(Attr& attr, double value) { attr.set_f(static_cast<float>(value)); }
void store(Attr& attr, const std::string& value) { attr.set_s(value); }
void store(Attr& attr, DType value) { attr.set_type(to_data_type(value)); }
void store(Attr& attr, const Ints& values) { attr.mutable_list()->mutable_i()->Add(values.begin(), values.end()); }

void store(Attr& attr, const Tensor& tensor) {
  TensorData& data = *attr.mutable_tensor();
  data.set_dtype(to_data_type(tensor.dtype()));
  store(*data.mutable_tensor_shape(), tensor.dims());
  data.set_tensor_content(tensor.bytes().data(), tensor.bytes().size());
}

void store_attributes(NodeDef& def, const Snapshot& graph, const NodeData& node) {
  const std::string& op = def.op();
  if (op == "Const" || op.starts_with("Placeholder")) store(add_attr(def, "dtype"), node.results[0].dtype);
  if (op.starts_with("Placeholder") || op == "EnsureShape")
    store(*add_attr(def, "shape").mutable_shape(), node.results[0].shape);
  if (op == "IdentityN") {
    Attr::List& types = *add_attr(def, "T").mutable_list();
    for (const ValueId operand : node.operands) types.add_type(to_data_type(graph.type(operand).dtype));
    return;
  }
  for (const auto& [name, value] : node.attributes) {
    // TensorFlow's own defaults fill these in, and some of its ops do not have them at all.
    const bool is_implied = node.is_boundary() || (name == "explicit_paddings" && value.ints().empty());
    if (!is_implied)
      std::visit([&, key = name](const auto& content) { store(add_attr(def, key), content); }, value.variant());
  }
}

}  // namespace

void write(const Path& path, const Snapshot& graph) {
  concerning(to_string(path), [&] {
    GraphDef file;
    file.mutable_versions()->set_producer(producer_version);
    for (const NodeId id : graph.post_order()) {
      const NodeData& node = graph[id];
      require(node.op->dialect() == "tf" || node.is(Category::constant), "{} is not a TensorFlow op", describe(node));
      // An output is a node that nothing reads. It needs one of its own only if its producer will not do.
      const bool is_output = node.is(Category::output);
      if (is_output && graph[node.operands[0].node].name == node.name) continue;
      NodeDef& def = *file.add_node();
      def.set_name(node.name);
      def.set_op(is_output ? "Identity" : node.is(Category::constant) ? "Const" : std::string(node.op->short_name()));
      for (const ValueId operand : node.operands) def.add_input(value_name(graph[operand.node], operand.result));
      if (is_output) store(add_attr(def, "T"), graph.type(node.operands[0]).dtype);
      store_attributes(def, graph, node);
    }
    std::string bytes;
    const bool is_written = suffix_of(path) == ".pbtxt" ? google::protobuf::TextFormat::PrintToString(file, &bytes)
                                                        : file.SerializeToString(&bytes);
    require(is_written, "the model is over the 2 GiB that a GraphDef can hold");
    write_file(path, bytes);
  });
}

}  // namespace passlens::graphdef
