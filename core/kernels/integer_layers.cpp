#include "core/kernels/integer_layers.h"

#include "core/kernels/arithmetic.h"
#include "core/kernels/convolution.h"
#include "core/kernels/joining.h"
#include "core/kernels/matmul.h"
#include "core/kernels/onednn.h"
#include "core/kernels/quantization.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"
#include "core/kernels/strides.h"

namespace passlens::kernels {
namespace {

using std::int16_t;
using std::int32_t;
using std::int8_t;
using std::uint8_t;

/// Below this many multiplications, a plain loop is done before oneDNN has generated its code.
constexpr Int large_product = Int{1} << 15U;
/// The most products of two bytes whose sum is sure to fit in an int32.
constexpr Int longest_exact_sum = Int{1} << 15U;

DType sum_dtype(const Term& x, const Term& weights, ZeroPoints zeros) {
  for (const auto& [term, zero] : {std::pair(&x, zeros.input), std::pair(&weights, zeros.weights)}) {
    require(size_of(term->dtype()) <= 2, "it does not take {}", term->dtype());
    verify_quantization(term->type(), {{1}, {zero}});
  }
  return x.dtype() == DType::i16 || weights.dtype() == DType::i16 ? DType::i64 : DType::i32;
}

/// Stands in for `x` where only a float kernel's shape rule is wanted.
Term shape_only(const Term& x, DType dtype) { return Term(Type{dtype, x.type().shape}); }

Term centred(const Term& x, Int zero, DType dtype) {
  return zero == 0 ? cast(x, dtype) : cast(x, dtype) - Tensor::scalar(static_cast<double>(zero), dtype);
}

/// int8 plus 128 as uint8, or uint8 less 128 as int8.
Term with_other_sign(const Term& x) {
  return derive({x.dtype() == DType::i8 ? DType::u8 : DType::i8, x.type().shape}, {x}, [](const Job& job) {
    return Tensor::build(job.result.dtype, job.result.dims(), [&](std::byte* out) {
      std::ranges::transform(job[0].bytes(), out, [](std::byte byte) { return byte ^ std::byte{0x80}; });
    });
  });
}

/// The low or the high byte of int16 plus 32768.
Term byte_of(const Term& x, int shift) {
  const auto arithmetic = [](const Job& job, const int& bits) {
    return map<int16_t>(job[0], [bits](int16_t value) { return static_cast<uint8_t>((value + 32768) >> bits); });
  };
  return derive({DType::u8, x.type().shape}, {x}, arithmetic, shift);
}

Tensor compute_byte_matmul(const Job& job, const bool& transpose_a, const bool& transpose_b, const ZeroPoints& zeros) {
  return Tensor::build<int32_t>(job.result.dims(), [&](std::span<int32_t> out) {
    for_each_product(job, transpose_a, transpose_b, [&](const Product& product, Int a, Int b, Int result) {
      onednn::multiply(product, job[0].values<uint8_t>().data() + a, static_cast<uint8_t>(zeros.input),
                       job[1].values<int8_t>().data() + b, static_cast<int8_t>(zeros.weights), out.data() + result);
    });
  });
}

/// One row for each window, with its taps in the order of an OHWI filter. The image is padded already.
Tensor compute_patches(const Job& job, const Window& window) {
  const Image image = as_image(job[0].dims());
  const Image windows = as_image(job.result.dims());
  const Int pixel = image[3];
  const Int row = image[2] * pixel;
  const Ints box{windows[0], windows[1], windows[2], window.size[0], window.size[1], pixel};
  const Placement taps{.strides = {image[1] * row, window.strides[0] * row, window.strides[1] * pixel,
                                   window.dilations[0] * row, window.dilations[1] * pixel, 1}};
  return Tensor::build(job.result.dtype, job.result.dims(),
                       [&](std::byte* out) { copy_box(box, job[0], taps, out, {.strides = strides_of(box)}); });
}

Term padded(const Term& x, const Window& window, Int zero) {
  if (!window.is_padded()) return x;
  return pad(x, {0, 0, window.before[0], window.after[0], window.before[1], window.after[1], 0, 0},
             scalar(static_cast<double>(zero), x));
}

/// `Factor` holds any element less its zero point.
template <class T, class Factor, class Sum>
void convolve_channels(const Window& window, const Image& image, const Image& windows, const T* in, Factor zero,
                       const Factor* filter, Sum* out) {
  const Int depth = image[3];
  std::fill_n(out, windows[0] * windows[1] * windows[2] * depth, 0);
  for_each_tap(window, image, windows, [=](Int pixel, Int window_pixel, Int ky, Int kx) {
    const T* __restrict const x = in + (pixel * depth);
    const Factor* __restrict const weights = filter + (((ky * window.size[1]) + kx) * depth);
    Sum* __restrict const sums = out + (window_pixel * depth);
    for (Int c = 0; c < depth; ++c) sums[c] = add<Sum>(sums[c], Sum{static_cast<Factor>(x[c] - zero)} * weights[c]);
  });
}

Tensor compute_depthwise(const Job& job, const Window& window, const Int& zero) {
  return dispatch<int8_t, uint8_t, int16_t>(job[0].dtype(), [&]<class T>(T) {
    using Factor = std::conditional_t<sizeof(T) == 1, int16_t, int32_t>;
    using Sum = std::conditional_t<sizeof(T) == 1, int32_t, Int>;
    return Tensor::build<Sum>(job.result.dims(), [&](std::span<Sum> out) {
      const Image image = as_image(job[0].dims());
      in_strips(window, image, as_image(job.result.dims()), job[0].size() + std::ssize(out), [&](const Strip& strip) {
        const T* const in = job[0].values<T>().data() + (strip.first_pixel * image[3]);
        const Factor* const filter = job[1].values<Factor>().data();
        vectorised([&] {
          convolve_channels(strip.window, strip.image, strip.windows, in, static_cast<Factor>(zero), filter,
                            out.data() + (strip.first_window * image[3]));
        });
      });
    });
  });
}

}  // namespace

Term integer_matmul(const Term& a, const Term& b, bool transpose_a, bool transpose_b, ZeroPoints zeros) {
  const DType dtype = sum_dtype(a, b, zeros);
  const Type type = matmul(shape_only(a, dtype), shape_only(b, dtype), transpose_a, transpose_b).type();
  if (!a.is_known() || !b.is_known()) return Term(type);
  const Int depth = b.dim(transpose_b ? -1 : -2);
  const bool is_large = times(times(type.dim(-2), type.dim(-1)), depth) >= large_product ||
                        (b.rank() == 2 && times(element_count(type.dims()), depth) >= large_product);
  if (!is_large || b.dtype() == DType::i16 || depth > longest_exact_sum)
    return matmul(centred(a, zeros.input, dtype), centred(b, zeros.weights, dtype), transpose_a, transpose_b);

  // oneDNN multiplies uint8 by int8.
  const bool is_signed = b.dtype() == DType::i8;
  const Term weights = is_signed ? b : with_other_sign(b);
  const auto product = [&](const Term& bytes, Int zero) {
    return cast(derive({DType::i32, type.shape}, {bytes, weights}, compute_byte_matmul, transpose_a, transpose_b,
                       ZeroPoints{zero, zeros.weights - (is_signed ? 0 : 128)}),
                dtype);
  };
  if (a.dtype() == DType::u8) return product(a, zeros.input);
  if (a.dtype() == DType::i8) return product(with_other_sign(a), zeros.input + 128);
  const Int zero = zeros.input + 32768;
  return (product(byte_of(a, 8), zero / 256) * Tensor::scalar(256, dtype)) + product(byte_of(a, 0), zero % 256);
}

Term integer_conv2d(const Term& x, const Term& filter, Window window, ZeroPoints zeros) {
  const DType dtype = sum_dtype(x, filter, zeros);
  const Type type = conv2d(shape_only(x, dtype), shape_only(filter, dtype), FilterLayout::ohwi, window).type();
  if (!x.is_known() || !filter.is_known()) return Term(type);
  if (const Int groups = x.dim(3) / filter.dim(3); groups > 1) {
    const Terms filters = split_evenly(filter, 0, groups);
    Terms parts = split_evenly(x, 3, groups);
    for (Int group = 0; group < groups; ++group)
      parts[group] = integer_conv2d(parts[group], filters[group], window, zeros);
    return concat(parts, 3);
  }
  if (x.dtype() == DType::i8)  // Before the patches multiply the work.
    return integer_conv2d(with_other_sign(x), filter, window, {zeros.input + 128, zeros.weights});
  window.size = {filter.dim(1), filter.dim(2)};
  window = window.spelled_out(image_size(x.type()));
  Ints dims = type.dims();
  dims[3] = extent(filter.dims(), 1, 4);
  const bool is_pointwise = window.size == Pair{1, 1} && window.strides == Pair{1, 1} && !window.is_padded();
  const Term patches =
      is_pointwise ? x : derive({x.dtype(), dims}, {padded(x, window, zeros.input)}, compute_patches, window);
  return integer_matmul(patches, with_dims(filter, {filter.dim(0), dims[3]}), false, true, zeros);
}

Term integer_depthwise_conv2d(const Term& x, const Term& filter, Window window, ZeroPoints zeros) {
  const DType dtype = sum_dtype(x, filter, zeros);
  const Type type = depthwise_conv2d(shape_only(x, dtype), shape_only(filter, dtype), window).type();
  if (!x.is_known() || !filter.is_known()) return Term(type);
  window.size = {filter.dim(1), filter.dim(2)};
  Ints dims = x.dims();
  dims[3] = filter.dim(3);
  const Int copies = filter.dim(3) / x.dim(3);
  const Term spread = copies == 1 ? x : with_dims(tile(expand_dims(x, 4), {1, 1, 1, 1, copies}), dims);
  const bool is_wide = dtype == DType::i64;
  const Term weights = cast(centred(filter, zeros.weights, DType::i32), is_wide ? DType::i32 : DType::i16);
  return derive(type, {is_wide ? cast(spread, DType::i16) : spread, weights}, compute_depthwise,
                window.spelled_out(image_size(x.type())), zeros.input);
}

Term integer_transpose_conv2d(const Term& shape, const Term& filter, const Term& x, const Window& window,
                              ZeroPoints zeros) {
  return transpose_conv2d(shape, filter, x, window, [&](const Term& pixels, const Term& taps) {
    return integer_matmul(pixels, taps, false, true, zeros);
  });
}

Term in_bands(const Term& x, const Window& window, const std::function<Term(const Term&, const Window&)>& layer) {
  constexpr Int sums_in_a_band = Int{1} << 17U;
  Term whole = layer(x, window);
  if (!whole.is_known() || !x.has_contents() || element_count(whole.dims()) <= sums_in_a_band ||
      !window.always_meets_image())
    return whole;
  const Int height = whole.dim(1);
  const Int rows = std::max<Int>(sums_in_a_band / (element_count(whole.dims()) / height), 1);
  const Window spelled = window.spelled_out(image_size(x.type()));
  Terms bands((height + rows - 1) / rows);
  share(std::ssize(bands), [&](Int i) {
    const Band band(spelled, x.dim(1), i * rows, std::min((i + 1) * rows, height));
    bands[i] = layer(slice(x, {0, band.top, 0, 0}, {-1, band.height, -1, -1}), band.window).value();
  });
  return concat(bands, 1);
}

}  // namespace passlens::kernels
