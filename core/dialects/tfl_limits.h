#pragma once

#include <vector>

#include "core/ir/op.h"

namespace passlens::tfl {

/// What the kernel of an op takes in TensorFlow Lite 2.19. Beyond that, some kernels refuse, some abort, and some
/// compute nonsense.
struct Limits {
  bool takes(DType dtype) const { return std::ranges::count(dtypes, dtype) > 0; }

  std::vector<DType> dtypes;  ///< Of the data, when it is not quantised.
  Int highest_rank = 6;       ///< XNNPACK, which the runtime uses by default, fails on any higher one.
  Int highest_broadcast_rank = highest_rank;
};

const Limits& limits_of(const Op& op);

/// The operand whose element type the limits speak of.
std::size_t data_slot(const Op& op);

}  // namespace passlens::tfl
