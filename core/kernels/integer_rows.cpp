#include "core/kernels/integer_rows.h"

#include <bit>

#include "core/kernels/arithmetic.h"
#include "core/kernels/fixed_functions.h"
#include "core/kernels/quantization.h"
#include "core/kernels/reduction.h"

namespace passlens::kernels {
namespace {

using std::int16_t;
using std::int32_t;
using Row = std::span<const int32_t>;

/// Calls `work(row, result)` for each row of int32.
template <class Work>
Tensor by_rows(const Job& job, const Work& work) {
  const std::size_t length = job.result.dims().back();
  return Tensor::build<int32_t>(job.result.dims(), [&](std::span<int32_t> out) {
    for (std::size_t start = 0; start < out.size(); start += length)
      work(job[0].values<int32_t>().subspan(start, length), out.subspan(start, length));
  });
}

Term saturated(const Term& x, Int zero, DType dtype) {
  const auto [low, high] = bounds_of(dtype);
  return cast(clamp(x + scalar(static_cast<double>(zero), x), static_cast<double>(low), static_cast<double>(high)),
              dtype);
}

/// How far each element lies below the largest of its row.
Term gaps_in(const Term& x) { return reduce(Reduction::max, widen(x), {-1}, true) - widen(x); }

void require_bytes(const Term& x) {
  require(x.dtype() == DType::i8 || x.dtype() == DType::u8, "it is not implemented for quantised {}", x.dtype());
  require(x.rank() > 0, "it needs an axis");
}

/// The exponentials of the gaps that eight bits can have. A gap beyond the reach of Q5 counts for nothing.
struct Exponentials {
  explicit Exponentials(Multiplier to_logit) : widest_gap(std::min<Int>((Int{31} << 26U) >> to_logit.shift, 255)) {
    for (int32_t gap = 0; gap <= widest_gap; ++gap) of_gap[gap] = fixed::exp_of_negative(scale(-gap, to_logit));
  }

  /// In Q12.
  int32_t sum(Row gaps) const {
    Int total = 0;
    for (const int32_t gap : gaps) total += rounding_shift(of_gap[gap], 12);
    require(std::in_range<int32_t>(total), "its exponentials add up to more than the 4096 that TFLite has room for");
    return static_cast<int32_t>(total);
  }

  Int widest_gap;
  std::array<int32_t, 256> of_gap{};
};

Multiplier multiplier_to_q5(double step) {
  const double real = std::min<double>(std::ldexp(step, 26), std::numeric_limits<int32_t>::max());
  require(real > 1, "a step of {} between logits is too small", step);
  return Multiplier::of(real);
}

Tensor compute_softmax(const Job& job, const Multiplier& to_logit, const int& bits) {
  const Exponentials exponentials(to_logit);
  return by_rows(job, [&](Row gaps, std::span<int32_t> out) {
    const Multiplier share = fixed::reciprocal(exponentials.sum(gaps), 12).times_power_of_two(bits - 31);
    std::ranges::transform(gaps, out.begin(), [&](int32_t gap) { return scale(exponentials.of_gap[gap], share); });
  });
}

Tensor compute_log_softmax(const Job& job, const Multiplier& to_logit) {
  const Exponentials exponentials(to_logit);
  const Multiplier to_gap = Multiplier::of(std::ldexp(1.0, 31 - to_logit.shift) / to_logit.mantissa);
  return by_rows(job, [&](Row gaps, std::span<int32_t> out) {
    const int32_t log_sum = fixed::log(exponentials.sum(gaps));
    const Int underflow = -Int{scale(add(log_sum, std::numeric_limits<int32_t>::min()), to_gap)};
    std::ranges::transform(gaps, out.begin(), [&](int32_t gap) {
      const bool is_in_range = gap <= exponentials.widest_gap && gap < underflow;
      return is_in_range ? static_cast<int32_t>(rounding_shift(Int{scale(-gap, to_logit)} - log_sum, 22)) : -255;
    });
  });
}

/// Divides exponentials by their sum. job[1] is the table of 1 / (1 + x).
Tensor compute_shares(const Job& job) {
  return by_rows(job, [&](Row weights, std::span<int32_t> out) {
    Int sum = 0;
    for (const int32_t weight : weights) sum += weight;
    require(sum > 0 && std::in_range<int32_t>(sum), "its exponentials add up to more than TFLite has room for");
    const int width = static_cast<int>(std::bit_width(static_cast<std::uint32_t>(sum)));
    const Int leading = rounding_shift(sum << (31 - width), 14);  // From 2¹⁶ to 2¹⁷.
    const Int inverse = interpolate_entry(job[1].values<int16_t>(), saturate<int16_t>(leading - (3 << 15)));
    std::ranges::transform(weights, out.begin(), [&](int32_t weight) {
      return static_cast<int32_t>(std::max<Int>(rounding_shift(weight * inverse, width - 1), 0));
    });
  });
}

Term softmax_of_int16(const Term& x, double step) {
  constexpr double span = 10;  // Of the logits that count.
  constexpr double gain = 32768;
  static const Tensor exponentials = sample_for_int16<double>([](double v) { return std::exp(v); }, -span, 0, gain);
  static const Tensor inverses = sample_for_int16<double>([](double v) { return 1 / (1 + v); }, 0, 1, gain);
  const Term positions = rescale(
      -gaps_in(x), {.multipliers = {Multiplier::of(step / (span / 65535))}, .to_zero = 32767, .dtype = DType::i16});
  const Term weights = widen(interpolate_in_table(positions, exponentials));
  return saturated(derive(weights.type(), {weights, inverses}, compute_shares), 0, DType::i16);
}

/// The factor of 128 goes in before the rounding for uint8, and into the multiplier for int8.
Tensor compute_l2_normalize(const Job& job, const int& bits_before, const int& bits_after) {
  return by_rows(job, [&](Row row, std::span<int32_t> out) {
    int32_t squares = 0;
    for (const int32_t x : row) squares = add(squares, x * x);
    const Multiplier inverse_norm = fixed::inverse_root(squares).times_power_of_two(bits_after);
    std::ranges::transform(row, out.begin(), [&](int32_t x) { return scale(x << bits_before, inverse_norm); });
  });
}

Tensor compute_layer_norm(const Job& job, const int32_t& least_variance) {
  constexpr int bits = 10;
  const Row gain = job[1].values<int32_t>();
  const Row bias = job[2].values<int32_t>();
  return by_rows(job, [&](Row row, std::span<int32_t> out) {
    Int sum = 0;
    Int squares = 0;
    for (const Int x : row) {
      sum += x;
      squares += x * x;
    }
    constexpr Int one = Int{1} << (2 * bits);
    const Int mean = (sum << bits) / std::ssize(row);
    const auto variance = static_cast<int32_t>(((squares * (one / std::ssize(row))) - (mean * mean)) / one);
    const Multiplier inverse_deviation = fixed::inverse_root(variance < 1 ? least_variance : variance);
    for (std::size_t i = 0; i < row.size(); ++i) {
      const int32_t normal = scale(static_cast<int32_t>((row[i] << bits) - mean), inverse_deviation);
      out[i] = static_cast<int32_t>(rounding_shift(add(multiply(normal, gain[i]), bias[i]), bits));
    }
  });
}

}  // namespace

Term integer_layer_norm(const Term& x, const Term& gain, const Term& bias, int32_t least_variance) {
  for (const Term& vector : {gain, bias})
    require(merge(element_count(vector.dims()), x.dim(-1)).has_value(), "{} does not fit {}", vector.type(), x.type());
  return derive(widen(x).type(), {widen(x), widen(gain), bias}, compute_layer_norm, least_variance);
}

Term integer_sigmoid(const Term& x) {
  return derive(x.type(), {x},
                [](const Job& job) { return map<int16_t>(job[0], [](int16_t v) { return fixed::sigmoid(v, 3); }); });
}

Term integer_tanh(const Term& x, int integer_bits) {
  const auto arithmetic = [](const Job& job, const int& bits) {
    return map<int16_t>(job[0], [bits](int16_t v) { return fixed::tanh(v, bits); });
  };
  return derive(x.type(), {x}, arithmetic, integer_bits);
}

Term integer_softmax(const Term& x, double step, DType dtype) {
  if (x.dtype() == DType::i16 && dtype == DType::i16) return softmax_of_int16(x, static_cast<float>(step));
  require_bytes(x);
  require(dtype == x.dtype() || dtype == DType::i16, "it is not implemented from {} to {}", x.dtype(), dtype);
  const Term gaps = gaps_in(x);
  const int bits = 8 * static_cast<int>(size_of(dtype));
  return saturated(derive(gaps.type(), {gaps}, compute_softmax, multiplier_to_q5(step), bits), bounds_of(dtype).low,
                   dtype);
}

Term integer_log_softmax(const Term& x, double step) {
  require_bytes(x);
  const Term gaps = gaps_in(x);
  return saturated(derive(gaps.type(), {gaps}, compute_log_softmax, multiplier_to_q5(step)), bounds_of(x.dtype()).high,
                   x.dtype());
}

Term integer_l2_normalize(const Term& x, Int zero) {
  require_bytes(x);
  const Term steps = widen(x) - Tensor::scalar(static_cast<double>(zero), DType::i32);
  if (x.dtype() == DType::u8)
    return saturated(derive(steps.type(), {steps}, compute_l2_normalize, 7, 0), 128, x.dtype());
  return saturated(derive(steps.type(), {steps}, compute_l2_normalize, 0, 7), 0, x.dtype());
}

template <class Real>
Tensor sample_for_int16(const std::function<Real(Real)>& function, Real first, Real last, Real gain) {
  constexpr int segments = 512;
  const Real width = (last - first) / segments;
  const auto at = [&](Real x) { return function(x) * gain; };
  return Tensor::build<int16_t>({segments + 1}, [&](std::span<int16_t> table) {
    for (int i = 0; i < segments; ++i) {
      const Real start = first + (static_cast<Real>(i) * width);
      const Real entry = std::round(at(start));
      const Real on_line = std::round((at(first + (static_cast<Real>(i + 1) * width)) + entry) / 2);
      table[i] = convert<int16_t>(entry - std::round((on_line - std::round(at(start + (width / 2)))) / 2));
    }
    table[segments] = convert<int16_t>(std::round(at(last)));
  });
}

template Tensor sample_for_int16(const std::function<float(float)>&, float, float, float);

}  // namespace passlens::kernels
