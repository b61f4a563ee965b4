#pragma once

#include <cmath>
#include <type_traits>

#include "core/ir/error.h"
#include "core/kernels/elementwise.h"
#include "core/kernels/loops.h"

// Arithmetic on single elements, defined for every input: signed integers wrap around, as they do in TensorFlow.
namespace passlens::kernels {

template <class T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>, std::type_identity<T>>::type;

template <class T>
T add(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) + static_cast<Wrapping<T>>(b));
}

template <class T>
T subtract(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) - static_cast<Wrapping<T>>(b));
}

template <class T>
T multiply(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) * static_cast<Wrapping<T>>(b));
}

template <class T>
T divide(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    require(b != 0, "an integer is divided by zero");
    if (b == -1) return subtract(T{}, a);
  }
  return a / b;
}

/// These two give NaN if either side is NaN.
template <class T>
T larger(T a, T b) {
  return a < b || std::isnan(b) ? b : a;
}

template <class T>
T smaller(T a, T b) {
  return b < a || std::isnan(b) ? b : a;
}

/// Arithmetic is written for four types. The narrower ones are computed in the next of those, and narrowed again.
inline DType working_dtype(DType dtype) {
  if (dtype == DType::f16 || dtype == DType::bf16) return DType::f32;
  if (dtype == DType::u32) return DType::i64;
  return size_of(dtype) <= 2 ? DType::i32 : dtype;
}

inline Term widen(const Term& x) { return cast(x, working_dtype(x.dtype())); }

template <class Visitor>
auto dispatch_arithmetic(DType dtype, const Visitor& visitor) {
  return dispatch<float, std::int32_t, std::int64_t, double>(dtype, visitor);
}

/// Runs a loop over elements of type `T`. Only float32 is common enough to be compiled for each width of vector.
template <class T, class Loop>
void loop_over(const Loop& loop) {
  if constexpr (std::is_same_v<T, float>) {
    vectorised(loop);
  } else {
    loop();
  }
}

/// `function` of each element.
template <class T, class Function>
Tensor map(const Tensor& x, const Function& function) {
  using Result = decltype(function(T{}));
  const T* const in = x.values<T>().data();
  return Tensor::build<Result>(x.dims(), [&](std::span<Result> out) {
    in_pieces(x.size(), 1, [&](Int first, Int last) {
      loop_over<T>([&] { std::transform(in + first, in + last, out.data() + first, function); });
    });
  });
}

}  // namespace passlens::kernels
