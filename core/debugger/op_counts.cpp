#include "core/debugger/op_counts.h"

#include <unordered_map>

namespace passlens {

OpCounts count_ops(const History& history, int step) {
  std::unordered_map<const Op*, int> by_op;
  for (const NodeId id : history.initial().ids()) ++by_op[history.initial()[id].op];
  for (int number = 1; number <= step; ++number) {
    for (const Change& change : history.step(number).changes) {
      if (change.before) --by_op[change.before->op];
      if (change.after) ++by_op[change.after->op];
    }
  }
  OpCounts counts;
  for (const auto& [op, count] : by_op) {
    if (count > 0) counts[op->name] += count;
  }
  return counts;
}

}  // namespace passlens
