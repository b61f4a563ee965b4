#pragma once

#include <unordered_map>

#include "core/formats/graphdef/parse.h"
#include "core/ir/snapshot.h"

// The functions in a GraphDef's library: those that are called, and those that are the regions of control flow.
namespace passlens::graphdef {

/// More than this, and functions are calling each other without end.
inline constexpr int most_nodes = 2'000'000;

using Functions = std::unordered_map<std::string_view, const Function*>;
Functions functions_of(const GraphDef& graph);

/// Replaces each call of a function with the function's nodes.
void inline_calls(GraphDef& graph, const Functions& functions);

/// A function as a graph of its own, whose first nodes are Placeholders for its arguments.
struct FunctionGraph {
  FunctionGraph(const Function& function, const Functions& functions);

  GraphDef graph;
  int argument_count = 0;
  std::vector<std::pair<std::string, std::string>> results;  ///< The name of each, and that of its tensor.
};

/// The attribute that names the function of one region of an If or a While.
std::string_view function_attribute(const Op& op, std::uint32_t region);

/// How a function spells a result of one of its nodes: `node:output_name:index`.
std::string name_inside_function(const NodeData& node, std::uint32_t result);

}  // namespace passlens::graphdef
