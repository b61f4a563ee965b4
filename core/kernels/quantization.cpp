#include "core/kernels/quantization.h"

#include <numeric>

#include "core/kernels/arithmetic.h"
#include "core/kernels/reduction.h"
#include "core/kernels/shaping.h"

namespace passlens::kernels {
namespace {

/// One value, or a vector that broadcasts along the quantised axis.
template <class T>
Term along_axis(const std::vector<T>& values, DType dtype, const Term& x, Int axis) {
  Ints dims;
  if (values.size() > 1) {
    dims.assign(x.rank() - axis, 1);
    dims[0] = std::ssize(values);
  }
  return Tensor::of(dtype, dims, {values.begin(), values.end()});
}

/// To the nearest whole number, with halves away from zero. Unlike `std::round`, it needs no call for each element.
Term nearest_int32(const Term& x) {
  return derive({DType::i32, x.type().shape}, {x}, [](const Job& job) {
    return map<float>(job[0], [](float real) {
      constexpr float most = 1 << 30;
      const float held = std::isnan(real) ? 0 : std::clamp(real, -most, most);
      return static_cast<std::int32_t>(held + std::copysign(0.49999997F, held));
    });
  });
}

Tensor compute_look_up(const Job& job) {
  return dispatch<std::int8_t, std::uint8_t, std::int16_t>(job[0].dtype(), [&]<class From>(From) {
    return dispatch<std::int8_t, std::uint8_t, std::int16_t, std::int32_t>(job[1].dtype(), [&]<class To>(To) {
      const To* const at_zero = job[1].values<To>().data() - std::numeric_limits<From>::min();
      return map<From>(job[0], [at_zero](From x) { return at_zero[x]; });
    });
  });
}

Tensor compute_interpolation(const Job& job) {
  const std::span<const std::int16_t> table = job[1].values<std::int16_t>();
  return map<std::int16_t>(job[0], [table](std::int16_t x) { return interpolate_entry(table, x); });
}

/// The zero point that puts the range from job[0] to job[1] on int8.
Tensor compute_zero_points(const Job& job) {
  return Tensor::build<float>(job.result.dims(), [&](std::span<float> out) {
    std::ranges::transform(job[0].values<float>(), job[1].values<float>(), out.begin(), [](double low, double high) {
      if (low == high) return 0.0F;
      const double step = (high - low) / 255;
      const bool from_low = 128 - (low / step) < 127 + (high / step);
      return static_cast<float>(
          std::round(std::clamp(from_low ? -128 - (low / step) : 127 - (high / step), -128., 127.)));
    });
  });
}

}  // namespace

Bounds bounds_of(DType dtype) {
  return dispatch<std::int8_t, std::uint8_t, std::int16_t, std::int32_t>(
      dtype, []<class T>(T) { return Bounds{std::numeric_limits<T>::min(), std::numeric_limits<T>::max()}; });
}

void verify_quantization(const Type& type, const Quantization& q) {
  const Int count = std::ssize(q.scales);
  require(count > 0 && count == std::ssize(q.zero_points), "{} has {} scales and {} zero points", type, count,
          q.zero_points.size());
  if (count > 1 && type.shape) {
    require(q.axis >= 0 && q.axis < type.rank() && merge(type.dim(q.axis), count),
            "{} scales along axis {} do not fit {}", count, q.axis, type);
  }
  for (const float scale : q.scales) require(std::isfinite(scale) && scale >= 0, "{} has a scale of {}", type, scale);
  const Bounds bounds = bounds_of(size_of(type.dtype) > 2 ? DType::i32 : type.dtype);
  for (const Int zero : q.zero_points)
    require(zero >= bounds.low && zero <= bounds.high, "{} cannot have a zero point of {}", type, zero);
}

Term quantize(const Term& x, const Quantization& q, DType dtype) {
  require(x.dtype() == DType::f32, "it does not take {}", x.dtype());
  verify_quantization({dtype, x.type().shape}, q);
  const Term steps = nearest_int32(x / along_axis(q.scales, DType::f32, x, q.axis));
  const auto [low, high] = bounds_of(dtype);
  const Term raw = steps + along_axis(q.zero_points, DType::i32, x, q.axis);
  return cast(clamp(raw, static_cast<double>(low), static_cast<double>(high)), dtype);
}

Term dequantize(const Term& x, const Quantization& q) {
  require(is_integer(x.dtype()), "it does not take {}", x.dtype());
  verify_quantization(x.type(), q);
  const Term steps = cast(x, DType::f32) - along_axis(q.zero_points, DType::f32, x, q.axis);
  return steps * along_axis(q.scales, DType::f32, x, q.axis);
}

Tensor all_values(DType dtype) {
  return dispatch<std::int8_t, std::uint8_t, std::int16_t>(dtype, []<class T>(T) {
    static const Tensor values = Tensor::build<T>({Int{1} << (8 * sizeof(T))}, [](std::span<T> out) {
      std::iota(out.begin(), out.end(), int{std::numeric_limits<T>::min()});
    });
    return values;
  });
}

Term look_up(const Term& x, const Term& table) {
  require(table.dims() == all_values(x.dtype()).dims(), "the table {} does not fit {}", table.type(), x.dtype());
  return derive({table.dtype(), x.type().shape}, {x, table}, compute_look_up);
}

Term interpolate_in_table(const Term& x, const Term& table) {
  require(x.dtype() == DType::i16 && table.type() == Type{DType::i16, Ints{513}}, "the table {} does not fit {}",
          table.type(), x.dtype());
  return derive(x.type(), {x, table}, compute_interpolation);
}

DynamicSteps quantize_dynamically(const Term& x, Int first_axis, bool is_asymmetric) {
  require(x.dtype() == DType::f32, "it does not take {}", x.dtype());
  const Int first = normalize_axis(first_axis, x.rank());
  Ints axes(x.rank() - first);
  std::iota(axes.begin(), axes.end(), first);
  const Term low = clamp(reduce(Reduction::min, x, axes, true), -HUGE_VAL, 0);
  const Term high = relu(reduce(Reduction::max, x, axes, true));
  const auto unless_zero = [](const Term& range, double otherwise) {
    return select(binary(Binary::equal, range, scalar(0, range)), scalar(otherwise, range), range);
  };
  if (!is_asymmetric) {
    const Term range = unless_zero(binary(Binary::maximum, -low, high), 127);
    return {cast(clamp(nearest_int32(x * (scalar(127, x) / range)), -127, 127), DType::i16), range / scalar(127, x)};
  }
  const Term range = unless_zero(cast(high, DType::f64) - cast(low, DType::f64), 255);
  const Term scales = cast(range / scalar(255, range), DType::f32);
  const Term zeros = cast(derive(low.type(), {low, high}, compute_zero_points), DType::i32);
  const Term raw = clamp(nearest_int32(x * unary(Unary::reciprocal, scales)) + zeros, -128, 127);
  return {cast(raw - zeros, DType::i16), scales};
}

Term at_once(const Terms& operands, const std::function<Term(const Terms&)>& formula) {
  // The recipe is the formula's key on operands that are known only by their place.
  Terms present;
  std::vector<bool> is_present(operands.size());
  Terms places(operands.size());
  for (std::size_t slot = 0; slot < operands.size(); ++slot) {
    if (!operands[slot]) continue;
    if (!operands[slot].is_known()) return Term(formula(operands).type());
    is_present[slot] = true;
    present.push_back(operands[slot]);
    places[slot] = Term(operands[slot].type(), {}, hash_of(slot), [](const Job&) -> Tensor { throw NotYetKnown(); });
  }
  const Term whole = formula(places);
  if (!whole.is_known()) return Term(whole.type());
  return {whole.type(), std::move(present), whole.key(), [formula, is_present](const Job& job) {
            Terms known;
            std::size_t next = 0;
            for (const bool has_one : is_present) known.push_back(has_one ? Term(job[next++]) : Term());
            return formula(known).value();
          }};
}

}  // namespace passlens::kernels
