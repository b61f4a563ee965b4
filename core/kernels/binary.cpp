#include "core/kernels/arithmetic.h"
#include "core/kernels/strides.h"

namespace passlens::kernels {
namespace {

/// Each combination of steps has a loop of its own, so that the compiler can vectorise it.
template <class T, class Function>
Tensor zip(const Job& job, const Function& function) {
  using Result = decltype(function(T{}, T{}));
  const Ints& dims = job.result.dims();
  const T* const left = job[0].values<T>().data();
  const T* const right = job[1].values<T>().data();
  return Tensor::build<Result>(dims, [&](std::span<Result> result) {
    const auto combine = [&](const Rows& row) {
      const T* const a = left + row.offset(0);
      const T* const b = right + row.offset(1);
      Result* const out = result.data() + row.position();
      if (row.step(0) == 0) {
        std::transform(b, b + row.length(), out, [&, x = *a](T y) { return function(x, y); });
      } else if (row.step(1) == 0) {
        std::transform(a, a + row.length(), out, [&, y = *b](T x) { return function(x, y); });
      } else {
        std::transform(a, a + row.length(), b, out, function);
      }
    };
    Rows rows(dims, {broadcast_strides(job[0].dims(), dims.size()), broadcast_strides(job[1].dims(), dims.size())});
    rows.in_pieces([&](Rows& row) {
      loop_over<T>([&] {
        for (; row; ++row) combine(row);
      });
    });
  });
}

template <class T>
T floor_mod(T a, T b) {
  T remainder{};
  if constexpr (std::is_integral_v<T>) {
    remainder = subtract(a, multiply(divide(a, b), b));
  } else {
    remainder = std::fmod(a, b);
  }
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

template <class T>
T floor_div(T a, T b) {
  const T quotient = divide(a, b);
  if constexpr (std::is_integral_v<T>) {
    return multiply(quotient, b) != a && (a < 0) != (b < 0) ? quotient - 1 : quotient;
  } else {
    return std::floor(quotient);
  }
}

template <class T>
T power(T base, T exponent) {
  if constexpr (std::is_integral_v<T>) {
    require(exponent >= 0, "an integer is raised to a negative power");
    T result = 1;
    for (; exponent > 0; exponent /= 2, base = multiply(base, base))
      result = exponent % 2 == 1 ? multiply(result, base) : result;
    return result;
  } else {
    return std::pow(base, exponent);
  }
}

Tensor compute_binary(const Job& job, const Binary& op) {
  return dispatch_arithmetic(job[0].dtype(), [&]<class T>(T) {
    switch (op) {
      case Binary::add: return zip<T>(job, [](T a, T b) { return add(a, b); });
      case Binary::sub: return zip<T>(job, [](T a, T b) { return subtract(a, b); });
      case Binary::mul: return zip<T>(job, [](T a, T b) { return multiply(a, b); });
      case Binary::div: return zip<T>(job, [](T a, T b) { return divide(a, b); });
      case Binary::floor_div: return zip<T>(job, [](T a, T b) { return floor_div(a, b); });
      case Binary::floor_mod: return zip<T>(job, [](T a, T b) { return floor_mod(a, b); });
      case Binary::pow:
        if (job[1].size() == 1 && job[1].is_all(3))  // GELU cubes every activation.
          return zip<T>(job, [](T a, T) { return multiply(multiply(a, a), a); });
        return zip<T>(job, [](T a, T b) { return power(a, b); });
      case Binary::maximum: return zip<T>(job, [](T a, T b) { return larger(a, b); });
      case Binary::minimum: return zip<T>(job, [](T a, T b) { return smaller(a, b); });
      case Binary::squared_difference:
        return zip<T>(job, [](T a, T b) { return multiply(subtract(a, b), subtract(a, b)); });
      case Binary::equal: return zip<T>(job, std::equal_to<T>());
      case Binary::not_equal: return zip<T>(job, std::not_equal_to<T>());
      case Binary::less: return zip<T>(job, std::less<T>());
      case Binary::less_equal: return zip<T>(job, std::less_equal<T>());
      case Binary::greater: return zip<T>(job, std::greater<T>());
      default: return zip<T>(job, std::greater_equal<T>());
    }
  });
}

Tensor compute_select(const Job& job) {
  const Ints& dims = job.result.dims();
  const auto strides = [&](std::size_t operand) { return broadcast_strides(job[operand].dims(), dims.size()); };
  const std::span<const bool> condition = job[0].values<bool>();
  return dispatch_any(job.result.dtype, [&]<class T>(T) {
    const std::span<const T> if_true = job[1].values<T>();
    const std::span<const T> if_false = job[2].values<T>();
    return Tensor::build<T>(dims, [&](std::span<T> out) {
      for (Rows row(dims, {strides(0), strides(1), strides(2)}); row; ++row) {
        for (Int i = 0; i < row.length(); ++i) {
          const auto at = [&](std::size_t operand) { return row.offset(operand) + (i * row.step(operand)); };
          out[row.position() + i] = condition[at(0)] ? if_true[at(1)] : if_false[at(2)];
        }
      }
    });
  });
}

}  // namespace

std::optional<Ints> broadcast_shape(const std::optional<Ints>& a, const std::optional<Ints>& b) {
  if (!a || !b) return std::nullopt;
  Ints dims = a->size() >= b->size() ? *a : *b;
  const Ints& shorter = a->size() >= b->size() ? *b : *a;
  for (std::size_t axis = 0; axis < shorter.size(); ++axis) {
    Int& dim = dims[dims.size() - shorter.size() + axis];
    if (shorter[axis] == 1) continue;
    const std::optional<Int> merged = dim == 1 ? shorter[axis] : merge(dim, shorter[axis]);
    if (!merged) fail("the shapes {} and {} do not broadcast together", shape_text(*a), shape_text(*b));
    dim = *merged;
  }
  return dims;
}

void require_same_dtype(const Term& a, const Term& b) {
  require(a.dtype() == b.dtype(), "its operands mix {} and {}", a.dtype(), b.dtype());
}

Term binary(Binary op, const Term& a, const Term& b) {
  require_same_dtype(a, b);
  require(a.dtype() != DType::boolean || op == Binary::equal || op == Binary::not_equal, "it does not take bool");
  const bool compares = op >= Binary::equal;
  Type type{compares ? DType::boolean : working_dtype(a.dtype()), broadcast_shape(a.type().shape, b.type().shape)};
  const Term result = derive(std::move(type), {widen(a), widen(b)}, compute_binary, op);
  return compares ? result : cast(result, a.dtype());
}

Term select(const Term& condition, const Term& if_true, const Term& if_false) {
  require(condition.dtype() == DType::boolean, "it needs bool, not {}", condition.dtype());
  require_same_dtype(if_true, if_false);
  const auto shape =
      broadcast_shape(condition.type().shape, broadcast_shape(if_true.type().shape, if_false.type().shape));
  return derive({if_true.dtype(), shape}, {condition, if_true, if_false}, compute_select);
}

Term logical_and(const Term& a, const Term& b) { return select(a, b, scalar(0, a)); }

Term logical_or(const Term& a, const Term& b) { return select(a, scalar(1, a), b); }

Term logical_not(const Term& x) { return select(x, scalar(0, x), scalar(1, x)); }

}  // namespace passlens::kernels
