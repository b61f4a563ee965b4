#pragma once

#include "core/ir/term.h"

namespace passlens::kernels {

/// Multiplies the matrices in the last two axes. The axes before them broadcast.
Term matmul(const Term& a, const Term& b, bool transpose_a, bool transpose_b);

/// Multiplies the last axis of `x` by `weights`, which has a row for each output.
Term fully_connected(const Term& x, const Term& weights);

}  // namespace passlens::kernels
