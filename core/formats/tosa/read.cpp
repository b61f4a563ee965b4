// From a Program to a graph. A variable becomes the chain of the values that it holds, and what a region reads from
// outside becomes an argument, or a copy if it is a constant.

#include <fmt/ranges.h>

#include "core/dialects/canon.h"
#include "core/dialects/tosa.h"
#include "core/eval/inputs.h"
#include "core/formats/tosa/elements.h"
#include "core/formats/tosa/order.h"
#include "core/formats/tosa/tosa.h"
#include "core/ir/regions.h"
#include "core/ir/verifier.h"

namespace passlens::tosa {
namespace {

/// One use of a block: the model's own graph, or a region.
struct Scope {
  const Block& block;
  RegionId region = {};
  Scope* outer = nullptr;
  std::unordered_map<std::string, ValueId> values = {};
  std::set<std::string> written = {};  ///< The variables.

  const Declaration* find(const std::string& name) const {
    const auto found = block.tensors.find(name);
    if (found != block.tensors.end()) return &found->second;
    return outer != nullptr ? outer->find(name) : nullptr;
  }

  const Declaration& declared(const std::string& name) const {
    const Declaration* found = find(name);
    require(found != nullptr, "it is damaged: the tensor '{}' is not declared", name);
    return *found;
  }
};

class Reader {
 public:
  Reader(const Program& program, std::size_t file_size)
      : program_(program), allowance_(file_size), order_(program, allowance_) {}

  Snapshot run(Names chosen_outputs) {
    require(!program_.blocks.empty(), "it has no graph");
    const auto main = program_.within.find({0, "main"});
    Scope scope{program_.blocks[main != program_.within.end() ? main->second : 0]};
    for (std::string& name : chosen_outputs) {
      name = known_spelling(name, [&](const std::string& each) { return scope.find(each) != nullptr; });
      require(scope.find(name) != nullptr, "there is no tensor called '{}'", name);
    }
    const Names& outputs = chosen_outputs.empty() ? scope.block.outputs : chosen_outputs;
    require(!outputs.empty(), "it has no outputs");
    order_.verify_size(scope.block);
    read_block(scope, {}, outputs);
    for (const std::string& name : scope.written) {
      add(scope, {.op = &op_named(variable_write.name),
                  .name = name + "/write",
                  .operands = {scope.values.at(name)},
                  .attributes = {{"name", variable_name(scope, name)}}});
    }
    return with_types(std::move(graph_));
  }

 private:
  ValueId add(const Scope& scope, NodeData node) {
    verify_node_count(Int{graph_.id_limit()} + 1);
    allowance_.admit(node);
    node.region = scope.region;
    node.attributes = node.op->with_defaults(std::move(node.attributes));
    return {graph_.append(std::move(node))};
  }

  void read_block(Scope& scope, const Names& captured, const Names& outputs) {
    Int index = 0;
    for (const Names* names : {&scope.block.inputs, &captured}) {
      for (const std::string& name : *names) {
        const Declaration& declared = (names == &captured ? *scope.outer : scope).declared(name);
        const ValueId input = add(scope, {.op = &op_named(canon::pull.name),
                                          .name = name,
                                          .attributes = {{"index", index++}},
                                          .results = {declared.type},
                                          .problem = declared.problem});
        require(scope.values.emplace(name, input).second || names == &captured, "it is damaged: '{}' is an input twice",
                name);
      }
    }
    for (const Operator* source : order_.operators_of(scope.block)) add_operator(scope, *source);
    index = 0;
    for (const std::string& name : outputs) {
      add(scope, {.op = &op_named(canon::push.name),
                  .name = name,
                  .operands = {value_of(scope, name)},
                  .attributes = {{"index", index++}}});
    }
  }

  static std::string variable_name(const Scope& scope, const std::string& tensor) {
    const std::string& given = scope.declared(tensor).variable_name;
    return given.empty() ? tensor : given;
  }

  /// A constant of an outer graph, and a variable, become nodes when they are first read.
  ValueId value_of(Scope& scope, const std::string& name) {
    if (const auto found = scope.values.find(name); found != scope.values.end()) return found->second;
    if (scope.outer != nullptr) return scope.values[name] = add(scope, graph_[value_of(*scope.outer, name).node]);
    const Declaration& declared = scope.declared(name);
    require(declared.is_variable, "it is damaged: nothing computes the tensor '{}' before it is read", name);
    NodeData node{.op = &op_named(variable.name),
                  .name = name,
                  .attributes = {{"name", variable_name(scope, name)}},
                  .results = {declared.type},
                  .problem = declared.problem};
    if (declared.contents) {
      node.attributes.set("initial_value", declared.contents);
    } else if (node.problem.empty()) {
      node.problem = "the result is unpredictable, because the variable is read before it has a value";
    }
    return scope.values[name] = add(scope, std::move(node));
  }

  bool is_constant(Scope& scope, const std::string& name) {
    if (!scope.values.contains(name) && scope.outer != nullptr) return is_constant(*scope.outer, name);
    return !scope.declared(name).is_variable && graph_[value_of(scope, name).node].is(Category::constant);
  }

  static void bind(Scope& scope, const std::string& name, ValueId value) {
    const bool is_variable = scope.declared(name).is_variable;
    require(is_variable || !scope.values.contains(name), "it is damaged: the tensor '{}' is written twice", name);
    scope.values[name] = value;
    if (is_variable) scope.written.insert(name);
  }

  static const Op& op_of(const Scope& scope, const Operator& source) {
    const bool is_constant = source.op == "CONST" || source.op == "CONST_SHAPE";
    if (is_constant && source.outputs.size() == 1 && scope.declared(source.outputs[0]).contents) return constant_op();
    // The last value of a variable gets its node at the end.
    const std::string name = source.op == "VARIABLE_WRITE" ? std::string(identity.name) : "tosa." + source.op;
    const Op* row = find_op(name);
    return row != nullptr ? *row : opaque_op(name);
  }

  /// The attributes of the row, some of which the file says only through the types of its tensors.
  static Attributes attributes_of(const Scope& scope, const Operator& source, const NodeData& node) {
    if (node.is(Category::constant)) return {{"value", scope.declared(source.outputs[0]).contents}};
    const DType dtype = node.results.empty() ? DType::unknown : node.results[0].dtype;
    Attributes attributes;
    for (const auto& [name, value] : source.attributes) {
      if (name.ends_with("_graph") || (value == false && node.op->attribute(name) == nullptr)) continue;
      const bool is_bound = node.op->name == clamp.name && name.ends_with("_val") && dtype != DType::unknown;
      attributes.set(name, is_bound ? unpack(element_of(dtype), {}, value.tensor().bytes(), nullptr).at(0) : value);
    }
    if (node.op->attribute(out_type) != nullptr) attributes.set(out_type, dtype);
    for (std::size_t slot = 0; slot < source.inputs.size(); ++slot) {
      if (!scope.declared(source.inputs[slot]).is_int4 || node.op->region_count > 0) continue;
      attributes.set(int4, true);
      require(node.op->attribute(int4) != nullptr && (slot > 0 || node.op->name == identity.name),
              "TOSA has no {} for int4", source.op);
    }
    if (source.outputs.size() > 1)
      attributes.set(result_names, fmt::to_string(fmt::join(source.outputs.begin() + 1, source.outputs.end(), "\t")));
    return attributes;
  }

  NodeData node_for(Scope& scope, const Operator& source) {
    NodeData node{.op = &op_of(scope, source), .name = {}};
    node.name = source.outputs.empty() ? fmt::format("{}_{}", source.op, graph_.id_limit()) : source.outputs[0];
    for (const std::string& name : source.inputs) node.operands.push_back(value_of(scope, name));
    for (const std::string& name : source.outputs) {
      node.results.push_back(scope.declared(name).type);
      if (node.problem.empty()) node.problem = scope.declared(name).problem;
    }
    try {
      node.attributes = attributes_of(scope, source, node);
      require(!source.op.starts_with("CONST") || node.is(Category::constant), "the file holds no numbers for it");
      require(!node.is(Category::opaque), "this op is not implemented");
    } catch (const Error& error) {
      if (node.problem.empty()) node.problem = error.what();
    }
    return node;
  }

  void add_operator(Scope& scope, const Operator& source) {
    if (source.op == "VARIABLE") return;  // Its tensor says it all.
    NodeData node = node_for(scope, source);
    const bool is_loop = source.op == "WHILE_LOOP";
    const Captures captures = order_.captures_of(source, scope.block);
    Names captured;
    Names handed_back;
    for (const std::string& name : captures.read) {
      if (is_constant(scope, name)) continue;
      captured.push_back(name);
      node.operands.push_back(value_of(scope, name));
      if (!is_loop && !captures.written.contains(name)) continue;
      handed_back.push_back(name);
      node.results.push_back(scope.declared(name).type);
    }
    const NodeId id = add(scope, std::move(node)).node;

    std::uint32_t index = 0;
    for (const Block* block : order_.graphs_of(source, scope.block)) {
      const bool is_condition = is_loop && index == condition_region;
      Scope inner{*block, {id, index++}, &scope};
      Names outputs = block->outputs;
      if (!is_condition) outputs.insert(outputs.end(), handed_back.begin(), handed_back.end());
      read_block(inner, captured, outputs);
      require(!is_condition || inner.written.empty(),
              "writing a variable in the condition of a loop is not implemented");
    }
    index = 0;
    for (const std::string& name : source.outputs) bind(scope, name, {id, index++});
    for (const std::string& name : handed_back) {
      if (captures.written.contains(name)) bind(scope, name, {id, index});
      ++index;
    }
  }

  const Program& program_;
  Allowance allowance_;
  Order order_;
  Snapshot graph_;
};

}  // namespace

bool is_file(const Path& path) { return identifier_of(path) == "TOSA"; }

Snapshot read(const Path& path, const std::vector<std::string>& outputs) {
  return concerning(to_string(path), [&] {
    FlatFile file(path);
    require(is_file(path), "it is cut off or damaged: it does not have TOSA's identifier");
    const std::size_t size = file.contents().size();
    return Reader(parse(std::move(file)), size).run(outputs);
  });
}

}  // namespace passlens::tosa
