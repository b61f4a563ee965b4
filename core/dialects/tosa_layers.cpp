// TOSA's convolutions, products and Fourier transforms.

#include <cmath>

#include "core/dialects/common_rows.h"
#include "core/dialects/tosa_rows.h"
#include "core/kernels/convolution.h"
#include "core/kernels/fourier.h"
#include "core/kernels/integer_layers.h"
#include "core/kernels/joining.h"
#include "core/kernels/matmul.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"
#include "core/kernels/strides.h"

namespace passlens::tosa {
namespace {

namespace k = kernels;
using enum DType;
using Specs = std::vector<AttributeSpec>;

void require_rank(const Term& x, Int rank) { require(x.rank() == rank, "it needs rank {}, not {}", rank, x.type()); }

k::Window window_for(const Call& c, Int height, Int width) {
  k::Window window = window_of(c.attributes);
  window.size = {height, width};
  if (height == unknown_dim || width == unknown_dim) throw NotYetKnown();
  return exact_window(window, k::image_size(c[0].type()));
}

/// The two sides of a sum of products. Floats are held as float32, and integers as they are.
struct Factors {
  /// The zero points are the node's last two operands. There are at most `count` products in a sum.
  Factors(const Call& c, Term left, Term right, Int count) : x(std::move(left)), weight(std::move(right)) {
    const Term x_zero = zero_point(c, c.operands.size() - 2, x.dtype());
    const Term weight_zero = zero_point(c, c.operands.size() - 1, weight.dtype());
    if (!x_zero.is_known() || !weight_zero.is_known()) {
      x = Term(x.type());
    } else if (!is_real()) {
      zeros = {x_zero.integer(), weight_zero.integer()};
    }
    largest_sum = x.dtype() == i8 ? 255.0 * 255 * static_cast<double>(count) : HUGE_VAL;
    if (is_real()) {
      x = k::cast(x, f32);
      weight = k::cast(weight, f32);
    } else if (largest_sum > std::numeric_limits<std::int32_t>::max()) {
      x = k::cast(x, i16);  // Its sums have 64 bits, so an overflow shows.
    }
  }

  bool is_real() const { return is_float(x.dtype()); }
  /// The type of sums of these dimensions, for when they cannot be computed.
  Term unknown_sums(Ints dims) const { return Term(Type{accumulator_of(x.dtype()), std::move(dims)}); }

  Term conv2d(const Term& image, const Term& filter, const k::Window& window) const {
    return is_real() ? k::conv2d(image, filter, k::FilterLayout::ohwi, window)
                     : k::integer_conv2d(image, filter, window, zeros);
  }

  Term x;
  Term weight;
  k::ZeroPoints zeros;
  double largest_sum;
};

Term convolve(const Call& c, const Factors& f) {
  return f.conv2d(f.x, f.weight, window_for(c, f.weight.dim(1), f.weight.dim(2)));
}

Term convolve_depthwise(const Call& c, const Factors& f) {
  const Ints& hwcm = f.weight.dims();
  const Term filter = k::with_dims(f.weight, {1, hwcm[0], hwcm[1], k::times(hwcm[2], hwcm[3])});
  const k::Window window = window_for(c, hwcm[0], hwcm[1]);
  return f.is_real() ? k::depthwise_conv2d(f.x, filter, window)
                     : k::integer_depthwise_conv2d(f.x, filter, window, f.zeros);
}

Term convolve_volumes(const Call& c, const Factors& f) {
  const Term& x = f.x;
  const Term& weight = f.weight;
  const Ints& pads = list(c.attributes, "pad", 6);
  const Ints& strides = list(c.attributes, "stride", 3);
  const Ints& dilations = list(c.attributes, "dilation", 3);
  const auto window_along = [&](std::size_t a, std::size_t b) {
    return exact_window({{weight.dims()[a + 1], weight.dims()[b + 1]},
                         {strides[a], strides[b]},
                         {dilations[a], dilations[b]},
                         {pads[2 * a], pads[2 * b]},
                         {pads[(2 * a) + 1], pads[(2 * b) + 1]}},
                        {x.dims()[a + 1], x.dims()[b + 1]});
  };
  return k::conv3d(
      x, weight, window_along(0, 0), window_along(1, 2),
      [&](const Term& images, const Term& taps, const k::Window& window) { return f.conv2d(images, taps, window); });
}

/// All that the filter reaches, with a border that `out_pad` adds or, where it is negative, takes away.
Term convolve_backwards(const Call& c, const Factors& f) {
  const Term& x = f.x;
  const Term& weight = f.weight;
  const Ints& pads = list(c.attributes, "out_pad", 4);
  const Ints& strides = list(c.attributes, "stride", 2);
  Ints full{x.dim(0), 0, 0, weight.dim(0)};
  Ints dims = full;
  Ints added(8, 0);
  Ints first(4, 0);
  for (const Int axis : {1, 2}) {
    const Int before = pads[(2 * axis) - 2];
    const Int after = pads[(2 * axis) - 1];
    require(strides[axis - 1] >= 1, "a stride is not positive");
    require(std::min(before, after) > -weight.dim(axis), "out_pad takes away a whole filter");
    full[axis] = k::plus(k::times(k::plus(x.dim(axis), -1), strides[axis - 1]), weight.dim(axis));
    dims[axis] = k::plus(full[axis], before + after);
    require(dims[axis] > 0 || full[axis] == unknown_dim, "out_pad leaves nothing");
    added[2 * axis] = std::max<Int>(before, 0);
    added[(2 * axis) + 1] = std::max<Int>(after, 0);
    first[axis] = std::max<Int>(-before, 0);
  }
  if (!x.is_known() || !weight.is_known()) return f.unknown_sums(dims);
  const k::Window window{.strides = {strides[0], strides[1]}};
  const Tensor shape = Tensor::indices(full);
  const Term reached = f.is_real() ? k::transpose_conv2d(shape, weight, x, window)
                                   : k::integer_transpose_conv2d(shape, weight, x, window, f.zeros);
  return k::slice(k::pad(reached, added), first, dims);
}

using Convolve = Term (*)(const Call&, const Factors&);

Op convolution(std::string_view name, Int rank, Specs specs, std::string_view summary, Convolve kernel) {
  specs.insert(specs.end(), {{"acc_type", f32}, {"local_bound", false}, {int4, false}});
  const auto meaning = [rank, kernel](const Call& c) {
    const DType data = c[0].dtype();
    const DType result = is_float(data) ? data : accumulator_of(data);
    require(c[1].dtype() == (is_float(data) ? data : i8), "{} cannot have weights of {}", data, c[1].dtype());
    require_accumulator(c, accumulator_of(data));
    require_rank(c[0], rank);
    require_rank(c[1], rank);
    if (!c[1].type().is_static()) throw NotYetKnown();
    const bool is_int4 = c(int4).flag();
    require(!is_int4 || (data == i8 && (!c[4].is_known() || c[4].real() == 0)),
            "weights of int4 need an input of int8, and the zero point 0");
    const Int channels = c[1].dim(kernel == convolve_depthwise ? 2 : -1);
    require(merge(c[0].dim(-1), channels).has_value(), "{} does not fit the channels of {}", c[1].type(), c[0].type());
    const Int count = element_count(c[1].dims()) / c[1].dim(kernel == convolve_depthwise ? 2 : 0);
    const Factors factors(c, c[0], is_int4 ? as_int4(c, c[1]) : c[1], count);
    const Term sum = kernel(c, factors);
    require_vector(c, 2, result, element_count(c[2].dims()) == 1 ? 1 : sum.dim(-1));
    if (is_float(data) || !sum.is_known() || !c[2].is_known()) return k::cast(sum, result) + c[2];
    const Term bias = k::cast(c[2], i64);
    const double room = std::numeric_limits<std::int32_t>::max() - factors.largest_sum;
    const bool cannot_overflow =
        std::ranges::all_of(bias.ints(), [&](Int n) { return std::abs(static_cast<double>(n)) <= room; });
    return cannot_overflow ? sum + c[2] : narrowed(c, k::cast(sum, i64) + bias, result);
  };
  return {name, Category::layer, "input weight bias input_zp weight_zp", std::move(specs), summary, meaning};
}

Term multiply_matrices(const Call& c) {
  const DType data = c[0].dtype();
  const DType result = c(out_type).dtype();
  k::require_same_dtype(c[0], c[1]);
  require(result == accumulator_of(data) || (result == f16 && data == f16), "{} cannot be summed in {}", data, result);
  require_rank(c[0], 3);
  require_rank(c[1], 3);
  require(merge(c[0].dim(0), c[1].dim(0)).has_value(), "the batches of {} and {} differ", c[0].type(), c[1].type());
  const Factors f(c, c[0], c[1], c[0].dim(2));
  const Term sum =
      f.is_real() ? k::matmul(f.x, f.weight, false, false) : k::integer_matmul(f.x, f.weight, false, false, f.zeros);
  return sum.dtype() == i64 ? narrowed(c, sum, result) : k::cast(sum, result);
}

/// The other half of each row mirrors this one.
Terms transform_real(const Call& c) {
  Terms parts = k::fourier2d(c[0], k::broadcast_to(k::scalar(0, c[0]), c[0].dims()), false);
  const Int width = c[0].dim(2);
  for (Term& part : parts) part = k::slice(part, {0, 0, 0}, {-1, -1, width == unknown_dim ? -1 : (width / 2) + 1});
  return parts;
}

}  // namespace

std::vector<Op> layer_rows() {
  const AttributeSpec no_padding{"pad", Ints{0, 0, 0, 0}};
  const AttributeSpec stride{"stride", Ints{1, 1}};
  const Specs sliding{no_padding, stride, {"dilation", Ints{1, 1}}};
  return {
      convolution(conv2d.name, 4, sliding, "A convolution with an OHWI filter.", convolve),
      convolution(conv3d.name, 5, {{"pad", Ints(6, 0)}, {"stride", Ints(3, 1)}, {"dilation", Ints(3, 1)}},
                  "A convolution of volumes with an ODHWI filter.", convolve_volumes),
      convolution(depthwise_conv2d.name, 4, sliding, "Convolves each channel on its own, with an HWCM filter.",
                  convolve_depthwise),
      convolution(transpose_conv2d.name, 4, {{"out_pad", Ints{0, 0, 0, 0}}, stride},
                  "A transposed convolution with an OHWI filter.", convolve_backwards),
      {matmul.name,
       Category::layer,
       "a b a_zp b_zp",
       {{out_type, f32}},
       "Multiplies two batches of matrices.",
       multiply_matrices},
      {"tosa.FFT2D",
       Category::layer,
       "real imaginary",
       {{"inverse", false}, {"local_bound", false}},
       "The Fourier transform of each complex matrix.",
       [](const Call& c) { return k::fourier2d(c[0], c[1], c("inverse").flag()); },
       rows::results(2)},
      {"tosa.RFFT2D",
       Category::layer,
       "real",
       {{"local_bound", false}},
       "The Fourier transform of each real matrix.",
       transform_real,
       rows::results(2)},
  };
}

}  // namespace passlens::tosa
