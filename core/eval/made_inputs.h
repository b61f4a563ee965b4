#pragma once

#include <array>
#include <filesystem>

#include "core/eval/inputs.h"

namespace passlens {

/// A tensor that was made for an input, and a phrase that says how.
struct MadeInput {
  Tensor tensor;
  std::string origin;
  std::filesystem::path picture = {};  ///< The file, if it was made from one.
};

/// A recipe for real numbers. A quantised input gets the stored values that are nearest to them.
struct Generator {
  enum class Kind : std::uint8_t {
    bell,      ///< With mean `a` and deviation `b`.
    uniform,   ///< From `a` to `b`.
    constant,  ///< `a` everywhere.
    ramp,      ///< From `a` to `b`, in row-major order.
  };

  Kind kind = Kind::bell;
  double a = 0;
  double b = 1;
  std::uint64_t seed = 0;
};

/// `type` must be static.
MadeInput make_input(const Type& type, const Generator& generator);

/// How an input holds a picture: channels last or first, after any batch.
struct PictureLayout {
  /// An error if the shape is not that of a picture.
  explicit PictureLayout(const Type& type);

  Int height_axis = 0;  ///< The width follows it.
  std::optional<Int> channel_axis;
};

/// What a network expects of a pixel.
struct PixelScale {
  std::string_view name;
  std::array<double, 3> mean;  ///< Of red, green and blue, from 0 to 255.
  std::array<double, 3> divisor;
};

std::span<const PixelScale> pixel_scales();

/// `rgb` has three bytes for each pixel, row by row, at the height and width of `type`, which must be static. Every
/// item of a batch gets the picture.
Tensor picture_tensor(const Type& type, std::span<const std::uint8_t> rgb, const PixelScale& scale, bool is_bgr);

}  // namespace passlens
