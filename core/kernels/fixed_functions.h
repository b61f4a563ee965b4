#pragma once

#include "core/kernels/fixed_point.h"

// The approximations by which integer kernels compute functions. A number in Qn has n bits before the point, besides
// the sign; the rest of its type lies after the point.
namespace passlens::kernels::fixed {

/// eˣ in Q0, for x ≤ 0 in Q5.
std::int32_t exp_of_negative(std::int32_t x);
/// log x in Q5, for x ≥ 1 in Q12.
std::int32_t log(std::int32_t x);
/// 1 / x, for x > 0 in Q`integer_bits`.
Multiplier reciprocal(std::int32_t x, int integer_bits);
/// 1 / √x, for a whole number x ≥ 0.
Multiplier inverse_root(std::int32_t x);

/// In Q0, for x in Q`integer_bits`.
std::int16_t sigmoid(std::int16_t x, int integer_bits);
std::int16_t tanh(std::int16_t x, int integer_bits);

/// Coarser, by interpolation in a table. In Q0, for x in steps of 1 / (3 × 4096).
std::int16_t tabulated_sigmoid(std::int32_t x);
std::int16_t tabulated_tanh(std::int32_t x);

}  // namespace passlens::kernels::fixed
