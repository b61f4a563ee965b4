#pragma once

#include <array>
#include <initializer_list>

#include "core/ir/tensor.h"

namespace passlens::kernels {

/// How many elements apart the neighbours along each axis of a row-major tensor are.
Ints strides_of(const Ints& dims);
/// Strides that read `dims` as if it were stretched to `rank` axes: 0 along each axis that repeats.
Ints broadcast_strides(const Ints& dims, std::size_t rank);

/// Sums and products of dimensions that may be unknown.
inline Int plus(Int dim, Int extra) { return dim == unknown_dim ? dim : dim + extra; }
inline Int times(Int a, Int b) { return element_count({a, b}); }
/// The product of the dimensions from `first` up to `last`.
Int extent(const Ints& dims, Int first, Int last);

/// Walks a box of elements row by row, following up to three tensors that each have their own strides.
/// Axes that are contiguous in all of them are joined, to make the rows as long as possible.
class Rows {
 public:
  static constexpr std::size_t most_tensors = 3;
  using PerTensor = std::array<Int, most_tensors>;
  struct Axis {
    Int size = 1;
    PerTensor strides{};
    Int index = 0;
  };

  Rows(const Ints& dims, std::initializer_list<Ints> strides);

  /// Takes out of the walk an outer axis along which `tensor` is contiguous, for the caller to loop over.
  std::optional<Axis> take_contiguous_axis(std::size_t tensor);

  /// Shares out a walk that has not begun, as calls of `walk` on parts of it.
  void in_pieces(const std::function<void(Rows&)>& walk);

  Int length() const { return row_.size; }
  /// The distance between neighbours within a row.
  Int step(std::size_t tensor) const { return row_.strides[tensor]; }
  /// Where the current row starts.
  Int offset(std::size_t tensor) const { return offsets_[tensor]; }
  /// How many elements the earlier rows held.
  Int position() const { return position_; }

  explicit operator bool() const { return !done_; }
  void operator++() {
    position_ += row_.size;
    for (Axis& axis : outer_) {
      const bool wraps = ++axis.index == axis.size;
      for (std::size_t t = 0; t < most_tensors; ++t) offsets_[t] += axis.strides[t] * (wraps ? 1 - axis.size : 1);
      if (!wraps) return;
      axis.index = 0;
    }
    done_ = true;
  }

 private:
  Axis row_;
  std::vector<Axis> outer_;  ///< Innermost first.
  PerTensor offsets_{};
  Int position_ = 0;
  bool done_ = false;
};

/// Where a box of elements lies in a tensor.
struct Placement {
  Int offset = 0;
  Ints strides;
};

/// Copies a box of `dims` elements from a place in `source` to a place in `target`.
void copy_box(const Ints& dims, const Tensor& source, const Placement& from, std::byte* target, const Placement& to);

}  // namespace passlens::kernels
