// TOSA's pools and reductions.

#include <bit>
#include <cmath>

#include "core/dialects/tosa_rows.h"
#include "core/kernels/bits.h"
#include "core/kernels/convolution.h"
#include "core/kernels/reduction.h"
#include "core/kernels/sampling.h"
#include "core/kernels/slicing.h"

namespace passlens::tosa {
namespace {

namespace k = kernels;
using k::Binary;
using k::Reduction;
using enum DType;

/// `pick` gives NaN if it meets one. If the node ignores NaN, it does so only where it meets nothing else.
template <class Pick>
Term with_nan_mode(const Call& c, double loser, const Pick& pick, const Pick& any) {
  if (!ignores_nan(c)) return pick(c[0]);
  const Term numbers = is_number(c[0]);
  return k::select(any(numbers), pick(k::select(numbers, c[0], k::scalar(loser, c[0]))), k::scalar(NAN, c[0]));
}

Term pool_largest(const Call& c) {
  const k::Window window = exact_window(window_of(c.attributes), k::image_size(c[0].type()));
  const auto largest = [&](const Term& x) { return k::max_pool(x, window); };
  return with_nan_mode(c, -HUGE_VAL, largest, largest);
}

Term pool_mean(const Call& c) {
  const DType dtype = c[0].dtype();
  const k::Window window = exact_window(window_of(c.attributes), k::image_size(c[0].type()));
  require_accumulator(c, is_float(dtype) ? f32 : i32);
  const Term before = zero_point(c, 1, dtype);
  const Term after = zero_point(c, 2, dtype);
  if (is_float(dtype)) return k::average_pool(c[0], window);
  const Type type = k::max_pool(Term(c[0].type()), window).type();
  if (!c[0].is_known()) return Term(type);

  const auto sum_windows = [&](const Term& x) {
    return k::depthwise_conv2d(x, k::broadcast_to(k::scalar(1, x), {1, window.size[0], window.size[1], x.dim(3)}),
                               window);
  };
  // It divides by multiplying with a reciprocal of 31 bits that is a little too large.
  const Tensor counts = sum_windows(Tensor::filled(i64, {1, c[0].dim(1), c[0].dim(2), 1}, 1)).value();
  Ints multipliers;
  Ints shifts;
  for (const Int count : counts.ints()) {
    const auto bits = static_cast<Int>(std::bit_width(static_cast<std::uint64_t>(count - 1)));
    multipliers.push_back((((Int{1} << 30) + 1) << bits) / count);
    shifts.push_back(30 + bits);
  }
  const Term sums = narrowed(c, sum_windows(k::cast(c[0], i64) - k::cast(before, i64)), i32);
  const Term means = k::multiply_and_shift(sums, Tensor::indices(multipliers).reshaped(counts.dims()),
                                           Tensor::indices(shifts).reshaped(counts.dims()), k::ShiftRounding::half_up);
  return saturated(means + k::cast(after, i64), dtype);
}

Term extreme_along_axis(const Call& c, Reduction kind) {
  const auto along = [axis = axis_of(c)](Reduction op) {
    return [op, axis](const Term& x) { return k::reduce(op, x, {axis}, true); };
  };
  return with_nan_mode(c, kind == Reduction::max ? -HUGE_VAL : HUGE_VAL, along(kind), along(Reduction::max));
}

Term first_largest(const Call& c) {
  const Term largest = extreme_along_axis(c, Reduction::max);
  const Term is_largest =
      k::select(is_number(largest), k::binary(Binary::equal, c[0], largest), k::logical_not(is_number(c[0])));
  return k::arg_extreme(Reduction::max, is_largest, Tensor::indices({axis_of(c)}), i32);
}

Op reduction(std::string_view name, Reduction kind, std::string_view summary) {
  return {name, Category::pool, "input", {{"axis", 0}}, summary, [kind](const Call& c) {
            if (c[0].dtype() != i32) return k::reduce(kind, c[0], {axis_of(c)}, true);
            return narrowed(c, k::reduce(kind, k::cast(c[0], i64), {axis_of(c)}, true), i32);
          }};
}

Op extreme(std::string_view name, Reduction kind, std::string_view summary) {
  return {name,    Category::pool,
          "input", {{"axis", 0}, nan_mode()},
          summary, [kind](const Call& c) { return extreme_along_axis(c, kind); }};
}

}  // namespace

std::vector<Op> pool_rows() {
  const AttributeSpec no_padding{"pad", Ints{0, 0, 0, 0}};
  const AttributeSpec stride{"stride", Ints{1, 1}};
  const AttributeSpec kernel{"kernel", Ints{1, 1}};
  return {
      {max_pool2d.name,
       Category::pool,
       "input",
       {kernel, stride, no_padding, nan_mode()},
       "The largest element of each window.",
       pool_largest},
      {avg_pool2d.name,
       Category::pool,
       "input input_zp output_zp",
       {kernel, stride, no_padding, {"acc_type", f32}},
       "The mean of each window, padding left out.",
       pool_mean},
      {argmax.name,
       Category::pool,
       "input",
       {{"axis", 0}, nan_mode()},
       "The first index of the largest element along an axis.",
       first_largest},
      reduction("tosa.REDUCE_ALL", Reduction::min, "Whether all along an axis are true."),
      reduction("tosa.REDUCE_ANY", Reduction::max, "Whether any along an axis is true."),
      extreme(reduce_max.name, Reduction::max, "The largest element along an axis."),
      extreme("tosa.REDUCE_MIN", Reduction::min, "The smallest element along an axis."),
      reduction("tosa.REDUCE_PRODUCT", Reduction::product, "The product along an axis."),
      reduction(reduce_sum.name, Reduction::sum, "The sum along an axis."),
  };
}

}  // namespace passlens::tosa
