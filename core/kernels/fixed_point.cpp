#include "core/kernels/fixed_point.h"

#include <bit>
#include <cmath>

#include "core/kernels/arithmetic.h"

namespace passlens::kernels {

Multiplier Multiplier::of(double real) {
  constexpr Int one = Int{1} << 31U;
  require(std::abs(real) < one, "its scales call for a multiplier of {}, which is out of range", real);
  int shift = 0;
  Int mantissa = std::llround(std::frexp(real, &shift) * one);
  if (mantissa == one) {
    mantissa /= 2;
    ++shift;
  }
  return shift < -31 ? Multiplier() : Multiplier{static_cast<std::int32_t>(mantissa), shift};
}

Multiplier Multiplier::divided_by(Int count) const {
  if (count == 0) return *this;
  const int room = std::min({static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count))) - 1, 32, 31 + shift});
  return {static_cast<std::int32_t>((Int{mantissa} << room) / count), shift - room};
}

std::int16_t Multiplier::short_mantissa() const { return saturate<std::int16_t>((Int{mantissa} + (1 << 15)) >> 16); }

std::int32_t scale_wide(Int x, Multiplier m) {
  const int bits = std::clamp(15 - m.shift, 1, 62);
  return static_cast<std::int32_t>(add(multiply<Int>(x, m.short_mantissa()), Int{1} << (bits - 1)) >> bits);
}

}  // namespace passlens::kernels
