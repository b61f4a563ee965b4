#include "core/ir/type.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>

#include "core/ir/error.h"

namespace passlens {
namespace {

struct DTypeRow {
  std::string_view name;
  std::size_t size;
};

constexpr auto dtypes = std::to_array<DTypeRow>({
    {"unknown", 0},
    {"bool", 1},
    {"int8", 1},
    {"int16", 2},
    {"int32", 4},
    {"int64", 8},
    {"uint8", 1},
    {"uint16", 2},
    {"uint32", 4},
    {"uint64", 8},
    {"float16", 2},
    {"bfloat16", 2},
    {"float32", 4},
    {"float64", 8},
});

std::string join_dims(const Ints& dims, std::string_view separator) {
  std::string text;
  for (const Int dim : dims) {
    if (!text.empty()) text += separator;
    text += dim == unknown_dim ? "?" : std::to_string(dim);
  }
  return text;
}

}  // namespace

std::string_view to_string(DType dtype) { return dtypes.at(static_cast<std::size_t>(dtype)).name; }

std::optional<DType> parse_dtype(std::string_view name) {
  const auto* const row = std::ranges::find(dtypes.data(), dtypes.data() + dtypes.size(), name, &DTypeRow::name);
  const auto index = static_cast<std::size_t>(row - dtypes.data());
  return index < dtypes.size() ? std::optional(static_cast<DType>(index)) : std::nullopt;
}

std::size_t size_of(DType dtype) { return dtypes.at(static_cast<std::size_t>(dtype)).size; }

Int element_count(const Ints& dims) {
  if (std::ranges::count(dims, 0) > 0) return 0;
  Int count = 1;
  for (const Int dim : dims) {
    if (dim < 0) return unknown_dim;
    if (count > std::numeric_limits<Int>::max() / 16 / dim) fail("the shape {} is too large", shape_text(dims));
    count *= dim;
  }
  return count;
}

Int Type::dim(Int axis) const { return dims()[normalize_axis(axis, rank())]; }

bool Type::is_static() const { return shape && std::ranges::count(*shape, unknown_dim) == 0; }

bool Type::operator==(const Type& other) const {
  if (dtype != other.dtype || shape != other.shape) return false;
  return quantization && other.quantization ? *quantization == *other.quantization : quantization == other.quantization;
}

std::optional<Int> merge(Int a, Int b) {
  if (a == unknown_dim) return b;
  if (b == unknown_dim || a == b) return a;
  return std::nullopt;
}

std::optional<Type> merge(const Type& a, const Type& b) {
  if (a.dtype != b.dtype && a.dtype != DType::unknown && b.dtype != DType::unknown) return std::nullopt;
  if (a.quantization && b.quantization && *a.quantization != *b.quantization) return std::nullopt;
  Type merged{.dtype = a.dtype == DType::unknown ? b.dtype : a.dtype,
              .shape = a.shape ? a.shape : b.shape,
              .quantization = a.quantization ? a.quantization : b.quantization};
  if (!merged.shape || !b.shape) return merged;
  if (merged.shape->size() != b.shape->size()) return std::nullopt;
  for (std::size_t axis = 0; axis < b.shape->size(); ++axis) {
    const std::optional<Int> dim = merge((*merged.shape)[axis], (*b.shape)[axis]);
    if (!dim) return std::nullopt;
    (*merged.shape)[axis] = *dim;
  }
  return merged;
}

Type either(const Type& a, const Type& b) {
  if (!a.shape || !b.has_rank(a.rank())) return a.with_shape(std::nullopt);
  Ints dims = a.dims();
  std::ranges::transform(dims, b.dims(), dims.begin(), [](Int x, Int y) { return x == y ? x : unknown_dim; });
  return a.with_shape(std::move(dims));
}

Int normalize_axis(Int axis, Int rank) {
  require(axis >= -rank && axis < rank, "there is no axis {} in a tensor of rank {}", axis, rank);
  return axis < 0 ? axis + rank : axis;
}

std::string shape_text(const Ints& dims) { return dims.empty() ? "scalar" : join_dims(dims, "×"); }

std::string to_string(const Type& type) {
  std::string text = fmt::format("{}[{}]", type.dtype, type.shape ? join_dims(*type.shape, ",") : "*");
  if (const Quantization* q = type.quantization.get()) {
    text += q->scales.size() == 1 && q->zero_points.size() == 1
                ? fmt::format("{{scale={}, zero={}}}", q->scales[0], q->zero_points[0])
                : fmt::format("{{{} scales on axis {}}}", q->scales.size(), q->axis);
  }
  return text;
}

}  // namespace passlens
