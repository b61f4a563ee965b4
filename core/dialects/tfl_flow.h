#pragma once

#include "core/ir/op.h"

namespace passlens::tfl {

/// Such as "body_subgraph_index". A file has the `index` of each region's subgraph, and a node keeps its `name`.
std::string subgraph_attribute(const Op& op, std::uint32_t region, std::string_view what);

}  // namespace passlens::tfl
