#include "core/kernels/convolution.h"

#include "core/kernels/arithmetic.h"
#include "core/kernels/joining.h"
#include "core/kernels/matmul.h"
#include "core/kernels/onednn.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"
#include "core/kernels/strides.h"

namespace passlens::kernels {
namespace {

/// Below this many multiplications, making a oneDNN primitive costs more than it saves.
constexpr Int large_convolution = Int{1} << 17U;

template <class T>
void convolve_plainly(const Convolution& c, const T* input, const T* filter, T* out) {
  const Int outputs = c.output[3];
  const Int group_inputs = c.input[3] / c.groups;
  const Int group_outputs = outputs / c.groups;
  std::fill_n(out, c.output[0] * c.output[1] * c.output[2] * outputs, T{});
  const bool is_depthwise = group_inputs == 1 && group_outputs == 1 && c.filter_strides[0] == 1;
  for_each_tap(c.window, c.input, c.output, [&](Int pixel, Int window_pixel, Int ky, Int kx) {
    const T* const taps = filter + (ky * c.filter_strides[1]) + (kx * c.filter_strides[2]);
    T* const totals = out + (window_pixel * outputs);
    if (is_depthwise) {
      for (Int o = 0; o < outputs; ++o) totals[o] = add(totals[o], multiply(input[(pixel * outputs) + o], taps[o]));
      return;
    }
    for (Int o = 0; o < outputs; ++o) {
      const T* in = input + (pixel * c.input[3]) + (o / group_outputs * group_inputs);
      const T* weights = taps + (o * c.filter_strides[0]);
      T sum = 0;
      for (Int i = 0; i < group_inputs; ++i) sum = add(sum, multiply(in[i], weights[i * c.filter_strides[3]]));
      totals[o] = add(totals[o], sum);
    }
  });
}

Tensor compute_conv2d(const Job& job, const FilterLayout& layout, const Window& window) {
  const Ints s = strides_of(job[1].dims());
  const bool is_ohwi = layout == FilterLayout::ohwi;
  const Convolution convolution{.input = as_image(job[0].dims()),
                                .output = as_image(job.result.dims()),
                                .filter_strides = is_ohwi ? as_image(s) : Image{s[3], s[0], s[1], s[2]},
                                .groups = job[0].dims()[3] / job[1].dims()[is_ohwi ? 3 : 2],
                                .window = window};
  const bool is_large = convolution.multiplications() >= large_convolution;
  const bool suits_onednn = is_large && !job.reproducible && window.always_meets_image();
  return dispatch_arithmetic(job.result.dtype, [&]<class T>(T) {
    auto* convolve = convolve_plainly<T>;
    if constexpr (std::is_same_v<T, float>) convolve = suits_onednn ? onednn::convolve : convolve;
    return Tensor::build<T>(job.result.dims(), [&](std::span<T> out) {
      convolve(convolution, job[0].values<T>().data(), job[1].values<T>().data(), out.data());
    });
  });
}

/// Adds up the patches, one [height, width, channels] for each window, where they overlap.
Tensor compute_overlap_add(const Job& job, const Window& window, const Image& windows) {
  const Image image = as_image(job.result.dims());
  return dispatch_arithmetic(job.result.dtype, [&]<class T>(T) {
    const T* const patches = job[0].values<T>().data();
    return Tensor::build<T>(job.result.dims(), [&](std::span<T> out) {
      std::ranges::fill(out, T{});
      for_each_tap(window, image, windows, [&](Int pixel, Int window_pixel, Int ky, Int kx) {
        T* const sums = out.data() + (pixel * image[3]);
        const Int tap = (((window_pixel * window.size[0]) + ky) * window.size[1]) + kx;
        std::transform(sums, sums + image[3], patches + (tap * image[3]), sums, [](T a, T b) { return add(a, b); });
      });
    });
  });
}

void require_filter(const Term& filter) {
  require(filter.rank() == 4, "it needs a filter of rank 4, not {}", filter.type());
  if (!filter.type().is_static()) throw NotYetKnown();
}

}  // namespace

Term conv2d(const Term& x, const Term& filter, FilterLayout layout, Window window) {
  require_same_dtype(x, filter);
  require_filter(filter);
  const Ints& f = filter.dims();
  const auto [outputs, height, width, inputs] =
      layout == FilterLayout::ohwi ? as_image(f) : Image{f[3], f[0], f[1], f[2]};
  const Ints image = image_dims(x.type());
  const Int channels = image[3];
  require(channels == unknown_dim ||
              (inputs > 0 && channels >= inputs && channels % inputs == 0 && outputs % (channels / inputs) == 0),
          "the filter {} does not fit the {} channels of {}", filter.type(), channels, x.type());
  window.size = {height, width};
  const Pair size = image_size(x.type());
  const Pair output = window.output_size(size);
  const Type type{working_dtype(x.dtype()), Ints{image[0], output[0], output[1], outputs}};
  const auto by = [&, wide = widen(x), spelled = window.spelled_out(size)](const Term& taps, FilterLayout order) {
    return derive(type, {wide, widen(taps)}, compute_conv2d, order, spelled);
  };
  Term result = by(filter, layout);
  // So a step that only transposes the filter needs no arithmetic.
  if (result.is_known() && layout == FilterLayout::hwio && inputs > 1)
    result = result.known_as(by(transpose(filter, {3, 0, 1, 2}), FilterLayout::ohwi));
  return cast(result, x.dtype());
}

Term depthwise_conv2d(const Term& x, const Term& filter, const Window& window) {
  require_same_dtype(x, filter);
  require_filter(filter);
  require(filter.dim(0) == 1, "a depthwise filter starts with an axis of size 1, unlike {}", filter.type());
  return conv2d(x, with_dims(filter, {filter.dim(1), filter.dim(2), 1, filter.dim(3)}), FilterLayout::hwio, window);
}

Term conv3d(const Term& x, const Term& filter, Window depth, Window plane,
            const std::function<Term(const Term&, const Term&, const Window&)>& convolve) {
  require(x.rank() == 5 && filter.rank() == 5 && merge(x.dim(4), filter.dim(4)), "{} does not fit the channels of {}",
          filter.type(), x.type());
  if (!filter.type().is_static()) throw NotYetKnown();
  depth.size = {filter.dim(1), 1};
  depth.before[1] = depth.after[1] = 0;
  plane.size = {filter.dim(2), filter.dim(3)};
  const Int planes = depth.output_size({x.dim(1), 1})[0];
  const Pair size = plane.output_size({x.dim(2), x.dim(3)});
  const Ints dims{x.dim(0), planes, size[0], size[1], filter.dim(0)};
  const Term one_plane(Type{filter.dtype(), Ints{filter.dim(0), filter.dim(2), filter.dim(3), filter.dim(4)}});
  const DType dtype = convolve(Term(Type{x.dtype()}), one_plane, plane).dtype();
  if (!x.is_known() || !filter.is_known()) return Term(Type{dtype, dims});

  const Int stride = depth.strides[0];
  Int offset = -depth.spelled_out({x.dim(1), 1}).before[0];
  Term sum = broadcast_to(Tensor::scalar(0, dtype), dims);
  for (const Term& taps : unpack(filter, 1, filter.dim(1))) {
    // Only the results from `first` up to `last` meet the volume with these taps. Padding takes no part.
    const auto reaching = [&](Int level) { return std::clamp<Int>((level - offset + stride - 1) / stride, 0, planes); };
    const Int first = reaching(0);
    const Int last = reaching(x.dim(1));
    if (first < last) {
      const Ints end{x.dim(0), ((last - 1) * stride) + offset + 1};
      const Term taken = strided_slice(x, {0, (first * stride) + offset}, end, {1, stride}, {});
      const Term part =
          convolve(with_dims(taken, {x.dim(0) * (last - first), x.dim(2), x.dim(3), x.dim(4)}), taps, plane);
      sum = sum + pad(with_dims(part, {dims[0], last - first, dims[2], dims[3], dims[4]}),
                      {0, 0, first, planes - last, 0, 0, 0, 0, 0, 0});
    }
    offset += depth.dilations[0];
  }
  return sum;
}

Term transpose_conv2d(const Term& shape, const Term& filter, const Term& x, const Window& window) {
  require_same_dtype(x, filter);
  return cast(transpose_conv2d(shape, widen(filter), widen(x), window, fully_connected), x.dtype());
}

Term transpose_conv2d(const Term& shape, const Term& filter, const Term& x, Window window,
                      const std::function<Term(const Term&, const Term&)>& product) {
  require_filter(filter);
  const Ints in = image_dims(x.type());
  window.size = {filter.dim(1), filter.dim(2)};
  const std::optional<Type> type =
      merge(Type{.shape = dims_from(shape)}, Type{.shape = Ints{in[0], unknown_dim, unknown_dim, filter.dim(0)}});
  if (!type) fail("the output shape does not fit {} and the filter {}", x.type(), filter.type());
  const Pair size = image_size(*type);
  const Pair windows = window.output_size(size);
  require(merge(windows[0], in[1]) && merge(windows[1], in[2]) && merge(filter.dim(3), in[3]),
          "no convolution by {} makes {} from {}", filter.type(), x.type(), x.type().with_shape(type->shape));
  const Term taps = with_dims(transpose(filter, {1, 2, 0, 3}), {extent(filter.dims(), 0, 3), filter.dim(3)});
  const Term patches = product(with_dims(x, in), taps);
  const Type result{patches.dtype(), type->shape};
  if (!result.is_static()) return Term(result);
  return derive(result, {patches}, compute_overlap_add, window.spelled_out(size), as_image(in));
}

}  // namespace passlens::kernels
