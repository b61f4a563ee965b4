#include "core/eval/memo.h"

namespace passlens {

class Memo::Remembering : public Evaluation {
 public:
  Remembering(Memo& memo, std::stop_token stop) : Evaluation(std::move(stop)), memo_(memo) {}

 private:
  Tensor recall(const Term& term) override {
    if (!goes_by_keys()) return {};
    const auto found = memo_.by_key_.find(term.key());
    if (found == memo_.by_key_.end()) return {};
    memo_.newest_first_.splice(memo_.newest_first_.begin(), memo_.newest_first_, found->second);
    return found->second->second;
  }

  Tensor finish(const Term& /*term*/, const Terms& /*operands*/, Tensor result) override {
    ++memo_.kernel_runs_;
    return result;
  }

  void remember(const Term& term, const Tensor& result) override {
    if (!goes_by_keys() || result.bytes().size() > memo_.budget_ || memo_.by_key_.contains(term.key())) return;
    memo_.newest_first_.emplace_front(term.key(), result);
    memo_.by_key_.emplace(term.key(), memo_.newest_first_.begin());
    memo_.bytes_ += result.bytes().size();
    while (memo_.bytes_ > memo_.budget_) memo_.erase(std::prev(memo_.newest_first_.end()));
  }

  /// The iterations of one loop would push out all else.
  bool goes_by_keys() const override { return memo_.budget_ > 0 && !is_nested(); }

  Memo& memo_;
};

std::vector<Tensor> Memo::compute(std::span<const Term> terms, std::stop_token stop) {
  return Remembering(*this, std::move(stop)).compute(terms);
}

void Memo::forget(const Term& term) {
  if (const auto found = by_key_.find(term.key()); found != by_key_.end()) erase(found->second);
}

void Memo::erase(Entries::iterator entry) {
  bytes_ -= entry->second.bytes().size();
  by_key_.erase(entry->first);
  newest_first_.erase(entry);
}

}  // namespace passlens
