#include "core/eval/made_inputs.h"

#include <cmath>

namespace passlens {
namespace {

/// `real_at` is asked for each row-major position in turn.
Tensor from_reals(const Type& type, const std::function<double(Int)>& real_at) {
  const Ints& dims = type.dims();
  const Quantization plain{{1}, {0}};
  const Quantization& how = type.quantization && !type.quantization->scales.empty() ? *type.quantization : plain;
  const Int channels = std::ssize(how.scales);
  const Int axis = channels > 1 ? normalize_axis(how.axis, type.rank()) : -1;
  const Int stride = element_count(Ints(dims.begin() + (axis + 1), dims.end()));
  return dispatch_any(type.dtype, [&]<class T>(T) {
    return Tensor::build<T>(dims, [&](std::span<T> out) {
      for (Int i = 0; i < std::ssize(out); ++i) {
        const Int channel = (i / stride) % channels;
        const Int zero_point = how.zero_points.empty() ? 0 : how.zero_points[channel % std::ssize(how.zero_points)];
        out[i] = convert<T>(is_float(type.dtype)
                                ? real_at(i)
                                : std::round(real_at(i) / how.scales[channel]) + static_cast<double>(zero_point));
      }
    });
  });
}

}  // namespace

MadeInput make_input(const Type& type, const Generator& generator) {
  const double a = generator.a;
  const double b = generator.b;
  Random random(generator.seed);
  switch (generator.kind) {
    case Generator::Kind::bell:
      return {from_reals(type, [&](Int) { return a + (b * random.signed_value()); }),
              fmt::format("bell curve, {} ± {}, seed {}", a, b, generator.seed)};
    case Generator::Kind::uniform:
      return {from_reals(type, [&](Int) { return std::lerp(a, b, std::ldexp(random.bits() >> 11U, -53)); }),
              fmt::format("uniform from {} to {}, seed {}", a, b, generator.seed)};
    case Generator::Kind::constant: return {from_reals(type, [&](Int) { return a; }), fmt::format("{} everywhere", a)};
    case Generator::Kind::ramp: break;
  }
  const auto last = static_cast<double>(std::max<Int>(element_count(type.dims()) - 1, 1));
  return {from_reals(type, [&](Int i) { return std::lerp(a, b, static_cast<double>(i) / last); }),
          fmt::format("ramp from {} to {}", a, b)};
}

PictureLayout::PictureLayout(const Type& type) {
  const Int rank = type.shape ? type.rank() : 0;
  const auto holds_channels = [&](Int axis) { return axis >= 0 && (type.dim(axis) == 1 || type.dim(axis) == 3); };
  if (rank >= 3 && holds_channels(rank - 1)) {
    height_axis = rank - 3;
    channel_axis = rank - 1;
  } else {
    height_axis = rank - 2;
    if (holds_channels(rank - 3)) channel_axis = rank - 3;
  }
  require(rank >= 2 && rank <= 4 && (channel_axis || rank < 4),
          "{} does not hold a picture, which needs a height, a width, and 1 or 3 channels first or last", type);
}

std::span<const PixelScale> pixel_scales() {
  static constexpr auto scales = std::to_array<PixelScale>({
      {"0 to 1", {0, 0, 0}, {255, 255, 255}},
      {"-1 to 1", {127.5, 127.5, 127.5}, {127.5, 127.5, 127.5}},
      {"0 to 255", {0, 0, 0}, {1, 1, 1}},
      {"less ImageNet's mean", {123.68, 116.779, 103.939}, {1, 1, 1}},
      {"ImageNet's mean and deviation", {123.675, 116.28, 103.53}, {58.395, 57.12, 57.375}},
  });
  return scales;
}

Tensor picture_tensor(const Type& type, std::span<const std::uint8_t> rgb, const PixelScale& scale, bool is_bgr) {
  const PictureLayout layout(type);
  const Int pixels = type.dim(layout.height_axis) * type.dim(layout.height_axis + 1);
  require(std::ssize(rgb) == 3 * pixels, "the picture does not have the size of {}", type);
  const Int channels = layout.channel_axis ? type.dim(*layout.channel_axis) : 1;
  const bool is_last = layout.channel_axis > layout.height_axis;
  return from_reals(type, [&](Int i) {
    const Int pixel = (is_last ? i / channels : i) % pixels;
    const Int channel = (is_last ? i : i / pixels) % channels;
    const auto color = [&](Int c) { return (rgb[(3 * pixel) + c] - scale.mean.at(c)) / scale.divisor.at(c); };
    if (channels == 1) return (0.299 * color(0)) + (0.587 * color(1)) + (0.114 * color(2));
    return color(is_bgr ? 2 - channel : channel);
  });
}

}  // namespace passlens
