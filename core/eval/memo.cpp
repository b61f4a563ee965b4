#include "core/eval/memo.h"

namespace passlens {

class Memo::Remembering : public Evaluation {
 public:
  Remembering(Memo& memo, std::stop_token stop) : Evaluation(std::move(stop)), memo_(memo) {}

 private:
  Tensor recall(const Term& term) override {
    if (memo_.by_key_.empty() || is_nested()) return {};
    const auto found = memo_.by_key_.find(term.key());
    if (found == memo_.by_key_.end()) return {};
    memo_.newest_first_.splice(memo_.newest_first_.begin(), memo_.newest_first_, found->second);
    return found->second->second;
  }

  Tensor finish(const Term& term, const Terms& /*operands*/, Tensor result) override {
    ++memo_.kernel_runs_;
    if (is_nested()) return result;  // The iterations of one loop would push out all else.
    if (memo_.budget_ == 0 || result.bytes().size() > memo_.budget_ || memo_.by_key_.contains(term.key()))
      return result;
    memo_.newest_first_.emplace_front(term.key(), result);
    memo_.by_key_.emplace(term.key(), memo_.newest_first_.begin());
    memo_.bytes_ += result.bytes().size();
    for (; memo_.bytes_ > memo_.budget_; memo_.newest_first_.pop_back()) {
      memo_.bytes_ -= memo_.newest_first_.back().second.bytes().size();
      memo_.by_key_.erase(memo_.newest_first_.back().first);
    }
    return result;
  }

  Memo& memo_;
};

std::vector<Tensor> Memo::compute(std::span<const Term> terms, std::stop_token stop) {
  return Remembering(*this, std::move(stop)).compute(terms);
}

}  // namespace passlens
