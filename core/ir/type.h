#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace passlens {

enum class DType : std::uint8_t { unknown, boolean, i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64 };

/// NumPy's name, such as "float32".
std::string_view to_string(DType dtype);
std::optional<DType> parse_dtype(std::string_view name);
std::size_t size_of(DType dtype);
inline bool is_float(DType dtype) { return dtype >= DType::f16; }
inline bool is_integer(DType dtype) { return dtype >= DType::i8 && dtype <= DType::u64; }

using Int = std::int64_t;
using Ints = std::vector<Int>;

/// The size of a dimension that is settled only when the model runs.
inline constexpr Int unknown_dim = -1;

/// The product of `dims`, or `unknown_dim` if that depends on one.
Int element_count(const Ints& dims);

/// real = scale × (stored − zero point), with one pair for the tensor or one for each index along `axis`.
struct Quantization {
  std::vector<float> scales;
  Ints zero_points;
  Int axis = 0;

  bool operator==(const Quantization&) const = default;
};

/// Thrown on asking for a rank or for contents that are settled only when the model runs.
class NotYetKnown : public std::exception {};

struct Type {
  DType dtype = DType::unknown;
  std::optional<Ints> shape = {};  ///< Empty when even the rank is unknown.
  std::shared_ptr<const Quantization> quantization = {};

  const Ints& dims() const {
    if (!shape) throw NotYetKnown();
    return *shape;
  }
  Int rank() const { return std::ssize(dims()); }
  /// A negative axis counts from the end.
  Int dim(Int axis) const;
  bool has_rank(Int wanted) const { return shape && rank() == wanted; }
  /// Whether every dimension is known.
  bool is_static() const;
  Type with_shape(std::optional<Ints> other) const { return {dtype, std::move(other), quantization}; }

  bool operator==(const Type& other) const;
};

/// All that `a` and `b` say together, or nothing if they contradict each other.
std::optional<Type> merge(const Type& a, const Type& b);
std::optional<Int> merge(Int a, Int b);
/// The type of a value that is either an `a` or a `b`: `a`, with only so much of its shape as the two have in common.
Type either(const Type& a, const Type& b);

/// `axis` counted from the front; an error if there is no such axis.
Int normalize_axis(Int axis, Int rank);

/// As `1×?×3`, or "scalar".
std::string shape_text(const Ints& dims);
/// As `float32[1,?,3]`.
std::string to_string(const Type& type);

}  // namespace passlens

template <class T>
  requires std::same_as<T, passlens::Type> || std::same_as<T, passlens::DType>
struct fmt::formatter<T> : fmt::formatter<std::string_view> {
  auto format(const T& item, fmt::format_context& context) const {
    return fmt::formatter<std::string_view>::format(passlens::to_string(item), context);
  }
};
