#pragma once

#include "core/ir/tensor.h"

namespace passlens {

/// The first four cover only the finite elements.
struct Statistics {
  double min = 0;
  double max = 0;
  double mean = 0;
  double deviation = 0;
  Int zeros = 0;
  Int nans = 0;
  Int infinities = 0;
};

Statistics statistics_of(const Tensor& tensor);

/// `after − before` in float64, and 0 where both are the same infinity or both NaN. The shapes must be equal.
Tensor difference(const Tensor& before, const Tensor& after);

/// The position of the element of largest magnitude, where NaN counts as the largest.
Int largest_element(const Tensor& tensor);

}  // namespace passlens
