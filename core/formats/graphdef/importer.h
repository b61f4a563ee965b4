#pragma once

#include "core/formats/graphdef/functions.h"

// Between the importer of one graph, in read.cpp, and that of the regions in it.
namespace passlens::graphdef {

/// Its own Ifs and Whiles have no regions yet.
Snapshot import_function(FunctionGraph function, Allowance& allowance);

/// Gives an If or a While the types that the file states. Of its attributes it keeps the names of its functions.
void translate_control_flow(NodeData& node, const NodeDef& source);

/// Puts a copy of those functions in place of the names, at any depth.
void import_regions(Snapshot& graph, const Functions& functions, Allowance& allowance);

}  // namespace passlens::graphdef
