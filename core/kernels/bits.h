#pragma once

#include "core/ir/term.h"

// Kernels on the bits of integers of up to 32 bits. Their operands broadcast.
namespace passlens::kernels {

/// The right shift brings in zeros. A shift must be less than the width of the type.
enum class Bitwise : std::uint8_t { both, either, one_of, shift_left, shift_right };

Term bitwise(Bitwise op, const Term& a, const Term& b);
/// Of int32.
Term leading_zeros(const Term& x);

enum class ShiftRounding : std::uint8_t {
  down,
  half_up,
  twice,  ///< To 31 bits first, and then with halves away from zero, as TensorFlow Lite does.
};

/// x × multiplier / 2^shift as int64, for a shift from 0 to 63. The product must fit in 63 bits; `x` may have 48.
Term multiply_and_shift(const Term& x, const Term& multiplier, const Term& shift, ShiftRounding rounding);

}  // namespace passlens::kernels
