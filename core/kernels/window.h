#pragma once

#include <array>

#include "core/ir/term.h"

namespace passlens::kernels {

/// Height, then width.
using Pair = std::array<Int, 2>;
/// Batch, height, width and channels.
using Image = std::array<Int, 4>;

inline Image as_image(const Ints& dims) { return {dims[0], dims[1], dims[2], dims[3]}; }

/// How a filter or a pool slides over the height and width of an NHWC image.
struct Window {
  /// As wide as the other members, because a window is hashed as bytes and so may have no gaps.
  enum class Padding : Int { given, same };  // NOLINT(performance-enum-size)

  Pair size{1, 1};
  Pair strides{1, 1};
  Pair dilations{1, 1};
  Pair before{};  ///< Padding at the top and on the left.
  Pair after{};
  Padding padding = Padding::given;

  /// How far the window reaches along a spatial axis, with the gaps of its dilation.
  Int reach(std::size_t axis) const { return ((size[axis] - 1) * dilations[axis]) + 1; }
  /// From which tap and up to which a window that starts at the pixel `start` lies on an axis of `length` pixels.
  Pair taps_inside(std::size_t axis, Int start, Int length) const {
    const auto taps_before = [&](Int pixel) { return (pixel - start + dilations[axis] - 1) / dilations[axis]; };
    return {start < 0 ? taps_before(0) : 0, start + reach(axis) > length ? taps_before(length) : size[axis]};
  }
  bool is_padded() const { return padding == Padding::same || before != Pair{} || after != Pair{}; }
  /// Whether some pixels lie between one window and the next.
  bool skips_pixels() const { return strides[0] > reach(0) || strides[1] > reach(1); }

  /// Whether the padding is too thin for a window to lie wholly inside it.
  bool always_meets_image() const {
    return std::max(before[0], after[0]) < reach(0) && std::max(before[1], after[1]) < reach(1);
  }
  /// The same window with SAME padding spelled out, if what is known of the image's size settles it.
  Window spelled_out(const Pair& image) const;
  /// Whether its padding is just what SAME would add.
  bool is_same_on(const Pair& image) const;
  Pair output_size(const Pair& image) const;

  bool operator==(const Window&) const = default;
};

/// The rows of an image that some rows of windows read, and the window that gives just those from them.
struct Band {
  /// `whole` has its padding spelled out, and always meets the image.
  Band(const Window& whole, Int image_height, Int first_window, Int last_window);

  Window window;
  Int top = 0;
  Int height = 0;
};

/// The dimensions of an NHWC image, all unknown if its rank is.
Ints image_dims(const Type& image);
inline Pair image_size(const Type& image) {
  const Ints dims = image_dims(image);
  return {dims[1], dims[2]};
}

/// A part of a batch of images, and of the windows on it. Each starts at a pixel of the whole.
struct Strip {
  Window window;
  Image image{};
  Image windows{};
  Int first_pixel = 0;
  Int first_window = 0;
};

/// Shares out a layer as whole images, or as bands of one. `elements` says how much work it is in all.
void in_strips(const Window& window, const Image& image, const Image& windows, Int elements,
               const std::function<void(const Strip&)>& work);

/// Calls `visit(pixel, window_pixel, ky, kx)` for each place where a tap of a window meets the image, window by
/// window. Pixels are counted through the whole batch: `pixel` in `image`, and `window_pixel` in `windows`.
template <class Visit>
void for_each_tap(const Window& window, const Image& image, const Image& windows, const Visit& visit) {
  for (Int index = 0; index < windows[0] * windows[1] * windows[2]; ++index) {
    const Int batch = index / windows[2] / windows[1];
    const Int top = (index / windows[2] % windows[1] * window.strides[0]) - window.before[0];
    const Int left = (index % windows[2] * window.strides[1]) - window.before[1];
    const auto [first_ky, end_ky] = window.taps_inside(0, top, image[1]);
    const auto [first_kx, end_kx] = window.taps_inside(1, left, image[2]);
    for (Int ky = first_ky; ky < end_ky; ++ky) {
      const Int row_start = (((batch * image[1]) + top + (ky * window.dilations[0])) * image[2]) + left;
      for (Int kx = first_kx; kx < end_kx; ++kx) visit(row_start + (kx * window.dilations[1]), index, ky, kx);
    }
  }
}

}  // namespace passlens::kernels
