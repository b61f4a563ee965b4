#include "core/kernels/sampling.h"

#include "core/kernels/arithmetic.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::kernels {
namespace {

template <class T, class Combine>
void fold_windows(const Job& job, const Window& window, std::span<T> out, T start, const Combine& combine) {
  const Int depth = job.result.dims()[3];
  const T* const in = job[0].values<T>().data();
  std::ranges::fill(out, start);
  for_each_tap(window, as_image(job[0].dims()), as_image(job.result.dims()),
               [&](Int pixel, Int window_pixel, Int, Int) {
                 T* const totals = out.data() + (window_pixel * depth);
                 std::transform(totals, totals + depth, in + (pixel * depth), totals, combine);
               });
}

Tensor compute_max_pool(const Job& job, const Window& window) {
  return dispatch_arithmetic(job.result.dtype, [&]<class T>(T) {
    return Tensor::build<T>(job.result.dims(), [&](std::span<T> out) {
      fold_windows(job, window, out, convert<T>(-HUGE_VAL), [](T a, T b) { return larger(a, b); });
    });
  });
}

Tensor compute_average_pool(const Job& job, const Window& window) {
  const Image windows = as_image(job.result.dims());
  std::vector<Int> taps(windows[0] * windows[1] * windows[2]);
  for_each_tap(window, as_image(job[0].dims()), windows,
               [&](Int, Int window_pixel, Int, Int) { ++taps[window_pixel]; });
  return dispatch<float, double>(job.result.dtype, [&]<class T>(T) {
    return Tensor::build<T>(job.result.dims(), [&](std::span<T> out) {
      fold_windows(job, window, out, T{}, std::plus<T>());
      for (Int pixel = 0; pixel < std::ssize(taps); ++pixel) {
        for (T& sum : out.subspan(pixel * windows[3], windows[3])) sum /= static_cast<T>(taps[pixel]);
      }
    });
  });
}

Term pool(const Term& x, const Window& window, Tensor (*arithmetic)(const Job&, const Window&)) {
  const Ints image = image_dims(x.type());
  const Pair size = image_size(x.type());
  const Pair output = window.output_size(size);
  require(window.always_meets_image(), "its padding is as wide as its window");
  const Type type{working_dtype(x.dtype()), Ints{image[0], output[0], output[1], image[3]}};
  return cast(derive(type, {widen(x)}, arithmetic, window.spelled_out(size)), x.dtype());
}

Ints resized_dims(const Term& x, const Term& size, ResizeGrid grid) {
  require(!grid.align_corners || !grid.half_pixel_centers, "it cannot both align corners and centre pixels");
  const Ints wanted = dims_from(size);
  const Ints image = image_dims(x.type());
  require(wanted.size() == 2 && wanted[0] != 0 && wanted[1] != 0, "its size must be a positive height and width");
  require(image[1] != 0 && image[2] != 0, "the image {} is empty", x.type());
  return {image[0], wanted[0], wanted[1], image[3]};
}

/// Where the centre or the corner of pixel `index` falls. In float32, like TensorFlow: rounding picks the pixel.
float source_position(Int index, Int from, Int to, ResizeGrid grid) {
  const Int fence = grid.align_corners && to > 1 ? 1 : 0;
  const float scale = static_cast<float>(from - fence) / static_cast<float>(to - fence);
  return (static_cast<float>(index) + (grid.half_pixel_centers ? 0.5F : 0.0F)) * scale;
}

Term interpolate(const Term& x, Int axis, Int size, ResizeGrid grid) {
  Ints lower;
  Ints upper;
  std::vector<double> fractions;
  for (Int i = 0; i < size; ++i) {
    const float at = source_position(i, x.dim(axis), size, grid) - (grid.half_pixel_centers ? 0.5F : 0.0F);
    lower.push_back(std::clamp<Int>(static_cast<Int>(std::floor(at)), 0, x.dim(axis) - 1));
    upper.push_back(std::clamp<Int>(static_cast<Int>(std::ceil(at)), 0, x.dim(axis) - 1));
    fractions.push_back(at - std::floor(at));
  }
  Ints along(4, 1);
  along[axis] = size;
  const Term low = gather(x, Tensor::indices(lower), axis, 0);
  return low + (gather(x, Tensor::indices(upper), axis, 0) - low) * Tensor::of(DType::f32, along, fractions);
}

Term take_nearest(const Term& x, Int axis, Int size, ResizeGrid grid) {
  Ints nearest;
  for (Int i = 0; i < size; ++i) {
    const float at = source_position(i, x.dim(axis), size, grid);
    nearest.push_back(
        std::min(static_cast<Int>(grid.align_corners ? std::round(at) : std::floor(at)), x.dim(axis) - 1));
  }
  return gather(x, Tensor::indices(nearest), axis, 0);
}

}  // namespace

Term max_pool(const Term& x, const Window& window) { return pool(x, window, compute_max_pool); }

Term average_pool(const Term& x, const Window& window) {
  require(is_float(x.dtype()), "it does not take {}", x.dtype());
  return pool(x, window, compute_average_pool);
}

Term resize_bilinear(const Term& x, const Term& size, ResizeGrid grid) {
  const Ints dims = resized_dims(x, size, grid);
  if (!x.is_known() || !size.is_known()) return Term(Type{DType::f32, dims});
  return interpolate(interpolate(cast(x, DType::f32), 2, dims[2], grid), 1, dims[1], grid);
}

Term resize_nearest(const Term& x, const Term& size, ResizeGrid grid) {
  const Ints dims = resized_dims(x, size, grid);
  if (!x.is_known() || !size.is_known()) return Term(x.type().with_shape(dims));
  return take_nearest(take_nearest(x, 2, dims[2], grid), 1, dims[1], grid);
}

}  // namespace passlens::kernels
