// From canon's arithmetic to TOSA's.

#include <cmath>

#include "core/dialects/canon.h"
#include "core/kernels/elementwise.h"
#include "core/passes/rules/tosa_builder.h"

namespace passlens::passes::build {
namespace {

Value abs(Value x) { return each(tosa::abs, {x}); }
Value floor(Value x) { return each(tosa::floor, {x}); }
Value square(Value x) { return x * x; }
Value root(Value x) { return each(tosa::reciprocal, {each(tosa::rsqrt, {x})}); }
Value is_whole(Value x) { return equal(floor(x), x); }
Value is_even(Value x) { return is_whole(x * 0.5); }
Value sign(Value x) { return select(x > 0.0, 1.0, select(x < 0.0, -1.0, x)); }

/// Halves go to the even neighbour.
Value round(Value x) {
  const Value below = floor(x);
  const Value half_way = below + 0.5;
  const Value goes_up = either(x > half_way, both(equal(x, half_way), each(tosa::logical_not, {is_even(below)})));
  return select(is_whole(x), x, select(goes_up, below + 1.0, below));
}

/// tanh(x/2) × (eˣ + 1) is eˣ − 1, and does not cancel near zero.
Value elu(Value x) {
  const Value below_zero = clamp(x, -HUGE_VAL, 0);
  return select(x < 0.0, each(tosa::tanh, {below_zero * 0.5}) * (each(tosa::exp, {below_zero}) + 1.0), x);
}

/// A reciprocal may leave a whole quotient just short, so the nearest whole number is tried against the dividend.
Value floor_div(Value a, Value b) {
  const Value quotient = is_float(a.type().dtype) ? floor((a / b) + 0.5) : a / b;
  const Value back = quotient * b;
  return select(select(b > 0.0, back > a, back < a), quotient - 1.0, quotient);
}

Value floor_mod(Value a, Value b) { return a - (floor_div(a, b) * b); }

Value whole_power(Value x, Int exponent) {
  if (exponent < 0) return each(tosa::reciprocal, {whole_power(x, -exponent)});
  if (exponent == 1) return x;
  const Value even = square(whole_power(x, exponent / 2));
  return exponent % 2 == 0 ? even : even * x;
}

/// The range is constant, so the kernel can say where its grid begins and ends.
Value fake_quant(Node node) {
  const Value x = node.input(0);
  const Term min = constant_operand(node, 1);
  const Term max = constant_operand(node, 2);
  const Int bits = node.get("num_bits").integer();
  const bool is_narrow = node.get("narrow_range").flag();
  const auto edge = [&](double side) {
    return kernels::fake_quant(Tensor::filled(DType::f32, min.dims(), side), min, max, bits, is_narrow);
  };
  const Term levels = Tensor::scalar(std::ldexp(1, static_cast<int>(bits)) - (is_narrow ? 2 : 1));
  const Term is_empty = kernels::binary(kernels::Binary::equal, min, max);
  const Value low = constant(x, edge(-HUGE_VAL).value());
  const Value high = constant(x, edge(HUGE_VAL).value());
  const Value per_step = constant(x, kernels::select(is_empty, min, levels / (max - min)).value());
  const Value held = each(tosa::minimum, {each(tosa::maximum, {x, low}), high});
  return (floor(((held - low) * per_step) + 0.5) * constant(x, ((max - min) / levels).value())) + low;
}

Value convert(Node node) {
  const DType from = node.input(0).type().dtype;
  const DType to = node.get("dtype").dtype();
  require(to != DType::i64 || from != DType::i32, "TOSA has no int64, so the model must give int32 here");
  return cast(node.input(0), to);
}

Rule row(std::string_view from, std::string_view to, Source where = Here::current()) {
  const auto same = [&target = op_named(to)](Node node) {
    std::vector<Argument> arguments;
    for (std::size_t slot = 0; slot < node.input_count(); ++slot) arguments.emplace_back(node.input(slot));
    return each(target, arguments);
  };
  return conversion(from, same, intern(fmt::format("Always: {} means the same at equal ranks.", to)), where);
}

constexpr std::string_view by_formula = "Always: the formula gives the same values.";

Rule formula(std::string_view from, Value (*of)(Value), Source where = Here::current()) {
  return conversion(from, [of](Node node) { return of(node.input(0)); }, by_formula, where);
}

Rule formula(std::string_view from, Value (*of)(Value, Value), Source where = Here::current()) {
  return conversion(from, [of](Node node) { return of(node.input(0), node.input(1)); }, by_formula, where);
}

}  // namespace

Value power(Value base, Value exponent) {
  constexpr double most_factors = 16;
  const double only = exponent.is_constant() && exponent.constant().size() == 1 ? exponent.constant().at(0) : NAN;
  if (exponent.type().rank() <= base.type().rank()) {
    if (only == std::floor(only) && only != 0 && std::abs(only) <= most_factors)
      return whole_power(base, std::lround(only));
    if (std::abs(only) == 0.5) return only > 0 ? root(base) : each(tosa::rsqrt, {base});
  }
  require(is_float(base.type().dtype), "TOSA raises integers only to small constant powers");

  // POW takes positive finite numbers. At zero, at infinity and for NaN, e^(y log x) is exact.
  const Value size = abs(base);
  const Value is_ordinary = both(both(size > 0.0, size < HUGE_VAL), abs(exponent) < HUGE_VAL);
  const Value ordinary = each(tosa::pow, {select(is_ordinary, size, 1.0), select(is_ordinary, exponent, 1.0)});
  const Value limit = each(tosa::exp, {each(tosa::log, {size}) * exponent});
  const Value magnitude =
      select(either(equal(exponent, 0.0), equal(size, 1.0)), 1.0, select(is_ordinary, ordinary, limit));
  const Value of_negative = select(is_whole(exponent), select(is_even(exponent), magnitude, -magnitude), double{NAN});
  return select(base < 0.0, of_negative, magnitude);
}

std::vector<Rule> arithmetic_lowerings() {
  return {
      row("canon.Abs", "tosa.ABS"),
      row("canon.Ceil", "tosa.CEIL"),
      row("canon.Cos", "tosa.COS"),
      row("canon.Erf", "tosa.ERF"),
      row("canon.Exp", "tosa.EXP"),
      row("canon.Floor", "tosa.FLOOR"),
      row("canon.Log", "tosa.LOG"),
      row("canon.Rsqrt", "tosa.RSQRT"),
      row("canon.Sigmoid", "tosa.SIGMOID"),
      row("canon.Sin", "tosa.SIN"),
      row("canon.Tanh", "tosa.TANH"),
      row("canon.Add", "tosa.ADD"),
      row("canon.Sub", "tosa.SUB"),
      row("canon.Maximum", "tosa.MAXIMUM"),
      row("canon.Minimum", "tosa.MINIMUM"),
      row("canon.Equal", "tosa.EQUAL"),
      row("canon.Greater", "tosa.GREATER"),
      row("canon.GreaterEqual", "tosa.GREATER_EQUAL"),
      row("canon.LogicalAnd", "tosa.LOGICAL_AND"),
      row("canon.LogicalOr", "tosa.LOGICAL_OR"),
      row("canon.LogicalNot", "tosa.LOGICAL_NOT"),
      row("canon.Select", "tosa.SELECT"),

      formula("canon.Elu", elu),
      formula("canon.Erfc", [](Value x) { return each(tosa::sub, {1.0, each(tosa::erf, {x})}); }),
      formula("canon.Neg", [](Value x) { return -x; }),
      formula("canon.Relu", [](Value x) { return clamp(x, 0, HUGE_VAL); }),
      formula("canon.Relu6", [](Value x) { return clamp(x, 0, 6); }),
      formula("canon.Round", round),
      formula("canon.Sign", sign),
      formula("canon.Sqrt", root),
      formula("canon.Square", square),
      formula("canon.Mul", [](Value a, Value b) { return a * b; }),
      formula("canon.Div", [](Value a, Value b) { return a / b; }),
      formula("canon.FloorDiv", floor_div),
      formula("canon.FloorMod", floor_mod),
      formula("canon.Pow", power),
      formula("canon.SquaredDifference", [](Value a, Value b) { return square(a - b); }),
      formula("canon.Less", [](Value a, Value b) { return a < b; }),
      formula("canon.LessEqual", [](Value a, Value b) { return each(tosa::greater_equal, {b, a}); }),
      formula("canon.NotEqual", [](Value a, Value b) { return each(tosa::logical_not, {equal(a, b)}); }),
      conversion(
          "canon.LeakyRelu",
          [](Node node) {
            return select(node.input(0) > 0.0, node.input(0), node.input(0) * node.get("alpha").real());
          },
          by_formula),
      conversion("canon.FakeQuant", fake_quant, "Its range is constant."),
      conversion("canon.Cast", convert, "TOSA has both types, and an int64 fits in int32."),
  };
}

}  // namespace passlens::passes::build
