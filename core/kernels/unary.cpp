#include <limits>
#include <numbers>

#include "core/kernels/arithmetic.h"
#include "core/kernels/exponentials.h"

namespace passlens::kernels {
namespace {

/// The functions that activations are made of, for elements of type `T`.
template <class T>
struct Math {
  static constexpr bool is_single = std::is_same_v<T, float>;

  static T exp(T x) { return static_cast<T>(is_single ? single::exp(x) : std::exp(x)); }
  static T expm1(T x) { return static_cast<T>(is_single ? single::expm1(x) : std::expm1(x)); }
  static T tanh(T x) { return static_cast<T>(is_single ? single::tanh(x) : std::tanh(x)); }
  static T erf(T x) { return static_cast<T>(is_single ? single::erf(x) : std::erf(x)); }
  static T erfc(T x) { return static_cast<T>(is_single ? single::erfc(x) : std::erfc(x)); }
};

template <class T>
Tensor map_real(Unary op, const Tensor& in) {
  using M = Math<T>;
  constexpr T half = 0.5;
  constexpr T root_half = std::numbers::sqrt2_v<T> / 2;
  constexpr T root_two_over_pi = std::numbers::sqrt2_v<T> * std::numbers::inv_sqrtpi_v<T>;
  constexpr auto cubic = static_cast<T>(0.044715);
  switch (op) {
    case Unary::ceil: return map<T>(in, [](T x) { return std::ceil(x); });
    case Unary::cos: return map<T>(in, [](T x) { return std::cos(x); });
    case Unary::elu: return map<T>(in, [](T x) { return x < 0 ? M::expm1(x) : x; });
    case Unary::erf: return map<T>(in, [](T x) { return M::erf(x); });
    case Unary::erfc: return map<T>(in, [](T x) { return M::erfc(x); });
    case Unary::exp: return map<T>(in, [](T x) { return M::exp(x); });
    case Unary::expm1: return map<T>(in, [](T x) { return M::expm1(x); });
    case Unary::floor: return map<T>(in, [](T x) { return std::floor(x); });
    case Unary::gelu: return map<T>(in, [](T x) { return half * x * M::erfc(-x * root_half); });
    case Unary::gelu_tanh:  // (1 + tanh u) / 2 is the sigmoid of 2u, which does not cancel.
      return map<T>(in, [](T x) { return x / (1 + M::exp(-2 * root_two_over_pi * (x + (cubic * x * x * x)))); });
    case Unary::hard_swish: return map<T>(in, [](T x) { return x * (std::clamp<T>(x + 3, 0, 6) / 6); });
    case Unary::log: return map<T>(in, [](T x) { return std::log(x); });
    case Unary::log1p: return map<T>(in, [](T x) { return std::log1p(x); });
    case Unary::reciprocal: return map<T>(in, [](T x) { return 1 / x; });
    case Unary::round: return map<T>(in, [](T x) { return std::nearbyint(x); });
    case Unary::rsqrt: return map<T>(in, [](T x) { return 1 / std::sqrt(x); });
    case Unary::sigmoid: return map<T>(in, [](T x) { return 1 / (1 + M::exp(-x)); });
    case Unary::sin: return map<T>(in, [](T x) { return std::sin(x); });
    case Unary::softplus: return map<T>(in, [](T x) { return larger<T>(x, 0) + std::log1p(M::exp(-std::abs(x))); });
    case Unary::sqrt: return map<T>(in, [](T x) { return std::sqrt(x); });
    default: return map<T>(in, [](T x) { return M::tanh(x); });
  }
}

Tensor compute_unary(const Job& job, const Unary& op) {
  return dispatch_arithmetic(job.result.dtype, [&]<class T>(T) {
    const auto negate = [](T x) { return multiply<T>(x, -1); };
    switch (op) {
      case Unary::abs: return map<T>(job[0], [&](T x) { return std::signbit(x) ? negate(x) : x; });
      case Unary::neg: return map<T>(job[0], negate);
      case Unary::sign: return map<T>(job[0], [](T x) { return x > 0 ? T{1} : larger<T>(x < 0 ? -1 : x, -1); });
      case Unary::square: return map<T>(job[0], [](T x) { return multiply(x, x); });
      default: return map_real<std::conditional_t<std::is_integral_v<T>, double, T>>(op, job[0]);
    }
  });
}

Tensor compute_cast(const Job& job) {
  return dispatch_any(job[0].dtype(), [&]<class From>(From) {
    return dispatch_any(job.result.dtype, [&]<class To>(To) {
      return Tensor::build<To>(job.result.dims(), [&](std::span<To> out) {
        std::ranges::transform(job[0].values<From>(), out.begin(), [](From x) { return convert<To>(x); });
      });
    });
  });
}

Tensor compute_clamp(const Job& job, const double& low, const double& high) {
  return dispatch_arithmetic(job.result.dtype, [&]<class T>(T) {
    return map<T>(job[0], [low = convert<T>(low), high = convert<T>(high)](T x) { return std::clamp(x, low, high); });
  });
}

/// The range is nudged so that zero lies exactly on the grid.
struct QuantGrid {
  QuantGrid(float min, float max, float first_level, float last_level) {
    if (min == 0 && max == 0) return;
    require(min < max, "the range [{}, {}] is empty", min, max);
    step = (max - min) / (last_level - first_level);
    inverse_step = (last_level - first_level) / (max - min);
    const float zero = std::round(std::clamp(first_level - (min / step), first_level, last_level));
    low = (first_level - zero) * step;
    high = (last_level - zero) * step;
  }

  float round(float x) const {
    return (std::floor(((std::clamp(x, low, high) - low) * inverse_step) + 0.5F) * step) + low;
  }

  float step = 0;
  float inverse_step = 0;
  float low = 0;
  float high = 0;
};

Tensor compute_fake_quant(const Job& job, const Int& bits, const bool& narrow_range) {
  std::vector<QuantGrid> grids;
  for (Int c = 0; c < job[1].size(); ++c) {
    grids.emplace_back(job[1].values<float>()[c], job[2].values<float>()[c], narrow_range ? 1.0F : 0.0F,
                       std::ldexp(1.0F, static_cast<int>(bits)) - 1);
  }
  const std::span<const float> in = job[0].values<float>();
  return Tensor::build<float>(job[0].dims(), [&](std::span<float> out) {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = grids[i % grids.size()].round(in[i]);
  });
}

}  // namespace

Term unary(Unary op, const Term& x) {
  require(is_float(x.dtype()) || (is_integer(x.dtype()) && op <= Unary::square), "it does not take {}", x.dtype());
  const Term wide = widen(x);
  return cast(derive(wide.type(), {wide}, compute_unary, op), x.dtype());
}

Term cast(const Term& x, DType dtype) {
  require(dtype != DType::unknown, "that element type is not implemented");
  return x.dtype() == dtype ? x : derive({dtype, x.type().shape}, {x}, compute_cast);
}

Term clamp(const Term& x, double low, double high) {
  require(x.dtype() != DType::boolean, "it does not take bool");
  const Term wide = widen(x);
  return cast(derive(wide.type(), {wide}, compute_clamp, low, high), x.dtype());
}

Term relu(const Term& x) { return clamp(x, 0, std::numeric_limits<double>::infinity()); }

Term leaky_relu(const Term& x, double slope) {
  require(is_float(x.dtype()), "it does not take {}", x.dtype());
  return select(binary(Binary::greater, x, scalar(0, x)), x, x * scalar(slope, x));
}

Term fake_quant(const Term& x, const Term& min, const Term& max, Int bits, bool narrow_range) {
  for (const Term& operand : {x, min, max})
    require(operand.dtype() == DType::f32, "it does not take {}", operand.dtype());
  require(bits >= 2 && bits <= 16, "the number of bits must be from 2 to 16, not {}", bits);
  const Int ranges = element_count(min.dims());
  require(min.dims() == max.dims() && (ranges == 1 || (min.rank() == 1 && merge(ranges, x.dim(-1)))),
          "the bounds {} and {} do not fit {}", min.type(), max.type(), x.type());
  return derive(x.type(), {x, min, max}, compute_fake_quant, bits, narrow_range);
}

}  // namespace passlens::kernels
