#include <charconv>
#include <unordered_map>

#include "core/dialects/tf.h"
#include "core/eval/inputs.h"
#include "core/formats/graphdef/graphdef.h"
#include "core/formats/graphdef/importer.h"
#include "core/ir/text.h"
#include "core/ir/verifier.h"

namespace passlens::graphdef {
namespace {

/// TensorFlow 1's control flow.
constexpr auto dataflow_ops =
    std::to_array<std::string_view>({"Switch", "Merge", "Enter", "Exit", "NextIteration", "LoopCond"});
constexpr std::string_view how_to_keep_control_flow =
    ": freeze the model with lower_control_flow=False, which keeps If and While";

bool is_placeholder(const NodeDef& node) { return node.op() == "Placeholder" || node.op() == "PlaceholderV2"; }

/// Builds the graph. Until `finish`, a node's id is its place in the file.
class Importer {
 public:
  Importer(GraphDef& file, const ReadOptions& options, Allowance& allowance, const FunctionGraph* function = nullptr)
      : file_(file), options_(options), allowance_(allowance), function_(function), nodes_(file.node_size()) {
    for (int i = 0; i < file.node_size(); ++i) {
      require(ids_.emplace(file.node(i).name(), i).second, "two nodes are called '{}'", file.node(i).name());
    }
  }

  Snapshot run() {
    std::vector<bool> is_read(nodes_.size());
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      concerning(def(id).name(), [&] { connect(id, is_read); });
    }
    std::vector<std::pair<std::string, ValueId>> outputs;
    for (const std::string& name : options_.outputs) outputs.emplace_back(without_result_zero(name), find_tensor(name));
    if (function_ != nullptr) {
      for (const auto& [name, tensor] : function_->results) outputs.emplace_back(name, find_tensor(tensor));
    }
    const std::vector<bool> is_kept = find_kept_nodes(outputs);
    for (const auto& [name, value] : outputs) make_room_for(value);
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      if (is_kept[id]) concerning(def(id).name(), [&] { translate(id); });
    }
    if (function_ != nullptr) return finish(is_kept, outputs);
    for (NodeId id = 0; id < nodes_.size() && options_.outputs.empty(); ++id) {
      if (!is_read[id]) add_default_outputs(id, outputs);
    }
    require(!outputs.empty(), "it has no outputs: every node is read by another, or is a Placeholder");
    return finish(is_kept, outputs);
  }

 private:
  const NodeDef& def(NodeId id) const { return file_.node(static_cast<int>(id)); }

  bool is_argument(NodeId id) const { return function_ != nullptr && static_cast<int>(id) < function_->argument_count; }

  ValueId find_tensor(std::string_view name) const {
    ValueId value;
    const std::size_t colon = name.rfind(':');
    const char* const end = name.data() + name.size();
    const bool has_index = colon != std::string_view::npos &&
                           std::from_chars(&name[colon] + 1, end, value.result) == std::from_chars_result{end, {}};
    const auto found = ids_.find(has_index ? name.substr(0, colon) : name);
    require(found != ids_.end() && value.result < limits().results, "there is no tensor called '{}'", name);
    value.node = found->second;
    return value;
  }

  void make_room_for(ValueId value) {
    std::vector<Type>& results = nodes_[value.node].results;
    if (value.result < results.size()) return;
    allowance_.spend((value.result - results.size()) * sizeof(Type));
    results.resize(value.result + 1);
  }

  bool is_fed(const NodeDef& node) const {
    return node.op() == "PlaceholderWithDefault" && options_.fed.contains(node.name());
  }

  /// A control input only orders side effects, and nothing that passlens evaluates has any.
  void connect(NodeId id, std::vector<bool>& is_read) {
    for (const std::string& input : def(id).input()) {
      const bool is_control = input.starts_with('^');
      const ValueId value = find_tensor(std::string_view(input).substr(is_control ? 1 : 0));
      is_read[value.node] = true;
      if (is_control || is_fed(def(id))) continue;
      make_room_for(value);
      if (def(value.node).op() == "NextIteration") {
        nodes_[id].attributes.set("loops_back_from", input);  // A graph here has no cycles.
      } else {
        nodes_[id].operands.push_back(value);
      }
    }
  }

  std::vector<bool> find_kept_nodes(const std::vector<std::pair<std::string, ValueId>>& outputs) const {
    std::vector<bool> is_kept(nodes_.size(), outputs.empty() && function_ == nullptr);
    std::vector<ValueId> pending;
    for (const auto& [name, value] : outputs) pending.push_back(value);
    while (!pending.empty()) {
      const NodeId id = pending.back().node;
      pending.pop_back();
      if (!is_kept[id]) pending.insert(pending.end(), nodes_[id].operands.begin(), nodes_[id].operands.end());
      is_kept[id] = true;
    }
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      is_kept[id] = is_kept[id] || is_argument(id) || is_fed(def(id)) ||
                    (function_ == nullptr && is_placeholder(def(id)) && declared_type(def(id)).dtype != DType::unknown);
    }
    return is_kept;
  }

  Type declared_type(const NodeDef& node) const {
    constexpr int last_version_without_unknown_rank = 21;
    const Attr* dtype = find_attr(node, "dtype");
    const Attr* shape = find_attr(node, "shape");
    Type type{dtype != nullptr ? to_dtype(dtype->type()) : DType::unknown,
              shape != nullptr ? to_shape(shape->shape()) : std::nullopt};
    if (type.shape == Ints() && node.op() == "Placeholder" &&
        file_.versions().producer() <= last_version_without_unknown_rank) {
      type.shape.reset();
    }
    return type;
  }

  void translate(NodeId id) {
    NodeDef& source = *file_.mutable_node(static_cast<int>(id));
    NodeData& node = nodes_[id];
    node.name = source.name();
    const std::string& op = source.op();
    const Attr* dtype = find_attr(source, "dtype");
    const bool is_variable = op == "Variable" || op == "VariableV2" || op == "VarHandleOp" || op == "ReadVariableOp";
    require(!is_variable, "it is a variable. {}", how_to_freeze);

    const std::size_t results_read = node.results.size();
    const bool is_source = is_placeholder(source) || is_fed(source) || op == "Const";
    if (is_source && !is_argument(id) && dtype != nullptr && to_dtype(dtype->type()) == DType::unknown) {
      make_opaque(node, source);
      node.problem = fmt::format("the element type {} is not implemented", DataType_Name(dtype->type()));
    } else if (op == "Const") {
      translate_constant(node, source);
    } else if (is_source) {
      require(dtype != nullptr, "it has no dtype");
      require(function_ == nullptr || is_argument(id), "a function cannot have a Placeholder");
      node.op = &op_named(tf::placeholder.name);
      node.attributes = {{"index", input_count_++}};
      node.results = {declared_type(source)};
    } else if (const Op* known = op != "Push" ? find_op("tf." + op) : nullptr) {
      translate_known(node, source, *known);
    } else {
      make_opaque(node, source);
    }
    require(results_read <= node.results.size(), "it has no result {}", results_read - 1);
    allowance_.admit(node);
  }

  static void translate_constant(NodeData& node, NodeDef& source) {
    const auto value = std::ranges::find(*source.mutable_attr(), "value", &NamedAttr::key);
    require(value != source.mutable_attr()->end() && value->value().has_tensor(), "it has no value");
    const Tensor tensor = take_tensor(*value->mutable_value()->mutable_tensor());
    node.op = &constant_op();
    node.attributes = {{"value", tensor}};
    node.results = {tensor.type()};
  }

  static void copy_attributes(NodeData& node, const NodeDef& source, bool states_its_type) {
    for (const NamedAttr& attr : source.attr()) {
      const bool is_in_the_type = states_its_type && (attr.key() == "shape" || attr.key() == "dtype");
      if (!attr.key().starts_with('_') && !is_in_the_type) node.attributes.set(attr.key(), to_attribute(attr.value()));
    }
  }

  void translate_known(NodeData& node, const NodeDef& source, const Op& op) const {
    const bool states_its_type = source.op() == "EnsureShape" || source.op() == "PlaceholderWithDefault";
    node.op = &op;
    copy_attributes(node, source, states_its_type);
    node.attributes = op.with_defaults(std::move(node.attributes));
    if (op.flow != Flow::none) {
      translate_control_flow(node, source);
    } else {
      node.results.assign(result_count(node), states_its_type ? declared_type(source) : Type());
    }
  }

  static void make_opaque(NodeData& node, const NodeDef& source) {
    node.op = &opaque_op("tf." + source.op());
    node.problem = "this op is not implemented";
    if (std::ranges::count(dataflow_ops, source.op()) > 0) node.problem += how_to_keep_control_flow;
    copy_attributes(node, source, false);
    const Attr* shapes = find_attr(source, "_output_shapes");
    node.results.resize(std::max<std::size_t>(node.results.size(), source.op() == "Assert" ? 0 : 1));
    for (int i = 0; shapes != nullptr && i < std::min<Int>(shapes->list().shape_size(), std::ssize(node.results));
         ++i) {
      node.results[i].shape = to_shape(shapes->list().shape(i));
    }
  }

  void add_default_outputs(NodeId id, std::vector<std::pair<std::string, ValueId>>& outputs) const {
    const NodeData& node = nodes_[id];
    if (is_placeholder(def(id))) return;
    const std::size_t count = node.is(Category::normalization) ? 1 : node.results.size();
    verify_node_count(static_cast<Int>(nodes_.size() + outputs.size() + count));
    allowance_.spend(count * node.name.size());
    for (std::uint32_t result = 0; result < count; ++result)
      outputs.emplace_back(value_name(node, result), ValueId{id, result});
  }

  /// A known op's `T` is the element type of its data, and so tells what an unknown op before it gives.
  void learn_opaque_dtypes(const NodeData& user) {
    const Attribute* stated = user.attributes.find("T");
    if (user.is(Category::opaque) || stated == nullptr || user.op->dtype_operand >= user.operands.size()) return;
    const ValueId operand = user.operands[user.op->dtype_operand];
    const DType* dtype = std::get_if<DType>(&stated->variant());
    if (dtype != nullptr && nodes_[operand.node].is(Category::opaque))
      nodes_[operand.node].results[operand.result].dtype = *dtype;
  }

  Snapshot finish(const std::vector<bool>& is_kept, const std::vector<std::pair<std::string, ValueId>>& outputs) {
    std::vector<NodeId> final_ids;
    NodeId next = 0;
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      final_ids.push_back(is_kept[id] ? next++ : no_node);
      if (is_kept[id]) learn_opaque_dtypes(nodes_[id]);
    }
    Snapshot graph;
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      if (!is_kept[id]) continue;
      for (ValueId& operand : nodes_[id].operands) operand.node = final_ids[operand.node];
      graph.append(std::move(nodes_[id]));
    }
    std::set<std::string_view> names;
    for (const auto& [name, value] : outputs) {
      require(names.insert(name).second, "the output '{}' is asked for twice", name);
      graph.append({.op = &op_named(tf::push.name),
                    .name = name,
                    .operands = {{final_ids[value.node], value.result}},
                    .attributes = {{"index", Int{std::ssize(names) - 1}}}});
    }
    verify_acyclic(graph);
    return graph;
  }

  GraphDef& file_;
  const ReadOptions& options_;
  Allowance& allowance_;
  const FunctionGraph* function_;  ///< Null for the model's own graph.
  std::unordered_map<std::string_view, NodeId> ids_;
  std::vector<NodeData> nodes_;
  Int input_count_ = 0;
};

}  // namespace

Snapshot import_function(FunctionGraph function, Allowance& allowance) {
  return Importer(function.graph, {}, allowance, &function).run();
}

Snapshot read(const Path& path, const ReadOptions& options) {
  return concerning(to_string(path), [&] {
    google::protobuf::Arena arena;
#if GOOGLE_PROTOBUF_VERSION >= 5026000
    GraphDef& file = *google::protobuf::Arena::Create<GraphDef>(&arena);
#else
    GraphDef& file = *google::protobuf::Arena::CreateMessage<GraphDef>(&arena);
#endif
    Allowance allowance(parse_file(path, file));
    const Functions functions = functions_of(file);
    verify_size(file, functions);
    inline_calls(file, functions, allowance);
    Snapshot graph = Importer(file, options, allowance).run();
    import_regions(graph, functions, allowance);
    return graph;
  });
}

}  // namespace passlens::graphdef
