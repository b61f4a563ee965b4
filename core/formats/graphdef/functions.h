#pragma once

#include <unordered_map>

#include "core/formats/graphdef/parse.h"
#include "core/formats/unfolding.h"

// The functions in a GraphDef's library: those that are called, and those that are the regions of control flow.
namespace passlens::graphdef {

using Functions = std::unordered_map<std::string_view, const Function*>;
Functions functions_of(const GraphDef& graph);

/// Null unless the node is a call of a function that the file has.
const Function* callee_of(const NodeDef& node, const Functions& functions);

/// Throws if a function calls itself, or if the graph would be over a limit once it is spelled out. What follows here
/// relies on that.
void verify_size(const GraphDef& graph, const Functions& functions);

/// Replaces each call of a function with the function's nodes.
void inline_calls(GraphDef& graph, const Functions& functions, Allowance& allowance);

/// A function as a graph of its own, whose first nodes are Placeholders for its arguments.
struct FunctionGraph {
  FunctionGraph(const Function& function, const Functions& functions, Allowance& allowance);

  GraphDef graph;
  int argument_count = 0;
  std::vector<std::pair<std::string, std::string>> results;  ///< The name of each, and that of its tensor.
};

/// The attribute that names the function of one region of an If or a While.
std::string_view function_attribute(const Op& op, std::uint32_t region);

/// How a function spells a result of one of its nodes: `node:output_name:index`.
std::string name_inside_function(const NodeData& node, std::uint32_t result);

}  // namespace passlens::graphdef
