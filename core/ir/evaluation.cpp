#include <array>
#include <memory_resource>
#include <unordered_map>

#include "core/ir/limits.h"
#include "core/ir/term_state.h"

namespace passlens {

/// The terms that must be computed, each after its operands, and the tensors that are still needed.
class Evaluation::Plan {
 public:
  Plan(Evaluation& evaluation, std::span<const Term> wanted) : evaluation_(evaluation), wanted_(wanted) {
    std::pmr::vector<std::pair<const Term*, bool>> pending(&memory_);
    // The first goes first: it is usually the deep one, and weights are then prepared just before use.
    const auto plan_for = [&](std::span<const Term> terms) {
      for (std::size_t i = terms.size(); i-- > 0;) pending.emplace_back(&terms[i], false);
    };
    for (plan_for(wanted); !pending.empty();) {
      const auto [term, has_operands] = pending.back();
      pending.pop_back();
      if (has_operands) {
        order_.push_back(term);
        continue;
      }
      Slot& slot = slot_of(*term);
      if (++slot.uses > 1) {
        slot.is_landmark = true;
        continue;
      }
      slot.value = term->has_contents() ? term->state_->contents : evaluation.recall(*term);
      if (slot.value) continue;
      pending.emplace_back(term, true);
      plan_for(term->state_->operands);
    }
    for (const Term& term : wanted) slot_of(term).is_landmark = true;
  }

  std::vector<Tensor> run() {
    for (const Term* term : order_) {
      stop_if_requested(evaluation_.stop_);
      Slot& slot = slot_of(*term);
      slot.value = evaluation_.finish(*term, term->state_->operands, compute(*term->state_));
      if (goes_by_keys_) offer(*term, slot);
    }
    return take(wanted_);
  }

 private:
  struct Slot {
    Tensor value;
    int uses = 0;
    bool is_landmark = false;
    int distance = 0;  ///< How many kernels it is from what is remembered.
  };

  Slot& slot_of(const Term& term) {
    const Hash address{.low = reinterpret_cast<std::uintptr_t>(term.state_.get())};
    return slots_[goes_by_keys_ && !term.has_contents() ? term.key() : address];
  }

  Tensor compute(const Term::State& state) {
    const std::vector<Tensor> operands = take(state.operands);
    // Arithmetic may size its own scratch by the result, so the limit is held first.
    if (tensor_bytes(state.type.dtype, state.type.dims()) == 0)
      return Tensor::filled(state.type.dtype, state.type.dims(), 0);
    return state.arithmetic({state.type, operands, evaluation_.is_reproducible(), state.operands.data(), &evaluation_});
  }

  std::vector<Tensor> take(std::span<const Term> terms) {
    std::vector<Tensor> tensors;
    tensors.reserve(terms.size());
    for (const Term& term : terms) {
      Slot& slot = slot_of(term);
      tensors.push_back(--slot.uses == 0 ? std::move(slot.value) : slot.value);
    }
    return tensors;
  }

  /// Fresh memory for every link of a long chain costs more than computing a few links again.
  void offer(const Term& term, Slot& slot) {
    constexpr int furthest = 5;
    constexpr std::size_t small = std::size_t{64} << 10U;
    const Terms& operands = term.state_->operands;
    for (const Term& operand : operands) slot.distance = std::max(slot.distance, slot_of(operand).distance);
    const bool is_from_constants = std::ranges::all_of(operands, &Term::has_contents);
    if (++slot.distance < furthest && !slot.is_landmark && !is_from_constants && slot.value.bytes().size() > small)
      return;
    slot.distance = 0;
    evaluation_.remember(term, slot.value);
  }

  Evaluation& evaluation_;
  std::span<const Term> wanted_;
  bool goes_by_keys_ = evaluation_.goes_by_keys();
  // A loop makes a plan for each node of each iteration, so a small one stays off the heap.
  std::array<std::byte, 2048> room_;  // NOLINT(*-member-init)
  std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
  std::pmr::unordered_map<Hash, Slot> slots_{&memory_};
  std::pmr::vector<const Term*> order_{&memory_};
};

std::vector<Tensor> Evaluation::compute(std::span<const Term> wanted) {
  if (!std::ranges::all_of(wanted, &Term::is_known)) throw NotYetKnown();
  ++depth_;
  const std::unique_ptr<int, void (*)(int*)> leave(&depth_, [](int* depth) { --*depth; });
  return Plan(*this, wanted).run();
}

}  // namespace passlens
