#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "core/ir/error.h"
#include "core/ir/type.h"

namespace passlens {

/// IEEE binary16, for storage. Arithmetic goes through float.
struct Float16 {
  Float16() = default;
  explicit Float16(float value);
  operator float() const;

  std::uint16_t bits = 0;
};

/// The upper half of a float, for storage.
struct BFloat16 {
  BFloat16() = default;
  explicit BFloat16(float value);
  operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }

  std::uint16_t bits = 0;
};

template <class T>
inline constexpr DType dtype_of = DType::unknown;
// clang-format off
template <> inline constexpr DType dtype_of<bool> = DType::boolean;
template <> inline constexpr DType dtype_of<std::int8_t> = DType::i8;
template <> inline constexpr DType dtype_of<std::int16_t> = DType::i16;
template <> inline constexpr DType dtype_of<std::int32_t> = DType::i32;
template <> inline constexpr DType dtype_of<std::int64_t> = DType::i64;
template <> inline constexpr DType dtype_of<std::uint8_t> = DType::u8;
template <> inline constexpr DType dtype_of<std::uint16_t> = DType::u16;
template <> inline constexpr DType dtype_of<std::uint32_t> = DType::u32;
template <> inline constexpr DType dtype_of<std::uint64_t> = DType::u64;
template <> inline constexpr DType dtype_of<Float16> = DType::f16;
template <> inline constexpr DType dtype_of<BFloat16> = DType::bf16;
template <> inline constexpr DType dtype_of<float> = DType::f32;
template <> inline constexpr DType dtype_of<double> = DType::f64;
// clang-format on

/// Calls `visitor(T{})` for the one of the listed types that stores `dtype`, and refuses any other by name.
template <class T, class... Others, class Visitor>
auto dispatch(DType dtype, const Visitor& visitor) {
  if (dtype == dtype_of<T>) return visitor(T{});
  if constexpr (sizeof...(Others) > 0) {
    return dispatch<Others...>(dtype, visitor);
  } else {
    fail("it is not implemented for {} elements", dtype);
  }
}

template <class Visitor>
auto dispatch_any(DType dtype, const Visitor& visitor) {
  return dispatch<float, std::int32_t, std::int64_t, bool, std::int8_t, std::int16_t, std::uint8_t, std::uint16_t,
                  std::uint32_t, std::uint64_t, Float16, BFloat16, double>(dtype, visitor);
}

/// A conversion that is defined for every value: a float saturates at an integer's limits, and NaN becomes 0.
template <class To, class From>
To convert(From value) {
  if constexpr (std::is_class_v<From>) {
    return convert<To>(static_cast<float>(value));
  } else if constexpr (std::is_class_v<To>) {
    return To(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, bool>) {
    return value != From{};
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    if (value >= static_cast<From>(Limits::max())) return Limits::max();
    if (value > static_cast<From>(Limits::min())) return static_cast<To>(value);
    return value < 0 ? Limits::min() : To{};
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace passlens
