#pragma once

#include "core/debugger/model.h"
#include "core/eval/memo.h"
#include "core/ir/history.h"

namespace passlens {

/// Computes any value at any step, on demand. It belongs to one thread.
class Values {
 public:
  Values(std::shared_ptr<const Model> model, std::shared_ptr<const History> history, std::size_t memory_budget);

  /// The graph after `step` steps, which `compute` and `find` then speak of.
  const Snapshot& seek(int step);

  std::vector<Tensor> compute(std::span<const ValueId> values, std::stop_token stop = {});
  Tensor compute(ValueId value, std::stop_token stop = {}) { return compute({&value, 1}, std::move(stop)).front(); }

  /// The value that has this name, or that has taken the place of the one that had it.
  ValueId find(std::string_view name) const;

  const Memo& memo() const { return memo_; }

 private:
  std::shared_ptr<const Model> model_;
  Cursor cursor_;
  std::optional<NamedTensors> inputs_;
  Memo memo_;
};

}  // namespace passlens
