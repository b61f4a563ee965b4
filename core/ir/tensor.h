#pragma once

#include <algorithm>
#include <cassert>
#include <functional>
#include <memory>
#include <span>

#include "core/ir/element.h"
#include "core/ir/hash.h"
#include "core/ir/type.h"

namespace passlens {

/// Immutable numbers in row-major order. Copies share them, across threads too.
class Tensor {
 public:
  /// No tensor at all.
  Tensor() = default;

  /// `fill` has the one chance to write the elements, and must write them all.
  static Tensor build(DType dtype, Ints dims, const std::function<void(std::byte*)>& fill);
  template <class T, class Fill>
  static Tensor build(Ints dims, const Fill& fill) {
    const auto count = static_cast<std::size_t>(element_count(dims));
    return build(dtype_of<T>, std::move(dims),
                 [&](std::byte* data) { fill(std::span(reinterpret_cast<T*>(data), count)); });
  }
  /// Shares `bytes`, which `owner` keeps alive.
  static Tensor view(DType dtype, Ints dims, std::span<const std::byte> bytes, std::shared_ptr<const void> owner);
  static Tensor filled(DType dtype, Ints dims, double value);
  static Tensor of(DType dtype, Ints dims, const std::vector<double>& values);
  static Tensor scalar(double value, DType dtype = DType::f32) { return filled(dtype, {}, value); }
  /// A vector of int32, the type of shapes, axes and permutations.
  static Tensor indices(const Ints& values, DType dtype = DType::i32);

  explicit operator bool() const { return storage_ != nullptr; }
  DType dtype() const { return dtype_; }
  const Ints& dims() const { return dims_; }
  Int rank() const { return std::ssize(dims_); }
  Type type() const { return {.dtype = dtype_, .shape = dims_}; }
  Int size() const { return size_; }

  std::span<const std::byte> bytes() const { return {data_, static_cast<std::size_t>(size_) * size_of(dtype_)}; }
  template <class T>
  std::span<const T> values() const {
    require(dtype_ == dtype_of<T>, "it needs {} elements, not {}", dtype_of<T>, dtype_);
    return {reinterpret_cast<const T*>(data_), static_cast<std::size_t>(size_)};
  }
  double at(Int index) const;
  Ints ints() const;
  /// Whether there are elements and all of them equal `value`, once that is rounded to the element type.
  bool is_all(double value) const;

  Tensor reshaped(Ints dims) const;

  /// Covers the type and the elements, which are read only once.
  Hash hash() const;
  /// Bit for bit.
  bool operator==(const Tensor& other) const;

 private:
  struct Storage;

  DType dtype_ = DType::unknown;
  Ints dims_;
  Int size_ = 0;
  const std::byte* data_ = nullptr;
  std::shared_ptr<Storage> storage_;
};

/// The element at a row-major position, with all its digits.
std::string element_text(const Tensor& tensor, Int index);
/// The position on each axis of the element at a row-major position.
Ints unravel(Int index, const Ints& dims);
/// The first few elements, as `[1, 2, …]`.
std::string to_string(const Tensor& tensor, Int most = 8);

}  // namespace passlens
