// TOSA's ops that work element by element. Integers are computed in 64 bits, where an overflow can be seen.

#include <cmath>

#include "core/dialects/common_rows.h"
#include "core/dialects/tosa_rows.h"
#include "core/kernels/bits.h"
#include "core/kernels/guards.h"
#include "core/kernels/quantization.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::tosa {
namespace {

namespace k = kernels;
using k::Binary;
using k::Bitwise;
using k::ShiftRounding;
using k::Unary;
using enum DType;

Term wide(const Term& x) { return k::cast(x, i64); }
Term whole(double value) { return Tensor::scalar(value, i64); }

Op row(std::string_view name, const char* operands, std::string_view summary, Op::Meaning meaning,
       std::vector<AttributeSpec> attributes = {}, Category category = Category::arithmetic) {
  Op op{name, category, operands, std::move(attributes), summary, std::move(meaning)};
  op.is_elementwise = true;
  return op;
}

/// The first `count` operands broadcast, which in TOSA they do only at equal ranks. The last two are the data.
Op broadcasting(Op op, std::size_t count = 2) {
  op.dtype_operand = count - 2;
  op.meaning = [count, plain = std::move(op.meaning)](const Call& c) {
    k::require_same_dtype(c[count - 2], c[count - 1]);
    for (std::size_t slot = 1; slot < count; ++slot) {
      require(!c[0].type().shape || !c[slot].type().shape || c[0].rank() == c[slot].rank(),
              "{} and {} differ in rank, and TOSA broadcasts only equal ranks", c[0].type(), c[slot].type());
    }
    return plain(c);
  };
  return op;
}

Op without_overflow(std::string_view name, Binary kind) {
  Op op = rows::binary(name, kind);
  op.meaning = [kind](const Call& c) {
    if (is_float(c[0].dtype())) return k::binary(kind, c[0], c[1]);
    Term y = wide(c[1]);
    if (kind == Binary::div)
      y = k::provided(y, k::binary(Binary::not_equal, y, whole(0)), unpredictable(c, "it divides by zero"));
    return narrowed(c, k::binary(kind, wide(c[0]), y), i32);
  };
  return broadcasting(std::move(op));
}

Op extreme(std::string_view name, Binary kind) {
  Op op = rows::with_attribute(rows::binary(name, kind), nan_mode());
  op.meaning = [kind](const Call& c) {
    if (!ignores_nan(c)) return k::binary(kind, c[0], c[1]);
    return k::binary(kind, k::select(is_number(c[0]), c[0], c[1]), k::select(is_number(c[1]), c[1], c[0]));
  };
  return broadcasting(std::move(op));
}

Term shift_amount(const Call& c) {
  const auto width = static_cast<double>(8 * size_of(c[0].dtype()));
  return k::within(c[1], 0, width - 1, unpredictable(c, "a shift is negative or as wide as the type"));
}

Op bitwise(std::string_view name, Bitwise kind, std::string_view summary) {
  return broadcasting(row(name, "x y", summary, [kind](const Call& c) {
    return k::bitwise(kind, c[0], kind >= Bitwise::shift_left ? shift_amount(c) : c[1]);
  }));
}

Term shift_right(const Call& c) {
  const ShiftRounding rounding = c("round").flag() ? ShiftRounding::half_up : ShiftRounding::down;
  return k::cast(k::multiply_and_shift(c[0], whole(1), shift_amount(c), rounding), c[0].dtype());
}

Term multiply(const Call& c) {
  require_vector(c, 2, i8, 1);
  const DType dtype = c[0].dtype();
  const auto product = [&] { return is_float(dtype) ? c[0] * c[1] : k::cast(c[0], i32) * k::cast(c[1], i32); };
  if (!c[2].is_known()) return Term(product().type());
  if (c[2].integer() == 0) return product();
  if (dtype != i32)
    return k::provided(product(), Tensor::scalar(0, boolean), unpredictable(c, "only int32 is shifted"));
  const Term shift = k::within(k::with_dims(c[2], {}), 0, 63, unpredictable(c, "a shift is outside 0 to 63"));
  return narrowed(c, k::multiply_and_shift(c[0], c[1], shift, ShiftRounding::half_up), i32);
}

Term power(const Call& c) {
  constexpr double largest = std::numeric_limits<float>::max();
  const Term base = k::within(c[0], 0, largest, unpredictable(c, "a base is negative or not finite"));
  const Term exponent = k::within(c[1], -largest, largest, unpredictable(c, "an exponent is not finite"));
  const Term either_is_positive =
      k::binary(Binary::greater, k::binary(Binary::maximum, base, exponent), k::scalar(0, base));
  return k::provided(k::binary(Binary::pow, base, exponent), either_is_positive,
                     unpredictable(c, "zero is raised to a power that is not positive"));
}

Term look_up(const Call& c) {
  const bool is_direct = c[0].dtype() == i8;
  require_vector(c, 1, c[0].dtype(), is_direct ? 256 : 513);
  if (is_direct) return k::gather(c[1], k::cast(c[0], i32) + Tensor::scalar(128, i32), 0, 0);
  // The top nine bits pick two neighbours, and the other seven interpolate.
  const Term position = wide(c[0]) + whole(32768);
  const Term index = position / whole(128);
  const Term base = k::gather(wide(c[1]), index, 0, 0);
  const Term slope = narrowed(c, k::gather(wide(c[1]), index + whole(1), 0, 0) - base, i16);
  return k::cast((base * whole(128)) + (wide(slope) * (position - (index * whole(128)))), i32);
}

Term magnitude(const Call& c) {
  return is_float(c[0].dtype()) ? k::unary(Unary::abs, c[0]) : narrowed(c, k::unary(Unary::abs, wide(c[0])), i32);
}

Term negative(const Call& c) {
  const DType dtype = c[0].dtype();
  const Term before = zero_point(c, 1, dtype);
  const Term after = zero_point(c, 2, dtype);
  if (is_float(dtype)) return -c[0];
  return saturated(narrowed(c, wide(before) + wide(after) - wide(c[0]), i32), dtype);
}

Term clamped(const Call& c) {
  const double low = c("min_val").real();
  const double high = c("max_val").real();
  require(low <= high, "its bounds {} and {} are not in order", low, high);
  return k::clamp(ignores_nan(c) ? k::select(is_number(c[0]), c[0], k::scalar(low, c[0])) : c[0], low, high);
}

Term converted(const Call& c) {
  const DType dtype = c(out_type).dtype();
  require(can_cast(c[0].dtype(), dtype), "TOSA has no CAST from {} to {}", c[0].dtype(), dtype);
  if (!is_float(c[0].dtype()) || is_float(dtype)) return k::cast(c[0], dtype);
  const Term x = k::within(c[0], -HUGE_VAL, HUGE_VAL, unpredictable(c, "NaN is no integer"));
  return k::cast(k::unary(Unary::round, x), dtype);
}

/// The type whose numbers RESCALE sees in the bits of `dtype`. Only files of 0.80 have types that say so themselves.
DType read_as(DType dtype, bool is_unsigned) {
  require(is_unsigned || (dtype != u8 && dtype != u16), "it takes {} for signed", dtype);
  require(!is_unsigned || size_of(dtype) <= 2, "it cannot take {} for unsigned", dtype);
  return !is_unsigned ? dtype : size_of(dtype) == 1 ? u8 : u16;
}

Term rescale_zero_point(const Call& c, std::size_t slot, DType stored, DType meant) {
  require_vector(c, slot, stored, 1);
  const Term zero = wide(k::cast(k::with_dims(c[slot], {}), meant));
  const Int value = zero.is_known() ? zero.integer() : 0;
  require(size_of(meant) == 1 || value == 0 || (meant == u16 && value == 32768), "{} cannot have the zero point {}",
          meant, value);
  return zero;
}

/// The usual RESCALE is TensorFlow Lite's multiplication, and no input can make it unpredictable. Empty for any other.
std::vector<k::Multiplier> usual_multipliers(const Call& c, DType from) {
  if (!c("scale32").flag() || !std::ranges::all_of(c.operands, &Term::is_known)) return {};
  const Int least_shift = from == i32 ? 32 : (8 * static_cast<Int>(size_of(from))) + 2;
  const Int most_shift = c("rounding_mode") == "DOUBLE_ROUND" ? 62 : 31;
  const Ints shifts = c[2].ints();
  std::vector<k::Multiplier> multipliers;
  for (const Int mantissa : c[1].ints()) {
    const Int shift = shifts[multipliers.size()];
    if (mantissa < 0 || shift < least_shift || shift > most_shift) return {};
    multipliers.push_back({static_cast<std::int32_t>(mantissa), static_cast<std::int32_t>(31 - shift)});
  }
  return multipliers;
}

Term rescaled(const Call& c) {
  const DType result = c[4].dtype();
  require(takes(rescale, result) && result != i64, "TOSA has no RESCALE to {}", result);
  const DType from = read_as(c[0].dtype(), c("input_unsigned").flag());
  const DType to = read_as(result, c("output_unsigned").flag());
  if (c("input_unsigned").flag()) require(to == i8 || to == i16, "TOSA has no RESCALE from {} to {}", from, to);
  if (c("output_unsigned").flag()) require(from == i8 || from == i16, "TOSA has no RESCALE from {} to {}", from, to);
  const bool is_32 = c("scale32").flag();
  const bool rounds_twice = c("rounding_mode") == "DOUBLE_ROUND";
  require(!is_32 || from != i64, "int48 needs a multiplier of 16 bits");
  require(is_32 || !rounds_twice, "double rounding needs a multiplier of 32 bits");
  const bool is_per_channel = c("per_channel").flag();
  require_vector(c, 1, is_32 ? i32 : i16, is_per_channel ? c[0].dim(-1) : 1);
  require_vector(c, 2, i8, is_per_channel ? c[0].dim(-1) : 1);
  const auto spread = [&](const Term& vector) { return is_per_channel ? vector : k::with_dims(vector, {}); };
  const Term multiplier = spread(k::within(c[1], 0, HUGE_VAL, unpredictable(c, "a multiplier is negative")));
  const Term shift = spread(k::within(c[2], 2, 62, unpredictable(c, "a shift is outside 2 to 62")));

  const Term before = rescale_zero_point(c, 3, c[0].dtype(), from);
  const Term after = rescale_zero_point(c, 4, result, to);
  if (const std::vector<k::Multiplier> usual = usual_multipliers(c, from); !usual.empty() && from != u16 && to != u16) {
    const k::Rescaling rescaling{
        .from_zero = before.integer(), .multipliers = usual, .to_zero = after.integer(), .dtype = to};
    return k::cast(k::rescale(k::cast(c[0], from), rescaling), result);
  }

  Term x = from == i64 ? narrowed(c, c[0], i64) : wide(k::cast(c[0], from));
  if (size_of(from) <= 2) x = x - before;
  if (is_32) {
    x = k::provided(
        x, k::binary(Binary::equal, k::multiply_and_shift(x, whole(1), shift, ShiftRounding::half_up), whole(0)),
        unpredictable(c, "a number is too large for its shift"));
  }
  const Term scaled =
      k::multiply_and_shift(x, multiplier, shift, rounds_twice ? ShiftRounding::twice : ShiftRounding::half_up);
  return k::cast(saturated(narrowed(c, scaled + after, i32), to), result);
}

}  // namespace

std::vector<Op> elementwise_rows() {
  return {
      row(clamp.name, "x", "x, held between two bounds.", clamped, {{"min_val", 0.0}, {"max_val", 0.0}, nan_mode()},
          Category::activation),
      rows::unary(erf.name, Unary::erf),
      rows::unary("tosa.SIGMOID", Unary::sigmoid),
      rows::unary(tanh.name, Unary::tanh),

      without_overflow(add.name, Binary::add),
      without_overflow(sub.name, Binary::sub),
      without_overflow(intdiv.name, Binary::div),
      broadcasting(row(mul.name, "x y shift", "x × y. Integers give int32, shifted right with rounding.", multiply)),
      broadcasting(row(pow.name, "x y", "x to the power y, for an x that is not negative.", power)),
      extreme(maximum.name, Binary::maximum),
      extreme(minimum.name, Binary::minimum),
      broadcasting(row(arithmetic_right_shift.name, "x y", "x / 2ʸ, rounded down or to nearest.", shift_right,
                       {{"round", false}})),
      bitwise(bitwise_and.name, Bitwise::both, "The bits that are set in both."),
      bitwise("tosa.BITWISE_OR", Bitwise::either, "The bits that are set in either."),
      bitwise("tosa.BITWISE_XOR", Bitwise::one_of, "The bits that differ."),
      bitwise(logical_left_shift.name, Bitwise::shift_left, "Shifts the bits of x left by y."),
      bitwise("tosa.LOGICAL_RIGHT_SHIFT", Bitwise::shift_right,
              "Shifts the bits of x right by y, and brings in zeros."),
      broadcasting(rows::logical_and(logical_and.name)),
      broadcasting(rows::logical_or(logical_or.name)),
      broadcasting(rows::binary(logical_xor.name, Binary::not_equal)),
      broadcasting(rows::binary(equal.name, Binary::equal)),
      broadcasting(rows::binary(greater.name, Binary::greater)),
      broadcasting(rows::binary(greater_equal.name, Binary::greater_equal)),
      broadcasting(rows::select(select.name), 3),
      {lookup.name, Category::activation, "x table", {}, "Looks an int8 up, or interpolates for an int16.", look_up},

      row(abs.name, "x", "The magnitude of each element.", magnitude),
      row(bitwise_not.name, "x", "Flips every bit.", [](const Call& c) { return k::scalar(-1, c[0]) - c[0]; }),
      row(clz.name, "x", "The number of leading zero bits.", [](const Call& c) { return k::leading_zeros(c[0]); }),
      {negate.name, Category::arithmetic, "x input_zp output_zp", {}, "−x, about the zero points.", negative},
      rows::logical_not(logical_not.name),
      rows::unary(ceil.name, Unary::ceil),
      rows::unary("tosa.COS", Unary::cos),
      rows::unary(exp.name, Unary::exp),
      rows::unary(floor.name, Unary::floor),
      rows::unary(log.name, Unary::log),
      rows::unary(reciprocal.name, Unary::reciprocal),
      rows::unary(rsqrt.name, Unary::rsqrt),
      rows::unary("tosa.SIN", Unary::sin),

      row(cast.name, "x", "Converts to another element type. A float goes to the nearest integer.", converted,
          {{out_type, DType::unknown}}),
      {rescale.name,
       Category::quantization,
       "input multiplier shift input_zp output_zp",
       {{"scale32", true},
        {"rounding_mode", "SINGLE_ROUND", {"SINGLE_ROUND", "INEXACT_ROUND", "DOUBLE_ROUND"}},
        {"per_channel", false},
        {"input_unsigned", false},
        {"output_unsigned", false}},
       "(input − input_zp) × multiplier / 2^shift + output_zp, held within the type of output_zp.",
       rescaled},
  };
}

}  // namespace passlens::tosa
