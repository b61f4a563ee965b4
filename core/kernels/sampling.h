#pragma once

#include "core/kernels/window.h"

// Kernels that change the size of an NHWC image, channel by channel.
namespace passlens::kernels {

/// Padding takes no part: it neither wins a maximum nor counts in an average.
Term max_pool(const Term& x, const Window& window);
Term average_pool(const Term& x, const Window& window);
/// For integers. Halves round away from zero.
Term rounded_average_pool(const Term& x, const Window& window);

/// Where the pixels of a resized image fall on the original.
struct ResizeGrid {
  bool align_corners = false;
  bool half_pixel_centers = false;
};

/// Gives float32, whatever it is given.
Term resize_bilinear(const Term& x, const Term& size, ResizeGrid grid);
/// As TensorFlow Lite does it: uint8 through floats, and int8 and int16 with positions rounded to 1/1024 of a pixel.
Term resize_integers_bilinear(const Term& x, const Term& size, ResizeGrid grid);
Term resize_nearest(const Term& x, const Term& size, ResizeGrid grid);

}  // namespace passlens::kernels
