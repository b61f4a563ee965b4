#pragma once

#include "core/ir/op.h"

// The rows of control flow, for every dialect. They verify a node against its regions and give its types; the
// interpreter runs it. A reader puts a region's nodes, inputs and outputs among them, in `RegionId{owner, index}`, and
// gives the owner one type for each result, however little that says.
namespace passlens::rows {

/// Its operands are the condition and then the arguments. Its regions are the `then` and the `else` branch.
Op conditional(std::string_view name);
/// Its operands are the first carried values. Its regions are the condition and the body.
Op loop(std::string_view name);

}  // namespace passlens::rows
