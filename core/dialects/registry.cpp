#include "core/dialects/registry.h"

#include <unordered_map>

#include "core/dialects/canon.h"
#include "core/dialects/coco.h"
#include "core/dialects/tf.h"
#include "core/dialects/tfl.h"
#include "core/dialects/tosa.h"

namespace passlens {

std::span<const Op> all_ops() {
  static const std::vector<Op> ops = [] {
    std::vector<Op> rows;
    for (const auto table : {tf::table, canon::table, tfl::table, tosa::table, coco::table})
      std::ranges::move(table(), std::back_inserter(rows));
    return rows;
  }();
  return ops;
}

const Op* find_op(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const Op*> index{{constant_op().name, &constant_op()}};
    for (const Op& op : all_ops()) index.emplace(op.name, &op);
    return index;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

const Op& op_named(std::string_view name) {
  const Op* op = find_op(name);
  if (op == nullptr) fail("there is no op called '{}'", name);
  return *op;
}

}  // namespace passlens
