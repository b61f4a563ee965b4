#pragma once

#include <list>
#include <unordered_map>

#include "core/ir/term.h"

namespace passlens {

/// Remembers results by what they were computed from, not by node. So whatever a step leaves unchanged, or only
/// spells differently, is not computed again. Past its budget it forgets what was used longest ago.
class Memo {
 public:
  explicit Memo(std::size_t budget_bytes) : budget_(budget_bytes) {}

  std::vector<Tensor> compute(std::span<const Term> terms, std::stop_token stop = {});
  Tensor compute(const Term& term, std::stop_token stop = {}) { return compute({&term, 1}, std::move(stop)).front(); }

  void forget(const Term& term);

  /// How many times arithmetic has been done.
  std::size_t kernel_runs() const { return kernel_runs_; }
  std::size_t bytes() const { return bytes_; }

 private:
  class Remembering;
  using Entries = std::list<std::pair<Hash, Tensor>>;

  void erase(Entries::iterator entry);

  std::size_t budget_;
  std::size_t bytes_ = 0;
  std::size_t kernel_runs_ = 0;
  Entries newest_first_;
  std::unordered_map<Hash, Entries::iterator> by_key_;
};

}  // namespace passlens
