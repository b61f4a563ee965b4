#include "core/kernels/fixed_functions.h"

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

namespace passlens::kernels::fixed {
namespace {

using std::int16_t;
using std::int32_t;

/// A number in Q`integer_bits`. Sums wrap around, and a product has the integer bits of both factors.
template <class Raw>
struct Number {
  static constexpr int digits = std::numeric_limits<Raw>::digits;

  /// Constants are rounded to 32 bits first, whatever the type.
  static Number of(double real, int integer_bits = 0) {
    return {saturate<Raw>(rounding_shift(std::llround(std::ldexp(real, 31 - integer_bits)), 31 - digits)),
            integer_bits};
  }

  Number with(Int other) const { return {static_cast<Raw>(other), integer_bits}; }
  Number operator+(Number other) const { return with(Int{raw} + other.raw); }
  Number operator-(Number other) const { return with(Int{raw} - other.raw); }
  Number operator*(Number other) const { return {fraction_product(raw, other.raw), integer_bits + other.integer_bits}; }
  Number negative_magnitude() const { return with(-std::abs(Int{raw})); }
  Number midway_to(Number other) const { return with(rounding_shift(Int{raw} + other.raw, 1)); }
  Number times_power_of_two(int exponent) const {
    return with(exponent < 0 ? rounding_shift(raw, -exponent) : saturate<Raw>(Int{raw} << exponent));
  }
  /// The same value, with the point elsewhere.
  Number in_q(int wanted) const { return {times_power_of_two(integer_bits - wanted).raw, wanted}; }

  Raw raw = 0;
  int integer_bits = 0;
};

using Long = Number<int32_t>;
using Short = Number<int16_t>;

int leading_zeros(int32_t x) { return std::countl_zero(static_cast<std::uint32_t>(x)); }

/// For x from −1/4 up to 0: five terms of the series around −1/8.
template <class N>
N exp_near_zero(N x) {
  static const N centre = N::of(std::exp(-0.125));
  static const N eighth = N::of(0.125);
  static const N third = N::of(1.0 / 3);
  const N d = x + eighth;
  const N square = d * d;
  const N higher =
      ((((square * square).times_power_of_two(-2) + (square * d)) * third) + square).times_power_of_two(-1);
  return x.with(saturate<decltype(x.raw)>(Int{centre.raw} + (centre * (d + higher)).raw));
}

/// Each bit of x from the quarters up contributes a constant factor.
template <class N>
N exp(N x) {
  static const auto factors = [] {
    std::array<N, 7> by_bit;
    for (int bit = 0; bit < std::ssize(by_bit); ++bit) by_bit[bit] = N::of(std::exp(-std::ldexp(0.25, bit)));
    return by_bit;
  }();
  const int quarter_bit = N::digits - x.integer_bits - 2;
  const Int quarter = Int{1} << quarter_bit;
  if (x.raw == 0) return N::of(1);
  if (x.raw < -128 * quarter) return N();
  const N remainder = x.with((x.raw & (quarter - 1)) - quarter);
  const Int quarters = (Int{remainder.raw} - x.raw) >> quarter_bit;
  N result = exp_near_zero(remainder.in_q(0));
  for (int bit = 0; bit < std::ssize(factors); ++bit) {
    if ((quarters >> bit) % 2 == 1) result = result * factors[bit];
  }
  return result;
}

/// 2 / (1 + x) in Q2, for x from 0 to 1, by Newton's method.
template <class N>
N two_over_one_plus(N x) {
  static const N one = N::of(1, 2);
  static const N intercept = N::of(48.0 / 17, 2);
  static const N slope = N::of(-32.0 / 17, 2);
  const N divisor = x.midway_to(N::of(1));
  N guess = intercept + (divisor * slope);
  for (int round = 0; round < 3; ++round) guess = guess + (guess * (one - (divisor * guess))).in_q(2);
  return guess;
}

template <class N>
N one_over_one_plus(N x) {
  return N{two_over_one_plus(x).raw, 1}.in_q(0);
}

/// The sigmoid of `position` / 24, in steps of 2^−(16 + `fraction_bits`). Nothing past the end of the table.
std::optional<Int> interpolate_sigmoid(Int position, int fraction_bits) {
  static const auto table = [] {
    std::array<Int, 256> entries{};
    for (int i = 0; i < std::ssize(entries); ++i) entries[i] = std::llround(65536 / (1 + std::exp(-i / 24.0)));
    // TensorFlow Lite rounds these up instead.
    for (const int i : {4,  8,  12, 14, 15, 16, 17, 19, 20, 21, 22, 25, 27, 28, 29, 30, 31,  33,  34,  35,  37,  39,
                        40, 41, 43, 44, 45, 46, 49, 50, 54, 62, 63, 64, 66, 82, 86, 93, 100, 103, 112, 116, 135, 255})
      ++entries[i];
    return entries;
  }();
  const Int index = position >> fraction_bits;
  if (index + 1 >= std::ssize(table)) return std::nullopt;
  return (table[index] << fraction_bits) + ((position - (index << fraction_bits)) * (table[index + 1] - table[index]));
}

}  // namespace

int32_t exp_of_negative(int32_t x) { return exp(Long{x, 5}).raw; }

int32_t log(int32_t x) {
  constexpr int q = 6;
  const double root = std::sqrt(std::numbers::sqrt2);
  const Long root_half = Long::of(std::numbers::sqrt2 / 2);
  const Long centre = Long::of(1 / root);
  // x is r × 2^exponent, for an exponent in steps of a half that brings r near the centre.
  const Long bits{x, 0};
  const int room = leading_zeros(x) - 1;
  const int half_room = leading_zeros((bits * root_half).raw) - 1;
  const Long r{std::min((bits.times_power_of_two(room) * root_half).times_power_of_two(1).raw,
                        bits.times_power_of_two(half_room).raw)};
  const Long exponent = Long::of(std::max(11.25 - room, 11.75 - half_room), q);
  // A Padé approximant around the centre.
  const Long d = (r - centre) + (r - centre);
  const Long numerator = (d * r) + (d * (d * d) * Long::of(11.0 / 240 * root));
  const Long excess = (r.midway_to(centre) * (Long::of((2 / root) - root) + d + (Long::of(root / 20) * (d * d)))) +
                      (Long::of(root / 4) * d);
  return ((exponent * Long::of(std::numbers::ln2)) + (numerator.in_q(q) * one_over_one_plus(excess))).in_q(5).raw;
}

Multiplier reciprocal(int32_t x, int integer_bits) {
  const int room = leading_zeros(x);
  const Long after_leading_one = Long().with((Int{x} << room) - (Int{1} << 31U));
  return {one_over_one_plus(after_leading_one).raw, room - integer_bits};
}

Multiplier inverse_root(int32_t x) {
  if (x <= 1) return {std::numeric_limits<int32_t>::max(), 0};
  // Powers of four bring x between 2²⁷ and 2²⁹, where Newton's method converges from 1.
  int shift = -11;
  for (; x >= 1 << 29; x /= 4) --shift;
  for (; x < 1 << 27; x *= 4) ++shift;
  const Long half = Long{x / 2, 3}.times_power_of_two(-1);
  Long guess = Long::of(1, 3);
  for (int round = 0; round < 5; ++round)
    guess = ((Long::of(1.5, 3) * guess) - (half * (guess * guess * guess).in_q(3))).in_q(3);
  const int32_t mantissa = (guess * Long::of(std::numbers::sqrt2 / 2)).raw;
  return {mantissa << std::max(shift, 0), std::min(shift, 0)};
}

int16_t sigmoid(int16_t x, int integer_bits) {
  if (x == 0) return Short::of(0.5).raw;
  const Short upper = one_over_one_plus(exp(Short{x, integer_bits}.negative_magnitude()));
  return x > 0 ? upper.raw : (Short::of(1) - upper).raw;
}

int16_t tanh(int16_t x, int integer_bits) {
  if (x == 0) return 0;
  const Short doubled = Short{x, integer_bits + 1}.negative_magnitude();
  const Short upper = (two_over_one_plus(exp(doubled)) - Short::of(1, 2)).in_q(0);
  return x > 0 ? upper.raw : (Short() - upper).raw;
}

int16_t tabulated_sigmoid(int32_t x) {
  const Int upper = interpolate_sigmoid(std::abs(Int{x}), 9).value_or(Int{32767} << 10);
  return static_cast<int16_t>(((x >= 0 ? upper : (1 << 25) - upper - 1) + (1 << 9)) >> 10);
}

int16_t tabulated_tanh(int32_t x) {
  const Int upper = interpolate_sigmoid(std::abs(Int{x}), 8).value_or(Int{65535} << 8) - (1 << 23);
  return static_cast<int16_t>(rounding_shift(x >= 0 ? upper : -upper, 8));
}

}  // namespace passlens::kernels::fixed
