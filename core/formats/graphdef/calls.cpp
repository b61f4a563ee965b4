#include <unordered_map>

#include "core/formats/graphdef/parse.h"

namespace passlens::graphdef {
namespace {

/// Inside a function, a tensor is `argument` or `node:output_name:index`. Outside, it is `node:index`.
std::string outer_name(std::string_view inner, const NodeDef& call, const Function& function) {
  if (inner.starts_with('^')) return fmt::format("^{}/{}", call.name(), inner.substr(1));
  const auto& arguments = function.signature().input_arg();
  const auto argument = std::ranges::find(arguments, inner, &Function::Signature::Argument::name);
  if (argument != arguments.end()) return call.input(static_cast<int>(argument - arguments.begin()));
  const std::size_t first = inner.find(':');
  const std::size_t last = inner.rfind(':');
  require(first != last, "the function '{}' reads '{}', which it does not define", function.signature().name(), inner);
  // Of the ops that passlens evaluates, only a batch norm has results under more than one name.
  static constexpr auto later_results = std::to_array<std::string_view>(
      {"batch_mean", "batch_variance", "reserve_space_1", "reserve_space_2", "reserve_space_3"});
  const auto later = std::ranges::find(later_results, inner.substr(first + 1, last - first - 1));
  const std::string index = later == later_results.end() ? std::string(inner.substr(last + 1))
                                                         : std::to_string(later - later_results.begin() + 1);
  return fmt::format("{}/{}:{}", call.name(), inner.substr(0, first), index);
}

/// The call stays, as an IdentityN of what the function returns, so that its users keep their names for it.
void inline_call(GraphDef& graph, NodeDef& call, const Function& function) {
  require(call.input_size() >= function.signature().input_arg_size(), "'{}' has too few inputs for its function",
          call.name());
  for (const NodeDef& inner : function.node_def()) {
    NodeDef& node = *graph.add_node();
    node = inner;
    node.set_name(fmt::format("{}/{}", call.name(), inner.name()));
    for (std::string& input : *node.mutable_input()) input = outer_name(input, call, function);
  }
  NodeDef results;
  results.set_name(call.name());
  results.set_op(function.signature().output_arg_size() > 0 ? "IdentityN" : "NoOp");
  for (const auto& output : function.signature().output_arg()) {
    const auto result = std::ranges::find(function.ret(), output.name(), &Function::Result::key);
    require(result != function.ret().end(), "the function '{}' does not return '{}'", function.signature().name(),
            output.name());
    results.add_input(outer_name(result->value(), call, function));
  }
  // Whatever the call read or the function holds must not look like an output of the model.
  for (const std::string& input : call.input()) results.add_input(input.starts_with('^') ? input : "^" + input);
  for (const NodeDef& inner : function.node_def()) results.add_input(fmt::format("^{}/{}", call.name(), inner.name()));
  call = results;
}

}  // namespace

void inline_calls(GraphDef& graph) {
  constexpr int most_nodes = 2'000'000;
  constexpr std::size_t longest_name = 4096;
  std::unordered_map<std::string_view, const Function*> functions;
  for (const Function& function : graph.library().function()) functions[function.signature().name()] = &function;
  for (int index = 0; index < graph.node_size() && !functions.empty(); ++index) {
    NodeDef& node = *graph.mutable_node(index);
    const bool is_call = node.op() == "PartitionedCall" || node.op() == "StatefulPartitionedCall";
    const Attr* callee = is_call ? find_attr(node, "f") : nullptr;
    const auto function = functions.find(callee != nullptr ? callee->func().name() : node.op());
    if (function == functions.end()) continue;
    require(graph.node_size() < most_nodes && node.name().size() < longest_name, "the function '{}' calls itself",
            function->first);
    inline_call(graph, node, *function->second);
  }
}

}  // namespace passlens::graphdef
