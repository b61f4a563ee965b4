#include "core/ir/term.h"

#include <array>
#include <memory_resource>
#include <unordered_map>

#include "core/ir/limits.h"

namespace passlens {

struct Term::State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  // A chain is as long as the model is deep, so nothing here recurses, not even destruction.
  ~State() {
    while (!operands.empty()) {
      const std::shared_ptr<State> last = std::move(operands.back().state_);
      operands.pop_back();
      if (last.use_count() > 1) continue;
      for (Term& operand : std::exchange(last->operands, {})) operands.push_back(std::move(operand));
    }
  }

  Type type;
  Tensor contents;
  Terms operands;
  Hash recipe;
  Arithmetic arithmetic;
  std::optional<Hash> key;
};

Term::Term(Type type) : state_(std::make_shared<State>()) {
  if (type.shape) verify_shape(*type.shape);
  state_->type = {type.dtype, std::move(type.shape)};
}

Term::Term(Tensor contents) : Term(contents.type()) { state_->contents = std::move(contents); }

Term::Term(Tensor contents, Hash key) : Term(std::move(contents)) { state_->key = key; }

Term::Term(Type type, Terms operands, Hash recipe, Arithmetic arithmetic) : Term(std::move(type)) {
  state_->operands = std::move(operands);
  state_->recipe = recipe;
  state_->arithmetic = std::move(arithmetic);
}

const Type& Term::type() const {
  require(state_ != nullptr, "an operand is missing");
  return state_->type;
}

bool Term::is_known() const { return state_ && (state_->contents || state_->arithmetic); }

Tensor Term::value() const {
  // Whatever is computed outside an interpreter may end up in a graph, which must be the same on every machine.
  struct Reproducible : Evaluation {
    bool is_reproducible() const override { return true; }
  };
  return state_ && state_->contents ? state_->contents : Reproducible().compute(*this);
}

Int Term::integer() const {
  const Ints values = ints();
  require(values.size() == 1, "it needs one integer, not {}", type());
  return values.front();
}

double Term::real() const {
  const Tensor contents = value();
  require(contents.size() == 1, "it needs one number, not {}", type());
  return contents.at(0);
}

Hash Term::key() const {
  if (!is_known()) throw NotYetKnown();
  if (const std::optional<Hash>& known = state_->key) return *known;
  for (std::vector<State*> pending{state_.get()}; !pending.empty();) {
    State& state = *pending.back();
    const std::size_t depth = pending.size();
    if (!state.key) {
      Hasher hasher;
      hasher.add(state.contents ? state.contents.hash() : state.recipe);
      for (const Term& operand : state.operands) {
        if (const std::optional<Hash>& key = operand.state_->key) {
          hasher.add(*key);
        } else {
          pending.push_back(operand.state_.get());
        }
      }
      if (pending.size() > depth) continue;
      state.key = hasher.finish();
    }
    pending.pop_back();
  }
  return state_->key.value_or(Hash{});
}

std::vector<Tensor> Evaluation::compute(std::span<const Term> wanted) {
  struct Slot {
    Tensor value;
    int uses = 0;
    bool planned = false;
  };
  ++depth_;
  const std::unique_ptr<int, void (*)(int*)> leave(&depth_, [](int* depth) { --*depth; });
  // A loop comes here for each node of each iteration, so a small plan stays off the heap.
  std::array<std::byte, 2048> room;  // NOLINT(*-member-init)
  std::pmr::monotonic_buffer_resource memory(room.data(), room.size());
  std::pmr::unordered_map<const Term::State*, Slot> slots(&memory);
  std::pmr::vector<const Term*> plan(&memory);

  std::pmr::vector<std::pair<const Term*, bool>> pending(&memory);
  for (const Term& term : wanted) {
    if (!term.is_known()) throw NotYetKnown();
    pending.emplace_back(&term, false);
  }
  while (!pending.empty()) {
    const auto [term, operands_planned] = pending.back();
    pending.pop_back();
    if (operands_planned) {
      plan.push_back(term);
      continue;
    }
    Slot& slot = slots[term->state_.get()];
    ++slot.uses;
    if (std::exchange(slot.planned, true)) continue;
    slot.value = term->state_->contents ? term->state_->contents : recall(*term);
    if (slot.value) continue;
    pending.emplace_back(term, true);
    // The first operand goes first: it is usually the deep one, and weights are then prepared just before use.
    const Terms& operands = term->state_->operands;
    for (std::size_t i = operands.size(); i-- > 0;) pending.emplace_back(&operands[i], false);
  }

  const auto take = [&](std::span<const Term> terms) {
    std::vector<Tensor> tensors;
    tensors.reserve(terms.size());
    for (const Term& term : terms) {
      Slot& slot = slots[term.state_.get()];
      tensors.push_back(--slot.uses == 0 ? std::move(slot.value) : slot.value);
    }
    return tensors;
  };
  for (const Term* term : plan) {
    stop_if_requested(stop_);
    const Term::State& state = *term->state_;
    const std::vector<Tensor> operands = take(state.operands);
    const Job job{state.type, operands, is_reproducible(), state.operands.data(), this};
    // Arithmetic may size its own scratch by the result, so the limit is held first.
    const bool is_empty = tensor_bytes(state.type.dtype, state.type.dims()) == 0;
    Tensor result = is_empty ? Tensor::filled(state.type.dtype, state.type.dims(), 0) : state.arithmetic(job);
    slots[&state].value = finish(*term, state.operands, std::move(result));
  }
  return take(wanted);
}

}  // namespace passlens
