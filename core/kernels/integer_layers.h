#pragma once

#include "core/kernels/window.h"

// Exact sums of (input − its zero point) × (weight − its zero point), apart from any rescaling. Both sides are int8,
// uint8 or int16. The sums are int64 if either side is int16, and else int32, wrapping around. Shapes are as for the
// float kernels, and padding counts as the zero point.
namespace passlens::kernels {

struct ZeroPoints {
  Int input = 0;
  Int weights = 0;
};

Term integer_matmul(const Term& a, const Term& b, bool transpose_a, bool transpose_b, ZeroPoints zeros);
/// The filter is OHWI.
Term integer_conv2d(const Term& x, const Term& filter, Window window, ZeroPoints zeros);
/// The filter is [1, height, width, channels × multiplier].
Term integer_depthwise_conv2d(const Term& x, const Term& filter, Window window, ZeroPoints zeros);
/// The filter is OHWI.
Term integer_transpose_conv2d(const Term& shape, const Term& filter, const Term& x, const Window& window,
                              ZeroPoints zeros);

/// What `layer(image, window)` gives, computed for a few rows at a time so that its sums stay in the cache. The window
/// must have its size. If `x` has its contents this happens at once, and `layer` is called on several threads.
Term in_bands(const Term& x, const Window& window, const std::function<Term(const Term&, const Window&)>& layer);

}  // namespace passlens::kernels
