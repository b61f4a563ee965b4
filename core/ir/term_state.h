#pragma once

#include "core/ir/term.h"

namespace passlens {

struct Term::State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State();

  Type type;
  Tensor contents;
  Terms operands;
  Hash recipe;
  Arithmetic arithmetic;
  Term twin;  ///< Whose key it goes by.
  std::optional<Hash> key;
};

}  // namespace passlens
