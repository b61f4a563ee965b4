// Quantised ops with two operands, and the ops that enter and leave quantisation.

#include <cmath>

#include "core/dialects/tfl.h"
#include "core/dialects/tfl_quantized.h"
#include "core/kernels/elementwise.h"

namespace passlens::tfl {
namespace {

namespace k = kernels;
using enum DType;
using k::Binary;
using k::Multiplier;

/// Takes raw integers to int32 steps of a common size, `factor` × 2^`headroom` for each of their own.
k::Rescaling aligning(const Grid& grid, double factor, Int headroom) {
  return {.from_zero = grid.zero, .headroom = headroom, .multipliers = {Multiplier::of(factor)}};
}

Term centred(const Term& x, const Grid& grid) { return k::rescale(x, aligning(grid, 1, 0)); }

struct Sides {
  Sides(const Call& c, std::initializer_list<DType> dtypes)
      : x(operand_grid(c, 0, dtypes)), y(operand_grid(c, 1, dtypes)) {
    k::require_same_dtype(c[0], c[1]);
  }

  /// A step in which both sides have room to be added.
  double common_step() const { return 2 * std::max(x.scale, y.scale); }

  Grid x;
  Grid y;
};

Grid result_like_operands(const Call& c) {
  const Grid out = result_grid(c);
  require(out.dtype == c[0].dtype(), "it is not implemented from quantised {} to {}", c[0].dtype(), out.dtype);
  return out;
}

/// Rescales both operands, combines them, and rescales the outcome.
Term combine(const Call& c, Binary op, const k::Rescaling& x, const k::Rescaling& y, const k::Rescaling& result) {
  return k::at_once(c.operands, [=](const Terms& t) {
    return k::rescale(k::binary(op, k::rescale(t[0], x), k::rescale(t[1], y)), result);
  });
}

k::Rescaling activated_result(const Call& c, double factor) {
  k::Rescaling rescaling = result_like_operands(c).from_sums(factor);
  rescaling.bounds = activation_bounds(c);
  return rescaling;
}

/// Early int16 models have scales that are powers of two, and are added by shifts alone.
std::optional<Term> add_by_shifts(const Call& c, Binary op, const Sides& sides) {
  const Attribute* allowed = c.attributes.find("pot_scale_int16");
  if (sides.x.dtype != i16 || (allowed != nullptr && !allowed->flag())) return std::nullopt;
  const std::optional<int> x = sides.x.exponent();
  const std::optional<int> y = sides.y.exponent();
  const std::optional<int> out = result_grid(c).exponent();
  if (!x || !y || !out) return std::nullopt;
  require(std::max(*x, *y) == *out, "TFLite needs the result's scale to be the larger of its operands' powers of two");
  const auto shifting = [&](const Grid& grid, int exponent) {
    return aligning(grid, std::ldexp(0.5, exponent - *out), 1);
  };
  return combine(c, op, shifting(sides.x, *x), shifting(sides.y, *y), activated_result(c, 1));
}

Term add_or_subtract(const Call& c, Binary op) {
  const Sides sides(c, {i8, u8, i16});
  if (const std::optional<Term> shifted = add_by_shifts(c, op, sides)) return *shifted;
  const int headroom = sides.x.dtype == i16 ? 15 : 20;
  const double step = sides.common_step();
  return combine(c, op, aligning(sides.x, sides.x.scale / step, headroom),
                 aligning(sides.y, sides.y.scale / step, headroom),
                 activated_result(c, step / std::ldexp(result_grid(c).scale, headroom)));
}

Term multiply(const Call& c) {
  const Sides sides(c, {i8, u8, i16});
  return combine(c, Binary::mul, aligning(sides.x, 1, 0), aligning(sides.y, 1, 0),
                 activated_result(c, sides.x.scale * sides.y.scale / result_grid(c).scale));
}

Term square_difference(const Call& c) {
  constexpr int headroom = 7;
  const Sides sides(c, {i8});
  const double step = sides.common_step();
  const Grid out = result_like_operands(c);
  return combine(c, Binary::squared_difference, aligning(sides.x, sides.x.scale / step, headroom),
                 aligning(sides.y, sides.y.scale / step, headroom),
                 out.from_sums(step * step / std::ldexp(out.scale, 2 * headroom)));
}

/// Eight bits are compared in steps of 1/256, however fine their scales, and int16 is compared raw.
Op::Meaning comparison(Binary op) {
  return [op](const Call& c) {
    const Sides sides(c, {i8, u8, i16});
    if (sides.x.dtype == i16) return k::binary(op, c[0], c[1]);
    return k::binary(op, k::rescale(c[0], aligning(sides.x, sides.x.scale, 8)),
                     k::rescale(c[1], aligning(sides.y, sides.y.scale, 8)));
  };
}

Term prelu(const Call& c) {
  const Sides sides(c, {i8, u8});
  const Grid out = result_like_operands(c);
  return k::at_once(c.operands, [=](const Terms& t) {
    const Term x = centred(t[0], sides.x);
    return k::select(k::binary(Binary::less, x, k::scalar(0, x)),
                     k::rescale(x * centred(t[1], sides.y), out.from_sums(sides.x.scale * sides.y.scale / out.scale)),
                     k::rescale(x, out.from_sums(sides.x.scale / out.scale)));
  });
}

Term requantize(const Call& c) {
  const Grid in = operand_grid(c, 0, {i8, u8, i16, i32});
  const Grid out = result_grid(c);
  k::Rescaling rescaling = out.from_sums(double{in.scale} / out.scale);
  rescaling.from_zero = in.zero;
  return k::rescale(c[0], rescaling);
}

}  // namespace

Meanings quantized_arithmetic() {
  return {
      {"ADD", [](const Call& c) { return add_or_subtract(c, Binary::add); }},
      {"SUB", [](const Call& c) { return add_or_subtract(c, Binary::sub); }},
      {"MUL", multiply},
      {"SQUARED_DIFFERENCE", square_difference},
      {"PRELU", prelu},
      {"EQUAL", comparison(Binary::equal)},
      {"NOT_EQUAL", comparison(Binary::not_equal)},
      {"LESS", comparison(Binary::less)},
      {"LESS_EQUAL", comparison(Binary::less_equal)},
      {"GREATER", comparison(Binary::greater)},
      {"GREATER_EQUAL", comparison(Binary::greater_equal)},
      {"QUANTIZE", requantize},
      {"DEQUANTIZE", [](const Call& c) { return k::dequantize(c[0], quantization_of(c, 0)); }},
  };
}

}  // namespace passlens::tfl
