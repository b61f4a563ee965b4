#pragma once

#include "core/ir/term.h"

namespace passlens::kernels {

// clang-format off
enum class Unary : std::uint8_t {
  abs, neg, sign, square,  // These take integers too.
  ceil, cos, elu, erf, erfc, exp, expm1, floor, gelu, gelu_tanh, hard_swish, log, log1p, reciprocal, round, rsqrt,
  sigmoid, sin, softplus, sqrt, tanh,
};

enum class Binary : std::uint8_t {
  add, sub, mul, div, floor_div, floor_mod, pow, maximum, minimum, squared_difference,
  equal, not_equal, less, less_equal, greater, greater_equal,  // These give booleans.
};
// clang-format on

/// The shape that NumPy's broadcasting gives.
std::optional<Ints> broadcast_shape(const std::optional<Ints>& a, const std::optional<Ints>& b);
/// Throws unless both terms have one element type.
void require_same_dtype(const Term& a, const Term& b);

Term unary(Unary op, const Term& x);
/// Integers wrap around, and their `div` rounds towards zero.
Term binary(Binary op, const Term& a, const Term& b);
Term cast(const Term& x, DType dtype);
Term select(const Term& condition, const Term& if_true, const Term& if_false);

Term logical_and(const Term& a, const Term& b);
Term logical_or(const Term& a, const Term& b);
Term logical_not(const Term& x);

/// NaN stays NaN.
Term clamp(const Term& x, double low, double high);
Term relu(const Term& x);
inline Term relu6(const Term& x) { return clamp(x, 0, 6); }
Term leaky_relu(const Term& x, double slope);

/// Rounds to the grid of a quantised range, given by one pair of bounds or by one for each channel.
Term fake_quant(const Term& x, const Term& min, const Term& max, Int bits, bool narrow_range);

/// A scalar with the element type of `like`.
inline Term scalar(double value, const Term& like) { return Tensor::scalar(value, like.dtype()); }

}  // namespace passlens::kernels

namespace passlens {

/// Arithmetic on terms reads as a formula, in op tables and in rules that compute new weights.
inline Term operator+(const Term& a, const Term& b) { return kernels::binary(kernels::Binary::add, a, b); }
inline Term operator-(const Term& a, const Term& b) { return kernels::binary(kernels::Binary::sub, a, b); }
inline Term operator*(const Term& a, const Term& b) { return kernels::binary(kernels::Binary::mul, a, b); }
inline Term operator/(const Term& a, const Term& b) { return kernels::binary(kernels::Binary::div, a, b); }
inline Term operator-(const Term& x) { return kernels::unary(kernels::Unary::neg, x); }

}  // namespace passlens
