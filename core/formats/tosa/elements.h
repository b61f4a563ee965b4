#pragma once

#include <string_view>

#include "core/ir/tensor.h"

// TOSA's element types, by the names that its schema gives them, and how their numbers are stored.
namespace passlens::tosa {

/// Unknown for one that passlens lacks.
DType dtype_of_element(std::string_view element);
/// In version 1.0, whose integers have no sign of their own. An int64 is an int48.
std::string_view element_of(DType dtype);

/// `owner` keeps the bytes alive. They may be padded to a multiple of 8.
Tensor unpack(std::string_view element, const Ints& dims, std::span<const std::byte> bytes,
              std::shared_ptr<const void> owner);
/// A tensor with the bytes that store these numbers.
Tensor pack(std::string_view element, const Tensor& tensor);

}  // namespace passlens::tosa
