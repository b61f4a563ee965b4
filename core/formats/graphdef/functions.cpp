#include "core/formats/graphdef/functions.h"

#include "core/ir/regions.h"

namespace passlens::graphdef {
namespace {

/// Of the ops that passlens evaluates, only a batch norm has results under more than one name.
constexpr auto later_results = std::to_array<std::string_view>(
    {"batch_mean", "batch_variance", "reserve_space_1", "reserve_space_2", "reserve_space_3"});

/// What a call gives for each argument of its function, by the argument's name.
using Arguments = std::unordered_map<std::string_view, std::string_view>;

/// Inside a function, a tensor is `argument` or `node:output_name:index`. Outside, it is `node:index`.
std::string outer_name(std::string_view inner, std::string_view prefix, const Arguments& arguments,
                       const Function& function) {
  const bool is_control = inner.starts_with('^');
  if (const auto argument = arguments.find(inner.substr(is_control ? 1 : 0)); argument != arguments.end())
    return fmt::format("{}{}", is_control ? "^" : "", argument->second);
  if (is_control) return fmt::format("^{}{}", prefix, inner.substr(1));
  const std::size_t first = inner.find(':');
  const std::size_t last = inner.rfind(':');
  require(first != last, "the function '{}' reads '{}', which it does not define", function.signature().name(), inner);
  const auto later = std::ranges::find(later_results, inner.substr(first + 1, last - first - 1));
  const std::string index = later == later_results.end() ? std::string(inner.substr(last + 1))
                                                         : std::to_string(later - later_results.begin() + 1);
  return fmt::format("{}{}:{}", prefix, inner.substr(0, first), index);
}

/// Adds the function's nodes, which read the inputs of `call`. Gives the names of the tensors that it returns.
std::vector<std::string> expand(GraphDef& graph, std::string_view prefix, const NodeDef& call, const Function& function,
                                Allowance& allowance) {
  Arguments arguments;
  for (int i = 0; i < function.signature().input_arg_size(); ++i)
    arguments.emplace(function.signature().input_arg(i).name(), call.input(i));
  const auto counted = [&](std::string name) {
    allowance.spend(name.size());
    return name;
  };
  for (const NodeDef& inner : function.node_def()) {
    NodeDef& node = *graph.add_node();
    node = inner;
    node.set_name(counted(fmt::format("{}{}", prefix, inner.name())));
    for (std::string& input : *node.mutable_input()) input = counted(outer_name(input, prefix, arguments, function));
  }
  std::unordered_map<std::string_view, std::string_view> results;
  for (const Function::Result& result : function.ret()) results.emplace(result.key(), result.value());
  std::vector<std::string> returned;
  for (const auto& output : function.signature().output_arg()) {
    const auto result = results.find(output.name());
    require(result != results.end(), "the function '{}' does not return '{}'", function.signature().name(),
            output.name());
    returned.push_back(counted(outer_name(result->second, prefix, arguments, function)));
  }
  return returned;
}

/// The call stays, as an IdentityN of what the function returns, so that its users keep their names for it.
void inline_call(GraphDef& graph, NodeDef& call, const Function& function, Allowance& allowance) {
  require(call.input_size() >= function.signature().input_arg_size(), "'{}' has too few inputs for its function",
          call.name());
  NodeDef results;
  results.set_name(call.name());
  results.set_op(function.signature().output_arg_size() > 0 ? "IdentityN" : "NoOp");
  for (const std::string& tensor : expand(graph, call.name() + "/", call, function, allowance))
    results.add_input(tensor);
  // Whatever the call read or the function holds must not look like an output of the model.
  for (const std::string& input : call.input()) results.add_input(input.starts_with('^') ? input : "^" + input);
  for (const NodeDef& inner : function.node_def()) results.add_input(fmt::format("^{}/{}", call.name(), inner.name()));
  call = results;
}

}  // namespace

Functions functions_of(const GraphDef& graph) {
  Functions functions;
  for (const Function& function : graph.library().function()) {
    // An argument becomes a Placeholder, which must not turn into a call that was never measured.
    require(function.signature().name() != "Placeholder", "a function cannot be called Placeholder");
    functions[function.signature().name()] = &function;
  }
  return functions;
}

const Function* callee_of(const NodeDef& node, const Functions& functions) {
  const bool is_call = node.op() == "PartitionedCall" || node.op() == "StatefulPartitionedCall";
  const Attr* callee = is_call ? find_attr(node, "f") : nullptr;
  const auto function = functions.find(callee != nullptr ? callee->func().name() : node.op());
  return function != functions.end() ? function->second : nullptr;
}

void inline_calls(GraphDef& graph, const Functions& functions, Allowance& allowance) {
  for (int index = 0; index < graph.node_size() && !functions.empty(); ++index) {
    NodeDef& node = *graph.mutable_node(index);
    if (const Function* callee = callee_of(node, functions)) inline_call(graph, node, *callee, allowance);
  }
}

FunctionGraph::FunctionGraph(const Function& function, const Functions& functions, Allowance& allowance)
    : argument_count(function.signature().input_arg_size()) {
  NodeDef call;
  for (const auto& argument : function.signature().input_arg()) {
    NodeDef& node = *graph.add_node();
    node.set_name(argument.name());
    node.set_op("Placeholder");
    add_attr(node, "dtype").set_type(argument.type());
    call.add_input(argument.name());
  }
  for (std::string& tensor : expand(graph, "", call, function, allowance))
    results.emplace_back(function.signature().output_arg(static_cast<int>(results.size())).name(), std::move(tensor));
  inline_calls(graph, functions, allowance);
}

std::string_view function_attribute(const Op& op, std::uint32_t region) {
  if (op.flow == Flow::loop) return region == condition_region ? "cond" : "body";
  return region == then_region ? "then_branch" : "else_branch";
}

std::string name_inside_function(const NodeData& node, std::uint32_t result) {
  // What an op calls its result, unless that is `output`.
  static constexpr auto names = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"y",
       " Abs Cast Ceil Cos Erf Erfc Exp Expm1 Floor FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 Inv Log Log1p "
       "LogicalNot Neg OnesLike Reciprocal Rint Round Rsqrt Sigmoid Sign Sin Sqrt Square Tanh Transpose ZerosLike "},
      {"z",
       " Add AddV2 Div DivNoNan Equal FloorDiv FloorMod Greater GreaterEqual Less LessEqual LogicalAnd LogicalOr "
       "Maximum Minimum Mul NotEqual Pow RealDiv SquaredDifference Sub "},
      {"activations", " Elu LeakyRelu Relu Relu6 Selu Softplus Softsign "},
      {"outputs", " FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel "},
      {"resized_images", " ResizeBilinear ResizeNearestNeighbor "},
      {"output_handle", " TensorListFromTensor TensorListSetItem "},
      {"handle", " TensorListReserve "},
      {"tensor", " TensorListStack "},
      {"item", " TensorListGetItem "},
      {"length", " TensorListLength "},
      {"sum", " AddN "},
      {"product", " MatMul "},
      {"softmax", " Softmax "},
      {"logsoftmax", " LogSoftmax "},
      {"result", " BatchNormWithGlobalNormalization "},
  });
  if (node.is(Category::input)) return node.name;
  if (node.is(Category::normalization) && result > 0)
    return fmt::format("{}:{}:0", node.name, later_results.at(result - 1));
  const std::string word = fmt::format(" {} ", node.op->short_name());
  const auto row =
      std::ranges::find_if(names, [&](const auto& entry) { return entry.second.find(word) != std::string_view::npos; });
  return fmt::format("{}:{}:{}", node.name, row != names.end() ? row->first : "output", result);
}

}  // namespace passlens::graphdef
