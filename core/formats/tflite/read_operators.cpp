#include "core/dialects/canon.h"
#include "core/dialects/tfl.h"
#include "core/dialects/tfl_flow.h"
#include "core/formats/tflite/reading.h"
#include "core/ir/verifier.h"

namespace passlens::tflite {
namespace {

class OperatorReader {
 public:
  OperatorReader(Reading& reading, Scope& scope) : reading_(reading), scope_(scope) {}

  void run(const std::vector<std::string>& chosen_outputs) {
    const SubGraph& source = scope_.source();
    require(!reading_.is_circle() || source.data_format() == 0,
            "Circle's channels-first data format is not implemented");
    Int port = 0;
    for (const Int index : reading_.file.numbers(source.inputs())) {
      NodeData input{
          .op = &op_named(canon::pull.name), .name = scope_.name_of(index), .attributes = {{"index", port++}}};
      scope_.add_result(input, index, scope_.is_main());
      scope_.bind(index, {scope_.append(std::move(input))});
    }
    for (std::size_t i = 0; i < count_of(source.operators()); ++i) add_operator(*source.operators()->Get(i));
    add_outputs(chosen_outputs);
  }

 private:
  /// Each node gets its own copy of its subgraphs. It keeps their names in place of their indices.
  void name_subgraphs(NodeData& node, const Ints& subgraphs) const {
    Attributes kept;
    for (const auto& [name, value] : node.attributes) {
      if (!name.ends_with("_subgraph_index")) kept.set(name, value);
    }
    for (std::uint32_t region = 0; region < subgraphs.size(); ++region) {
      kept.set(tfl::subgraph_attribute(*node.op, region, "name"),
               reading_.file.text(reading_.subgraph_at(subgraphs[region]).name()));
    }
    node.attributes = std::move(kept);
  }

  void read_attributes(NodeData& node, const Operator& source) {
    try {
      node.attributes = read_options(source, *node.op);
    } catch (const Error& error) {
      reading_.give_up(node, error.what());
    }
    node.attributes = node.op->with_defaults(std::move(node.attributes));
    const Bytes custom = reading_.file.data(source.custom_options(), source.large_custom_options_offset(),
                                            source.large_custom_options_size());
    if (!custom.empty())
      node.attributes.set(custom_options, reading_.file.tensor(DType::u8, {std::ssize(custom)}, custom));
    if (source.custom_options_format() != 0) reading_.give_up(node, "custom options in an unknown format");
    const Ints mutated = reading_.file.numbers(source.mutating_variable_inputs());
    if (std::ranges::any_of(mutated, [](Int flag) { return flag != 0; })) node.attributes.set(mutated_inputs, mutated);
  }

  /// The runtime reads the option unless the second operand is a vector of int32. The row knows only the operand.
  void settle_reshape(NodeData& node) {
    const Attribute* option = node.attributes.find("new_shape");
    if (option == nullptr || node.operands.empty() || node.operands.size() > 2) return;
    if (node.operands.size() == 2 && node.operands[1]) {
      const Type& shape = reading_.graph.type(node.operands[1]);
      if (shape.dtype == DType::i32 && (!shape.shape || shape.rank() == 1)) return;
    }
    // Early converters wrote a scalar's shape as a single zero.
    const passlens::Tensor dims = passlens::Tensor::indices(option->ints() == Ints{0} ? Ints() : option->ints());
    node.operands.resize(2);
    node.operands[1] = {scope_.append({.op = &constant_op(),
                                       .name = node.name + "/shape",
                                       .attributes = {{"value", dims}},
                                       .results = {dims.type()}})};
  }

  /// The runtime goes by the tensors, and most converters leave the options out.
  void settle_cast(NodeData& node) const {
    if (node.operands.size() != 1 || !node.operands[0] || node.results.size() != 1) return;
    node.attributes.set("in_data_type", tfl::type_name(reading_.graph.type(node.operands[0]).dtype));
    node.attributes.set("out_data_type", tfl::type_name(node.results[0].dtype));
  }

  /// With a problem, a node is safe from every rule and from the interpreter.
  static std::string problem_of(const NodeData& node) {
    if (node.is(Category::opaque)) return "this op is not implemented";
    try {
      verify_signature(node);
      require(result_count(node) == node.results.size(), "its {} results do not fit its options", node.results.size());
    } catch (const Error& error) {
      return error.what();
    }
    return {};
  }

  void add_operator(const Operator& source) {
    const Ints outputs = reading_.file.numbers(source.outputs());
    Ints results = reading_.file.numbers(source.intermediates());
    results.insert(results.begin(), outputs.begin(), outputs.end());
    NodeData node{.op = &reading_.op_of(source), .name = {}};
    node.name = results.empty() ? fmt::format("{}_{}", node.op->short_name(), reading_.graph.id_limit())
                                : scope_.name_of(results[0]);
    for (const Int index : reading_.file.numbers(source.inputs())) {
      const bool is_read_again = index != -1 && scope_.is_used_variable(index);
      if (is_read_again)
        reading_.cannot_keep(fmt::format("the order of the ops that share the variable '{}'", scope_.name_of(index)));
      node.operands.push_back(index == -1 ? ValueId() : scope_.value_of(index));
    }
    read_attributes(node, source);
    const Ints subgraphs = subgraphs_of(reading_, source);
    if (!subgraphs.empty()) name_subgraphs(node, subgraphs);
    node.attributes.set(tfl::op_version, reading_.model.operator_codes()->Get(source.opcode_index())->version());
    std::string names;
    for (const Int index : results) {
      scope_.add_result(node, index, false);
      if (node.results.size() > 1) names += (names.empty() ? "" : "\t") + scope_.name_of(index);
    }
    if (!names.empty()) node.attributes.set(tfl::result_names, names);
    if (results.size() > outputs.size())
      node.attributes.set(intermediate_count, Int{std::ssize(results) - std::ssize(outputs)});
    if (node.op->name == tfl::reshape.name) settle_reshape(node);
    if (node.op->name == tfl::cast.name) settle_cast(node);
    if (node.problem.empty()) node.problem = problem_of(node);
    const NodeId id = scope_.append(std::move(node));
    for (std::uint32_t i = 0; i < outputs.size(); ++i) scope_.bind(outputs[i], {id, i});
    for (std::uint32_t i = 0; i < subgraphs.size(); ++i) {
      Scope inner(reading_, reading_.subgraph_at(subgraphs[i]), {id, i});
      read_subgraph(reading_, inner);
    }
  }

  void add_outputs(const std::vector<std::string>& chosen) {
    Ints indices = chosen.empty() ? reading_.file.numbers(scope_.source().outputs()) : Ints();
    for (const std::string& name : chosen) indices.push_back(scope_.index_of(name));
    require(!indices.empty() || !scope_.is_main(), "it has no outputs");
    Int port = 0;
    for (const Int index : indices) {
      const ValueId value = scope_.value_of(index);
      scope_.append({.op = &op_named(canon::push.name),
                     .name = scope_.name_of(index),
                     .operands = {value},
                     .attributes = {{"index", port++}}});
    }
  }

  Reading& reading_;
  Scope& scope_;
};

}  // namespace

Ints subgraphs_of(Reading& reading, const Operator& source) {
  const Op& op = reading.op_of(source);
  if (op.region_count == 0) return {};
  const Attributes options = concerning(op.name, [&] { return read_options(source, op); });
  Ints indices;
  for (std::uint32_t region = 0; region < op.region_count; ++region) {
    const Attribute* index = options.find(tfl::subgraph_attribute(op, region, "index"));
    indices.push_back(index != nullptr ? index->integer() : 0);
  }
  return indices;
}

void read_subgraph(Reading& reading, Scope& scope, const std::vector<std::string>& chosen_outputs) {
  OperatorReader(reading, scope).run(chosen_outputs);
}

}  // namespace passlens::tflite
