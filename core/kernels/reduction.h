#pragma once

#include "core/ir/term.h"

namespace passlens::kernels {

/// On booleans, `max` is "any" and `min` is "all".
enum class Reduction : std::uint8_t { sum, mean, product, max, min };

/// Floats are accumulated in double precision.
Term reduce(Reduction op, const Term& x, const Ints& axes, bool keep_dims);
/// The first index of the `max` or the `min` along `axis`.
Term arg_extreme(Reduction op, const Term& x, const Term& axis, DType dtype);

/// Along the last axis.
Term softmax(const Term& x);
Term log_softmax(const Term& x);
/// x / (bias + alpha × the sum of squares within `radius` channels) ^ beta.
Term local_response_norm(const Term& x, Int radius, double bias, double alpha, double beta);

}  // namespace passlens::kernels
