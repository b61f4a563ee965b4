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

  /// Which iteration a value inside loops is read in: one number for each loop around it, the outermost first. Where
  /// there is none, it is the last.
  void choose_iterations(Ints iterations) { iterations_ = std::move(iterations); }
  /// How often a region runs, within the chosen iterations of the loops around its owner.
  Int run_count(RegionId region, const std::stop_token& stop = {});

  /// Throws for a value in a region that does not run.
  std::vector<Tensor> compute(std::span<const ValueId> values, std::stop_token stop = {});
  Tensor compute(ValueId value, std::stop_token stop = {}) { return compute({&value, 1}, std::move(stop)).front(); }

  /// The value that has this name, or that has taken the place of the one that had it.
  ValueId find(std::string_view name) const;

  const Memo& memo() const { return memo_; }

 private:
  class Reading;

  std::shared_ptr<const Model> model_;
  Cursor cursor_;
  std::optional<NamedTensors> inputs_;
  Ints iterations_;
  Memo memo_;
};

}  // namespace passlens
