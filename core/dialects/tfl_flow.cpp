#include "core/dialects/tfl_flow.h"

#include "core/dialects/flow_rows.h"
#include "core/dialects/tfl.h"
#include "core/dialects/tfl_rows.h"
#include "core/ir/regions.h"
#include "core/ir/source.h"

namespace passlens::tfl {

std::vector<Op> flow_rows() {
  std::vector<Op> ops{rows::conditional("tfl.IF"), rows::loop("tfl.WHILE")};
  static const std::vector<std::string_view> annotations{op_version, result_names};
  for (Op& op : ops) {
    op.annotations = &annotations;
    const auto name = [&](std::uint32_t region) { return intern(subgraph_attribute(op, region, "name")); };
    op.attributes = {{name(0), ""}, {name(1), ""}};
  }
  return ops;
}

std::string subgraph_attribute(const Op& op, std::uint32_t region, std::string_view what) {
  const std::string_view of_loop = region == condition_region ? "cond" : "body";
  const std::string_view of_conditional = region == then_region ? "then" : "else";
  return fmt::format("{}_subgraph_{}", op.flow == Flow::loop ? of_loop : of_conditional, what);
}

}  // namespace passlens::tfl
