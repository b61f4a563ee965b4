// Quantised ops with one operand.

#include <cmath>
#include <numbers>

#include "core/dialects/tfl.h"
#include "core/dialects/tfl_quantized.h"
#include "core/kernels/elementwise.h"
#include "core/kernels/fixed_functions.h"
#include "core/kernels/integer_rows.h"

namespace passlens::tfl {
namespace {

namespace k = kernels;
using enum DType;
using k::Multiplier;
using std::int16_t;
using std::int32_t;
using Function = std::function<float(float)>;

/// An op from one grid to another of the same type, element by element.
struct Mapping {
  Mapping(const Call& c, std::initializer_list<DType> dtypes)
      : x(c[0]), in(operand_grid(c, 0, dtypes)), out(result_grid(c)) {
    require(out.dtype == in.dtype, "it is not implemented from quantised {} to {}", in.dtype, out.dtype);
  }

  /// `steps` is given each possible element less its zero point, and answers likewise.
  Term by_steps(const std::function<Int(int32_t)>& steps) const {
    if (!x.is_known()) return Term(x.type());
    const auto [low, high] = k::bounds_of(in.dtype);
    std::vector<double> table;
    for (Int raw = low; raw <= high; ++raw)
      table.push_back(
          static_cast<double>(std::clamp(steps(static_cast<int32_t>(raw - in.zero)) + out.zero, low, high)));
    return k::look_up(x, Tensor::of(in.dtype, {std::ssize(table)}, table));
  }

  Term by_reals(const Function& function) const {
    if (in.dtype != i16) {
      return by_steps([&](int32_t steps) {
        return convert<int32_t>(std::round(function(in.scale * static_cast<float>(steps)) * (1 / out.scale)));
      });
    }
    require(in.zero == 0 && out.zero == 0, "TFLite needs a zero point of 0 for int16");
    const float gain = 65536 / ((out.scale * 32767) - (out.scale * -32768));
    return k::interpolate_in_table(x, k::sample_for_int16(function, in.scale * -32768, in.scale * 32767, gain));
  }

  /// The float quotient of the scales, as most kernels have it.
  Multiplier ratio(float factor = 1) const { return Multiplier::of(in.scale * factor / out.scale); }

  Term x;
  Grid in;
  Grid out;
};

Op::Meaning clamping(float low, float high) {
  return [=](const Call& c) {
    const Mapping m(c, {i8, u8, i16});
    return k::rescale(m.x, {.from_zero = m.in.zero,
                            .multipliers = {m.ratio()},
                            .to_zero = m.out.zero,
                            .dtype = m.out.dtype,
                            .bounds = m.out.bounds(low, high)});
  };
}

/// Two straight lines that meet at zero.
Term bend(const Mapping& m, Multiplier below_zero) {
  return m.by_steps([&, above_zero = m.ratio()](int32_t x) { return k::scale(x, x < 0 ? below_zero : above_zero); });
}

Term leaky_relu(const Call& c) {
  const Mapping m(c, {i8, u8, i16});
  return bend(m, m.ratio(static_cast<float>(c("alpha").real())));
}

Term magnitude(const Call& c) {
  const Mapping m(c, {i8, i16});
  return m.by_steps([ratio = m.ratio()](int32_t x) { return k::scale(std::abs(x), ratio); });
}

/// The input of `fixed::tabulated_sigmoid` or `tabulated_tanh` goes by a multiplier of at most 15 bits.
Term interpolate_int16(const Call& c, const Mapping& m, int16_t (*function)(int32_t), int highest_exact_exponent) {
  require_result_grid(c, 1.0F / 32768, 0);
  const int exponent = m.in.exponent().value_or(0);
  const bool is_exact = exponent >= -12 && exponent <= highest_exact_exponent;
  double factor = (is_exact ? std::ldexp(1.0, exponent) : m.in.scale) * 4096 * 3;
  int shift = 0;
  for (; factor <= 32767 / 2.0 && shift <= 30; ++shift) factor *= 2;
  const Int multiplier = convert<int32_t>(factor);
  const Int half = (Int{1} << shift) / 2;
  return m.by_steps([&](int32_t x) { return function(k::saturate<int32_t>(((x * multiplier) + half) >> shift)); });
}

Term logistic(const Call& c) {
  const Mapping m(c, {i8, u8, i16});
  if (m.in.dtype == i16) return interpolate_int16(c, m, k::fixed::tabulated_sigmoid, -12);
  return m.by_reals([](float x) { return 1 / (1 + std::exp(-x)); });
}

Term hyperbolic_tangent(const Call& c) {
  const Mapping m(c, {i8, u8, i16});
  if (m.in.dtype == i16) return interpolate_int16(c, m, k::fixed::tabulated_tanh, -11);
  return m.by_reals([](float x) { return std::tanh(x); });
}

Term gaussian_linear(const Call& c) {
  constexpr float root_half = std::numbers::sqrt2 / 2;
  constexpr float root_two_over_pi = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  const Mapping m(c, {i8, u8});
  if (!c("approximate").flag()) return m.by_reals([](float x) { return 0.5F * x * std::erfc(x * -root_half); });
  return m.by_reals(
      [](float x) { return 0.5F * x * (1 + std::tanh(root_two_over_pi * (x + (0.044715F * x * x * x)))); });
}

Term logarithm(const Call& c) {
  const Mapping m(c, {i8, i16});
  const float lowest = static_cast<float>(k::bounds_of(m.out.dtype).low - m.out.zero) * m.out.scale;
  return m.by_reals([&](float x) { return x > 0 ? std::log(x) : lowest; });
}

/// The runtime stops at a negative element. Here that gives the highest value, as zero does.
Term inverse_root(const Call& c) {
  constexpr int room = 20;
  const Mapping m(c, {i8, i16});
  if (m.in.dtype == i16) return m.by_reals([&](float x) { return x > 0 ? 1 / std::sqrt(x) : 32767 * m.out.scale; });
  const Multiplier to_result = Multiplier::of(1.0 / (std::sqrt(m.in.scale) * m.out.scale)).times_power_of_two(-room);
  return m.by_steps([&](int32_t x) {
    return x > 0 ? k::scale(k::scale(1, k::fixed::inverse_root(x).times_power_of_two(room)), to_result) : 255;
  });
}

/// In 16 bits throughout: x on the result's scale, times a gate that rises from 0 to 1 as x goes from −3 to 3.
Term gated_hard_swish(const Call& c) {
  const Mapping m(c, {i8, u8});
  const float fine_step = m.in.scale / 128;
  const Multiplier to_result = Multiplier::of(fine_step / m.out.scale);
  const Multiplier to_gate = Multiplier::of(fine_step / (3.0F / 32768));
  require(to_result.shift <= 0, "TFLite needs the result's scale to be over 1/128 of the operand's");
  const auto shifted = [](Int x, int bits) {
    return k::saturate<int16_t>(bits > 0 ? x << bits : k::rounding_shift(x, -bits));
  };
  return m.by_steps([&](int32_t x) {
    const auto fine = static_cast<int16_t>(x * 128);
    const int early_shift = std::max(to_gate.shift - 1, 0);
    const Int ramp =
        shifted(k::fraction_product(shifted(fine, early_shift), to_gate.short_mantissa()), to_gate.shift - early_shift);
    const Int gate = (ramp + 32768) / 2;
    return shifted(gate * k::fraction_product(fine, to_result.short_mantissa()) / 32768, to_result.shift);
  });
}

Term softmax(const Call& c) {
  const Grid in = operand_grid(c, 0);
  const DType dtype = result_grid(c).dtype;
  if (in.dtype == dtype && dtype != u8)
    require_result_grid(c, dtype == i8 ? 1.0F / 256 : 1.0F / 32768, dtype == i8 ? -128 : 0);
  return k::at_once(c.operands, [step = c("beta").real() * in.scale, dtype](const Terms& t) {
    return k::integer_softmax(t[0], step, dtype);
  });
}

Term log_softmax(const Call& c) {
  const Grid in = operand_grid(c, 0, {i8, u8});
  require_result_grid(c, 1.0F / 16, k::bounds_of(in.dtype).high);
  return k::integer_log_softmax(c[0], in.scale);
}

Term l2_normalize(const Call& c) {
  const Grid in = operand_grid(c, 0, {i8, u8});
  require_result_grid(c, 1.0F / 128, in.dtype == u8 ? 128 : 0);
  return k::integer_l2_normalize(c[0], in.zero);
}

}  // namespace

Meanings quantized_activations() {
  return {
      {"RELU", clamping(0, HUGE_VALF)},
      {"RELU6", clamping(0, 6)},
      {"RELU_N1_TO_1", clamping(-1, 1)},
      {"RELU_0_TO_1", clamping(0, 1)},
      {"LEAKY_RELU", leaky_relu},
      {"ABS", magnitude},
      {"LOGISTIC", logistic},
      {"TANH", hyperbolic_tangent},
      {"GELU", gaussian_linear},
      {"ELU",
       [](const Call& c) { return Mapping(c, {i8}).by_reals([](float x) { return x < 0 ? std::expm1(x) : x; }); }},
      {"EXP", [](const Call& c) { return Mapping(c, {i8, i16}).by_reals([](float x) { return std::exp(x); }); }},
      {"LOG", logarithm},
      {"RSQRT", inverse_root},
      {"HARD_SWISH", gated_hard_swish},
      {"SOFTMAX", softmax},
      {"LOG_SOFTMAX", log_softmax},
      {"L2_NORMALIZATION", l2_normalize},
  };
}

}  // namespace passlens::tfl
