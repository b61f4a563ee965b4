#include "core/kernels/reduction.h"

#include <limits>
#include <numeric>

#include "core/kernels/arithmetic.h"
#include "core/kernels/shaping.h"
#include "core/kernels/strides.h"

namespace passlens::kernels {
namespace {

/// Keeps several running totals, so that each step need not wait for the one before.
template <class T, class Total, class Combine>
Total combine_row(const T* in, Int length, Total start, const Combine& combine) {
  constexpr Int lanes = 16;
  Total total = start;
  Int i = 0;
  if (length >= 2 * lanes) {
    std::array<Total, lanes> totals{};
    totals.fill(start);
    for (; i + lanes <= length; i += lanes) {
      for (Int lane = 0; lane < lanes; ++lane) totals[lane] = combine(totals[lane], in[i + lane]);
    }
    total = std::accumulate(totals.begin(), totals.end(), start, combine);
  }
  return std::accumulate(in + i, in + length, total, combine);
}

template <class T, class Total, class Combine>
std::vector<Total> accumulate(const Job& job, Total start, const Combine& combine) {
  std::vector<Total> totals(element_count(job.result.dims()), start);
  const Ints& dims = job[0].dims();
  const T* const elements = job[0].values<T>().data();
  Rows row(dims, {strides_of(dims), broadcast_strides(job.result.dims(), dims.size())});
  loop_over<T>([&] {
    for (; row; ++row) {
      const T* const in = elements + row.position();
      Total* const out = totals.data() + row.offset(1);
      if (row.step(1) == 0) {
        *out = combine(*out, combine_row(in, row.length(), start, combine));
      } else {
        std::transform(out, out + row.length(), in, out, combine);
      }
    }
  });
  return totals;
}

Tensor compute_reduce(const Job& job, const Reduction& op) {
  return dispatch_arithmetic(job.result.dtype, [&]<class T>(T) {
    using Total = std::conditional_t<std::is_integral_v<T>, Int, double>;
    using Limits = std::numeric_limits<T>;
    const Total highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
    const Total lowest = Limits::has_infinity ? -highest : Limits::lowest();
    std::vector<Total> totals;
    switch (op) {
      case Reduction::max: totals = accumulate<T>(job, lowest, [](Total a, Total b) { return larger(a, b); }); break;
      case Reduction::min: totals = accumulate<T>(job, highest, [](Total a, Total b) { return smaller(a, b); }); break;
      case Reduction::product:
        totals = accumulate<T>(job, Total{1}, [](Total a, Total b) { return multiply(a, b); });
        break;
      default: totals = accumulate<T>(job, Total{0}, [](Total a, Total b) { return add(a, b); });
    }
    const auto divisor = static_cast<Total>(op == Reduction::mean ? job[0].size() / std::ssize(totals) : 1);
    return Tensor::build<T>(job.result.dims(), [&](std::span<T> out) {
      std::ranges::transform(totals, out.begin(), [&](Total total) { return static_cast<T>(divide(total, divisor)); });
    });
  });
}

Tensor compute_arg_extreme(const Job& job, const Reduction& op, const Int& axis) {
  const Int count = job[0].dims()[axis];
  const Int inner = extent(job[0].dims(), axis + 1, job[0].rank());
  require(count > 0, "axis {} is empty", axis);
  return dispatch_arithmetic(job[0].dtype(), [&]<class T>(T) {
    return Tensor::build<Int>(job.result.dims(), [&](std::span<Int> out) {
      for (Int i = 0; i < std::ssize(out); ++i) {
        const T* const lane = job[0].values<T>().data() + (i / inner * count * inner) + (i % inner);
        Int best = 0;
        for (Int k = 1; k < count; ++k) {
          if (op == Reduction::max ? lane[k * inner] > lane[best * inner] : lane[k * inner] < lane[best * inner])
            best = k;
        }
        out[i] = best;
      }
    });
  });
}

Tensor compute_local_response_norm(const Job& job, const Int& radius, const double& bias, const double& alpha,
                                   const double& beta) {
  const Int depth = job[0].dims().back();
  const std::span<const float> in = job[0].values<float>();
  return Tensor::build<float>(job[0].dims(), [&](std::span<float> out) {
    for (Int i = 0; i < std::ssize(out); ++i) {
      const Int channel = i % depth;
      double squares = 0;
      for (Int k = i - std::min(radius, channel); k <= i + std::min(radius, depth - 1 - channel); ++k) {
        squares += double{in[k]} * in[k];
      }
      out[i] = static_cast<float>(in[i] * std::pow(bias + (alpha * squares), -beta));
    }
  });
}

/// Shifted so that the largest is zero, and `exp` cannot overflow.
Term shifted_logits(const Term& x) { return x - reduce(Reduction::max, x, {-1}, true); }

}  // namespace

Term reduce(Reduction op, const Term& x, const Ints& axes, bool keep_dims) {
  if (axes.empty()) return x;
  Ints dims = x.dims();
  for (const Int axis : axes) dims[normalize_axis(axis, x.rank())] = 1;
  const Term wide = widen(x);
  Term result = derive(wide.type().with_shape(dims), {wide}, compute_reduce, op);
  if (x.dtype() == DType::boolean) result = relu(result);  // "Any" of nothing is false.
  result = cast(result, x.dtype());
  return keep_dims ? result : squeeze(result, axes);
}

Term arg_extreme(Reduction op, const Term& x, const Term& axis, DType dtype) {
  require(is_integer(dtype), "an index cannot be {}", dtype);
  if (!x.type().shape || !axis.is_known()) return Term(Type{.dtype = dtype});
  const Int along = normalize_axis(axis.integer(), x.rank());
  Ints dims = x.dims();
  dims.erase(dims.begin() + along);
  return cast(derive({DType::i64, dims}, {widen(x)}, compute_arg_extreme, op, along), dtype);
}

Term softmax(const Term& x) {
  const Term weights = unary(Unary::exp, shifted_logits(x));
  return weights / reduce(Reduction::sum, weights, {-1}, true);
}

Term log_softmax(const Term& x) {
  const Term logits = shifted_logits(x);
  return logits - unary(Unary::log, reduce(Reduction::sum, unary(Unary::exp, logits), {-1}, true));
}

Term local_response_norm(const Term& x, Int radius, double bias, double alpha, double beta) {
  require(x.rank() == 4 && radius >= 0, "it needs an image of rank 4 and a radius of 0 or more");
  const Term wide = widen(x);
  require(wide.dtype() == DType::f32, "it does not take {}", x.dtype());
  return cast(derive(wide.type(), {wide}, compute_local_response_norm, radius, bias, alpha, beta), x.dtype());
}

}  // namespace passlens::kernels
