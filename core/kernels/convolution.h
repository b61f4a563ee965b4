#pragma once

#include "core/kernels/window.h"

// Convolutions of NHWC images. Each takes the window's size from its filter.
namespace passlens::kernels {

/// The order of a filter's axes: output channel, height, width and input channel.
enum class FilterLayout : std::uint8_t { ohwi, hwio };

/// The channels form groups if the filter has fewer input channels than the image.
Term conv2d(const Term& x, const Term& filter, FilterLayout layout, Window window);

/// The filter is [1, height, width, channels × multiplier]; output `c × multiplier + m` comes from channel `c`.
Term depthwise_conv2d(const Term& x, const Term& filter, const Window& window);

/// Of NDHWC volumes, with an ODHWI filter. The height of the window `depth` speaks of the depth.
/// It is a sum of calls of `convolve`, one for each plane of the filter.
Term conv3d(const Term& x, const Term& filter, Window depth, Window plane,
            const std::function<Term(const Term&, const Term&, const Window&)>& convolve);

/// Runs backwards the convolution that `window` makes on an image of `shape`. The filter is OHWI.
Term transpose_conv2d(const Term& shape, const Term& filter, const Term& x, const Window& window);
/// The same, with `product` in the place of `fully_connected`. Its element type is that of the result.
Term transpose_conv2d(const Term& shape, const Term& filter, const Term& x, Window window,
                      const std::function<Term(const Term&, const Term&)>& product);

}  // namespace passlens::kernels
