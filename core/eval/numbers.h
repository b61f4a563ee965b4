#pragma once

#include <stop_token>

#include "core/ir/tensor.h"

namespace passlens {

/// The elements of a tensor as real numbers, or the difference of two. They are worked out as they are read, so even
/// the largest takes no memory.
class Numbers {
 public:
  /// No numbers at all.
  Numbers() = default;
  /// With `quantization`, the real values that the stored ones stand for. An error if it does not fit the tensor.
  Numbers(const Tensor& tensor, const std::shared_ptr<const Quantization>& quantization = {});

  explicit operator bool() const { return read_ != nullptr; }
  const Ints& dims() const { return dims_; }
  Int size() const { return size_; }
  /// The distance between neighbouring values if that is the same everywhere, as for integers, and otherwise 0.
  double spacing() const { return spacing_; }

  double at(Int index) const;
  /// Hands over all the numbers in row-major order, a run at a time, with the position of the run's first.
  void scan(const std::function<void(Int, std::span<const double>)>& visit, const std::stop_token& stop = {}) const;
  Tensor to_tensor(DType dtype) const;

  /// `after − before`, and 0 where both are the same infinity or both NaN. The shapes must be equal.
  friend Numbers difference(const Numbers& before, const Numbers& after);
  /// The same, in units of the scale; of the coarser one where both are quantised. None if neither is.
  friend Numbers difference_in_steps(const Numbers& before, const Numbers& after);

 private:
  using Read = std::function<void(Int first, std::span<double> out)>;

  Ints dims_;
  Int size_ = 0;
  double spacing_ = 0;
  Read read_;
  Read read_scales_;
  Tensor wide_integers_;  ///< Kept, since a double cannot tell all of them apart.
};

Numbers difference(const Numbers& before, const Numbers& after);
Numbers difference_in_steps(const Numbers& before, const Numbers& after);

}  // namespace passlens
