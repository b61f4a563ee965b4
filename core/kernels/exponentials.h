#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

// Functions of a float32 that need no call and no branch, so that a loop over them vectorises. They work in doubles and
// are right to about nine digits, which leaves only the final rounding.
namespace passlens::kernels::single {

template <std::size_t count>
double polynomial(double x, const std::array<double, count>& highest_first) {
  double sum = highest_first[0];
  for (std::size_t i = 1; i < count; ++i) sum = (sum * x) + highest_first[i];
  return sum;
}

/// e^x as `power` × (1 + `rest`), where `power` is the nearest power of two.
struct Exponential {
  explicit Exponential(double x) {
    constexpr double beyond_floats = 200;
    constexpr double rounder =
        0x1.8p52 + 1023;  // Adding it leaves a whole number, with a double's bias, in the low bits.
    constexpr std::array series{1. / 40320, 1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1.};
    x = x > beyond_floats ? beyond_floats : x < -beyond_floats ? -beyond_floats : x;
    const double rounded = (x * std::numbers::log2e) + rounder;
    const double remainder = x - ((rounded - rounder) * std::numbers::ln2);
    power = std::bit_cast<double>(std::bit_cast<std::uint64_t>(rounded) << 52U);
    rest = remainder * polynomial(remainder, series);
  }

  double power = 1;
  double rest = 0;
};

inline double exp(double x) {
  const Exponential e(x);
  return (e.power * e.rest) + e.power;
}

inline double expm1(double x) {
  const Exponential e(x);
  return std::copysign((e.power * e.rest) + (e.power - 1), x);
}

inline double tanh(double x) {
  const double grown = expm1(2 * x);
  return grown / (grown + 2);
}

inline double erfc(double x) {
  // Least squares on Chebyshev's points: erfc(x) × e^(x²) / t as a function of t, for x from 0 to 11.
  constexpr std::array fit{-0.007732815344983, 0.02350396710365, 0.05897695143581, -0.4141787343104, 0.8717288231682,
                           -0.8839153655469,   0.4374918018474,  -0.2022843486033, 0.1380176162156,  0.1662465083489,
                           0.2480372176724,    0.2820110202414,  0.2820973576836};
  const double t = 2 / (2 + std::abs(x));
  const double tail = exp(-x * x) * t * polynomial(t, fit);
  return x < 0 ? 2 - tail : tail;
}

inline double erf(double x) {
  constexpr double small = 0.125;  // Below it, the subtraction would cancel.
  constexpr std::array series{1. / 216, -1. / 42, 1. / 10, -1. / 3, 1.};
  const double near_zero = 2 * std::numbers::inv_sqrtpi * x * polynomial(x * x, series);
  const double further_out = 1 - erfc(x);
  return std::abs(x) < small ? near_zero : further_out;
}

}  // namespace passlens::kernels::single
