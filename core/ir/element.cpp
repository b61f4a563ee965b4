#include "core/ir/element.h"

#include <algorithm>
#include <cmath>

namespace passlens {
namespace {

constexpr unsigned half_sign = 0x8000;
constexpr unsigned half_infinity = 0x7C00;
constexpr unsigned half_nan = 0x7E00;

unsigned half_magnitude(float magnitude) {
  if (std::isnan(magnitude)) return half_nan;
  if (magnitude >= 65520.0F) return half_infinity;
  // Subnormals share the smallest exponent, and a mantissa that rounds up carries into the exponent.
  const int exponent = magnitude < 0x1p-14F ? -14 : std::ilogb(magnitude);
  const auto mantissa = static_cast<unsigned>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
  return (static_cast<unsigned>(exponent + 14) << 10U) + mantissa;
}

}  // namespace

Float16::Float16(float value)
    : bits(static_cast<std::uint16_t>((std::signbit(value) ? half_sign : 0) | half_magnitude(std::abs(value)))) {}

Float16::operator float() const {
  const std::uint32_t magnitude = bits & ~half_sign;
  const std::uint32_t shifted = magnitude << 13U;
  const float value = magnitude >= half_infinity ? std::bit_cast<float>(shifted | 0x7F800000U)
                                                 : std::bit_cast<float>(shifted) * 0x1p112F;
  return (bits & half_sign) != 0 ? -value : value;
}

BFloat16::BFloat16(float value) {
  const auto word = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t to_even = 0x7FFFU + ((word >> 16U) & 1U);
  bits = static_cast<std::uint16_t>(std::isnan(value) ? 0x7FC0U : (word + to_even) >> 16U);
}

}  // namespace passlens
