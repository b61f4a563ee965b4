#include "core/ir/limits.h"

#include <algorithm>

#include "core/ir/error.h"

namespace passlens {

SizeLimits& limits() {
  static constinit SizeLimits current;
  return current;
}

std::string size_text(Int bytes) {
  if (bytes % gibibyte == 0) return fmt::format("{} GiB", bytes / gibibyte);
  return bytes % mebibyte == 0 ? fmt::format("{} MiB", bytes / mebibyte) : fmt::format("{} bytes", bytes);
}

void verify_shape(const Ints& dims) {
  require(dims.size() <= highest_rank, "a rank of {} is over the limit of {}", dims.size(), highest_rank);
  // An empty or unknown axis excuses nothing, because the others are still multiplied to give strides.
  double elements = 1;
  for (const Int dim : dims) {
    if (dim < unknown_dim) fail("the shape {} has a negative size", shape_text(dims));
    elements *= static_cast<double>(std::max<Int>(dim, 1));
  }
  if (elements > 0x1p56) fail("the shape {} is too large: it is over the limit of 2^56 elements", shape_text(dims));
}

std::size_t tensor_bytes(DType dtype, const Ints& dims) {
  if (dtype == DType::unknown || std::ranges::any_of(dims, [](Int dim) { return dim < 0; }))
    fail("a tensor cannot have the type {}", Type{dtype, dims});
  verify_shape(dims);
  auto bytes = static_cast<Int>(size_of(dtype));
  for (const Int dim : dims) bytes *= dim;
  if (bytes > limits().tensor_bytes)
    fail("{} is over the limit of {} for one tensor", Type{dtype, dims}, size_text(limits().tensor_bytes));
  return bytes;
}

}  // namespace passlens
