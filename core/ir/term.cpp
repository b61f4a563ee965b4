#include "core/ir/term.h"

#include "core/ir/limits.h"
#include "core/ir/term_state.h"

namespace passlens {

// A chain is as long as the model is deep, so nothing here recurses, not even destruction.
Term::State::~State() {
  const auto adopt_from = [&](State& state) {
    if (state.twin) operands.push_back(std::exchange(state.twin, {}));
    if (&state != this) std::ranges::move(std::exchange(state.operands, {}), std::back_inserter(operands));
  };
  for (adopt_from(*this); !operands.empty();) {
    const std::shared_ptr<State> last = std::move(operands.back().state_);
    operands.pop_back();
    if (last.use_count() == 1) adopt_from(*last);
  }
}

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

bool Term::has_contents() const { return state_ && state_->contents; }

Tensor Term::value() const {
  // Whatever is computed outside an interpreter may end up in a graph, which must be the same on every machine.
  struct Reproducible : Evaluation {
    bool is_reproducible() const override { return true; }
  };
  return has_contents() ? state_->contents : Reproducible().compute(*this);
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
    if (!state.key && state.twin) {
      state.key = state.twin.state_->key;
      if (!state.key) pending.push_back(state.twin.state_.get());
      continue;
    }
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

Term Term::known_as(Term twin) const {
  Term renamed(type(), state_->operands, state_->recipe, state_->arithmetic);
  renamed.state_->twin = std::move(twin);
  return renamed;
}

}  // namespace passlens
