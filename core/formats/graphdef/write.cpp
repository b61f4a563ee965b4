#include <google/protobuf/text_format.h>

#include "core/dialects/tf.h"
#include "core/formats/graphdef/functions.h"
#include "core/formats/graphdef/graphdef.h"
#include "core/ir/regions.h"
#include "core/ir/text.h"

namespace passlens::graphdef {
namespace {

/// Any version from 22 on tells a scalar placeholder from one of unknown rank.
constexpr int producer_version = 27;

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

void store_dtypes(Attr& attr, std::span<const Type> types) {
  Attr::List& list = *attr.mutable_list();
  for (const Type& type : types) list.add_type(to_data_type(type.dtype));
}

std::vector<Type> operand_types(const Snapshot& graph, const NodeData& node) {
  std::vector<Type> types;
  for (const ValueId operand : node.operands) types.push_back(graph.type(operand));
  return types;
}

void store_attributes(NodeDef& def, const Snapshot& graph, const NodeData& node) {
  const std::string& op = def.op();
  if (op == "Const" || op.starts_with("Placeholder")) store(add_attr(def, "dtype"), node.results[0].dtype);
  if (op.starts_with("Placeholder") || op == "EnsureShape")
    store(*add_attr(def, "shape").mutable_shape(), node.results[0].shape);
  if (op == "IdentityN") {
    store_dtypes(add_attr(def, "T"), operand_types(graph, node));
    return;
  }
  for (const auto& [name, value] : node.attributes) {
    // TensorFlow's own defaults fill these in, and some of its ops do not have them at all.
    const bool is_implied = node.is_boundary() || (name == "explicit_paddings" && value.ints().empty());
    if (!is_implied)
      std::visit([&, key = name](const auto& content) { store(add_attr(def, key), content); }, value.variant());
  }
}

std::string store_function(GraphDef& file, const Snapshot& graph, RegionId region);

void store_regions(GraphDef& file, NodeDef& def, const Snapshot& graph, const NodeData& owner) {
  for (const RegionId region : regions_of(owner))
    add_attr(def, function_attribute(*owner.op, region.index))
        .mutable_func()
        ->set_name(store_function(file, graph, region));
  const std::vector<Type> operands = operand_types(graph, owner);
  if (owner.op->flow == Flow::loop) {
    store_dtypes(add_attr(def, "T"), operands);
  } else {
    store(add_attr(def, "Tcond"), DType::boolean);
    store_dtypes(add_attr(def, "Tin"), std::span(operands).subspan(1));
    store_dtypes(add_attr(def, "Tout"), owner.results);
  }
  Attr::List& shapes = *add_attr(def, "output_shapes").mutable_list();
  for (const Type& result : owner.results) store(*shapes.add_shape(), result.shape);
}

void store_node(GraphDef& file, NodeDef& def, const Snapshot& graph, const NodeData& node) {
  require(node.op->dialect() == "tf" || node.is(Category::constant), "{} is not a TensorFlow op", describe(node));
  const bool is_output = node.is(Category::output);
  def.set_name(node.name);
  def.set_op(is_output ? "Identity" : node.is(Category::constant) ? "Const" : std::string(node.op->short_name()));
  for (const auto [producer, result] : node.operands) {
    def.add_input(node.region == RegionId() ? value_name(graph[producer], result)
                                            : name_inside_function(graph[producer], result));
  }
  if (is_output) store(add_attr(def, "T"), graph.type(node.operands[0]).dtype);
  if (node.op->flow != Flow::none) store_regions(file, def, graph, node);
  store_attributes(def, graph, node);
}

/// Gives the name of the new function.
std::string store_function(GraphDef& file, const Snapshot& graph, RegionId region) {
  Function& function = *file.mutable_library()->add_function();
  Function::Signature& signature = *function.mutable_signature();
  signature.set_name(fmt::format("{}_{}", function_attribute(*graph[region.owner].op, region.index), region.owner));
  for (const NodeId id : graph.in_order(region)) {
    const NodeData& node = graph[id];
    if (!node.is_boundary()) {
      store_node(file, *function.add_node_def(), graph, node);
      continue;
    }
    const bool is_input = node.is(Category::input);
    auto& argument = is_input ? *signature.add_input_arg() : *signature.add_output_arg();
    argument.set_name(node.name);
    argument.set_type(to_data_type(graph.type(is_input ? ValueId{id} : node.operands[0]).dtype));
    if (is_input) continue;
    Function::Result& result = *function.add_ret();
    result.set_key(node.name);
    result.set_value(name_inside_function(graph[node.operands[0].node], node.operands[0].result));
  }
  return signature.name();
}

}  // namespace

void write(const Path& path, const Snapshot& graph) {
  concerning(to_string(path), [&] {
    GraphDef file;
    file.mutable_versions()->set_producer(producer_version);
    for (const NodeId id : graph.in_order({})) {
      const NodeData& node = graph[id];
      // An output is a node that nothing reads. It needs one of its own only if its producer will not do.
      if (node.is(Category::output) && graph[node.operands[0].node].name == node.name) continue;
      store_node(file, *file.add_node(), graph, node);
    }
    std::string bytes;
    const bool is_written = suffix_of(path) == ".pbtxt" ? google::protobuf::TextFormat::PrintToString(file, &bytes)
                                                        : file.SerializeToString(&bytes);
    require(is_written, "the model is over the 2 GiB that a GraphDef can hold");
    write_file(path, bytes);
  });
}

}  // namespace passlens::graphdef
