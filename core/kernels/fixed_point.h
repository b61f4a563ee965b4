#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>

#include "core/ir/type.h"

// Integer arithmetic that stands for real arithmetic, rounded as TensorFlow Lite's reference kernels round it.
namespace passlens::kernels {

/// The real number mantissa × 2^(shift − 31).
struct Multiplier {
  /// The nearest one whose mantissa has all 31 bits, or zero if `real` is below 2⁻³².
  static Multiplier of(double real);

  Multiplier times_power_of_two(int exponent) const { return {mantissa, shift + exponent}; }
  /// For a mean. It is first raised as far as it has room. The mean of nothing is left undivided.
  Multiplier divided_by(Int count) const;
  /// Rounded to its upper half.
  std::int16_t short_mantissa() const;

  std::int32_t mantissa = 0;
  std::int32_t shift = 0;
};

template <class T>
T saturate(Int x) {
  return static_cast<T>(std::clamp<Int>(x, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

/// x / 2^bits, with halves rounded away from zero. `bits` is from 0 to 62.
inline Int rounding_shift(Int x, int bits) {
  return bits == 0 ? x : (x + (Int{1} << (bits - 1)) - (x < 0 ? 1 : 0)) >> bits;
}

/// The product of two fractions whose every bit but the sign lies after the point. Halves round up.
template <class T>
T fraction_product(T a, T b) {
  constexpr int bits = std::numeric_limits<T>::digits;
  return saturate<T>(((Int{a} * b) + (Int{1} << (bits - 1))) >> bits);
}

/// x × m, rounded twice: after the mantissa, and after the shift. A left shift wraps around.
inline std::int32_t scale(std::int32_t x, Multiplier m) {
  const auto raised = static_cast<std::int32_t>(static_cast<std::uint32_t>(x) << std::clamp(m.shift, 0, 31));
  return static_cast<std::int32_t>(rounding_shift(fraction_product(raised, m.mantissa), std::clamp(-m.shift, 0, 62)));
}

/// x × m for a sum of up to 48 bits. The mantissa is cut to 16 bits to make room, and there is one rounding.
std::int32_t scale_wide(Int x, Multiplier m);

/// The value at `x` of the straight lines through 513 entries that lie 128 apart. Halves round up.
inline std::int16_t interpolate_entry(std::span<const std::int16_t> table, std::int16_t x) {
  const std::int16_t* const below = &table[256 + (x >> 7)];
  const auto rise = static_cast<std::int16_t>(below[1] - below[0]);
  return static_cast<std::int16_t>(below[0] + (((rise * (x & 127)) + 64) >> 7));
}

}  // namespace passlens::kernels
