#include "core/kernels/sampling.h"

#include "core/kernels/arithmetic.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::kernels {
namespace {

template <class T, class Combine>
void fold_windows(const Job& job, const Window& window, std::span<T> out, T start, const Combine& combine) {
  const Int depth = job.result.dims()[3];
  const Image image = as_image(job[0].dims());
  in_strips(window, image, as_image(job.result.dims()), job[0].size() + std::ssize(out), [&](const Strip& strip) {
    const T* const in = job[0].values<T>().data() + (strip.first_pixel * depth);
    T* const all_totals = out.data() + (strip.first_window * depth);
    std::fill_n(all_totals, strip.windows[0] * strip.windows[1] * strip.windows[2] * depth, start);
    loop_over<T>([&] {
      for_each_tap(strip.window, strip.image, strip.windows, [&](Int pixel, Int window_pixel, Int, Int) {
        T* const totals = all_totals + (window_pixel * depth);
        std::transform(totals, totals + depth, in + (pixel * depth), totals, combine);
      });
    });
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
  return dispatch_arithmetic(job.result.dtype, [&]<class T>(T) {
    return Tensor::build<T>(job.result.dims(), [&](std::span<T> out) {
      fold_windows(job, window, out, T{}, [](T a, T b) { return add(a, b); });
      for (Int pixel = 0; pixel < std::ssize(taps); ++pixel) {
        const auto count = static_cast<T>(taps[pixel]);
        const T half = std::is_integral_v<T> ? count / 2 : 0;
        for (T& sum : out.subspan(pixel * windows[3], windows[3]))
          sum = (sum > 0 ? add(sum, half) : subtract(sum, half)) / count;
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

/// Where pixel `index` of `to` falls among `from` pixels.
using Position = double (*)(Int index, Int from, Int to, ResizeGrid grid);

double float_position(Int index, Int from, Int to, ResizeGrid grid) {
  return source_position(index, from, to, grid) - (grid.half_pixel_centers ? 0.5F : 0.0F);
}

double fixed_point_position(Int index, Int from, Int to, ResizeGrid grid) {
  constexpr Int one = 1024;
  const Int fence = grid.align_corners && to > 1 ? 1 : 0;
  const Int stride = ((one * (from - fence)) + ((to - fence) / 2)) / (to - fence);
  const Int start = grid.half_pixel_centers ? (stride / 2) - (one / 2) : 0;
  return static_cast<double>(start + (index * stride)) / one;
}

double nearest_position(Int index, Int from, Int to, ResizeGrid grid) {
  const float at = source_position(index, from, to, grid);
  return grid.align_corners ? std::round(at) : std::floor(at);
}

Int pixel_at(double whole_position, Int from) { return std::clamp<Int>(convert<Int>(whole_position), 0, from - 1); }

Tensor compute_pixels(const Job& job, const Position& position, const Int& from, const ResizeGrid& grid,
                      const bool& rounds_up) {
  return Tensor::build<Int>(job.result.dims(), [&](std::span<Int> out) {
    for (Int i = 0; i < std::ssize(out); ++i) {
      const double at = position(i, from, std::ssize(out), grid);
      out[i] = pixel_at(rounds_up ? std::ceil(at) : std::floor(at), from);
    }
  });
}

Tensor compute_fractions(const Job& job, const Position& position, const Int& from, const ResizeGrid& grid) {
  return Tensor::build<double>(job.result.dims(), [&](std::span<double> out) {
    for (Int i = 0; i < std::ssize(out); ++i) {
      const double at = position(i, from, std::ssize(out), grid);
      out[i] = at - static_cast<double>(pixel_at(std::floor(at), from));
    }
  });
}

/// For each pixel along an axis of the result: the two that it lies between, and how far it is past the first.
struct Neighbours {
  Neighbours(const Term& x, Int resized_axis, const Ints& dims, ResizeGrid grid, Position position)
      : axis(resized_axis) {
    Ints along(4, 1);
    along[axis] = dims[axis];
    first = derive({DType::i64, Ints{dims[axis]}}, {}, compute_pixels, position, x.dim(axis), grid, false);
    second = derive(first.type(), {}, compute_pixels, position, x.dim(axis), grid, true);
    fraction = derive({DType::f64, along}, {}, compute_fractions, position, x.dim(axis), grid);
  }

  Term blend(const Term& x) const {
    const Term low = gather(x, first, axis, 0);
    return low + (gather(x, second, axis, 0) - low) * cast(fraction, x.dtype());
  }

  Int axis;
  Term first;
  Term second;
  Term fraction;
};

/// The order of the float operations decides which way a half goes.
Term blend_corners(const Term& x, const Neighbours& rows, const Neighbours& columns) {
  const Term down = cast(rows.fraction, DType::f32);
  const Term right = cast(columns.fraction, DType::f32);
  const Term up = scalar(1, x) - down;
  const Term left = scalar(1, x) - right;
  const auto at = [&](const Term& row, const Term& column) { return gather(gather(x, row, 1, 0), column, 2, 0); };
  return (at(rows.first, columns.first) * up * left) + (at(rows.second, columns.first) * down * left) +
         (at(rows.first, columns.second) * up * right) + (at(rows.second, columns.second) * down * right);
}

Term blend_axes(const Term& x, const Ints& dims, ResizeGrid grid, Position position) {
  return Neighbours(x, 1, dims, grid, position).blend(Neighbours(x, 2, dims, grid, position).blend(x));
}

}  // namespace

Term max_pool(const Term& x, const Window& window) { return pool(x, window, compute_max_pool); }

Term average_pool(const Term& x, const Window& window) {
  require(is_float(x.dtype()), "it does not take {}", x.dtype());
  return pool(x, window, compute_average_pool);
}

Term rounded_average_pool(const Term& x, const Window& window) {
  require(is_integer(x.dtype()), "it does not take {}", x.dtype());
  return pool(x, window, compute_average_pool);
}

Term resize_bilinear(const Term& x, const Term& size, ResizeGrid grid) {
  const Ints dims = resized_dims(x, size, grid);
  if (!x.is_known() || !size.is_known()) return Term(Type{DType::f32, dims});
  return blend_axes(cast(x, DType::f32), dims, grid, float_position);
}

Term resize_integers_bilinear(const Term& x, const Term& size, ResizeGrid grid) {
  const Ints dims = resized_dims(x, size, grid);
  if (!x.is_known() || !size.is_known()) return Term(x.type().with_shape(dims));
  if (x.dtype() == DType::u8) {
    const Term real =
        blend_corners(cast(x, DType::f32), {x, 1, dims, grid, float_position}, {x, 2, dims, grid, float_position});
    return cast(real + scalar(0.5, real), x.dtype());
  }
  // Doubles hold these sums of 36 bits exactly.
  const Term real = blend_axes(cast(x, DType::f64), dims, grid, fixed_point_position);
  return cast(real + (unary(Unary::sign, real) * scalar(0.5, real)), x.dtype());
}

Term resize_nearest(const Term& x, const Term& size, ResizeGrid grid) {
  const Ints dims = resized_dims(x, size, grid);
  if (!x.is_known() || !size.is_known()) return Term(x.type().with_shape(dims));
  const auto nearest = [&](Int axis) { return Neighbours(x, axis, dims, grid, nearest_position).first; };
  return gather(gather(x, nearest(2), 2, 0), nearest(1), 1, 0);
}

}  // namespace passlens::kernels
