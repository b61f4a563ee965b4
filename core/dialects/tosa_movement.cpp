// TOSA's ops that move elements, or keep them from one run to the next.

#include <fmt/ranges.h>

#include "core/dialects/common_rows.h"
#include "core/dialects/flow_rows.h"
#include "core/dialects/tosa_rows.h"
#include "core/ir/snapshot.h"
#include "core/kernels/guards.h"
#include "core/kernels/joining.h"
#include "core/kernels/scatter.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::tosa {
namespace {

namespace k = kernels;
using enum DType;
constexpr Category movement = Category::shape;

/// A shape operand with `per_axis` entries for each axis of the input, which is no scalar.
Ints for_each_axis(const Call& c, std::size_t slot, Int per_axis = 1) {
  require(c[0].rank() > 0, "it does not take a scalar");
  require_vector(c, slot, i64, per_axis * c[0].rank());
  return c[slot].ints();
}

Term reshaped(const Call& c) {
  require_vector(c, 1, i64, unknown_dim);
  return k::reshape(c[0], c[1]);
}

Term padded(const Call& c) {
  require_vector(c, 2, c[0].dtype(), 1);
  return k::pad(c[0], for_each_axis(c, 1, 2), c[2]);
}

/// A size of -1 takes the rest of an axis whose size the graph leaves open.
Term sliced(const Call& c) {
  const Ints sizes = for_each_axis(c, 2);
  const Type& declared = c.graph.type(c.node.operands[0]);
  for (Int axis = 0; axis < c[0].rank(); ++axis) {
    const bool is_open = !declared.has_rank(c[0].rank()) || declared.dim(axis) == unknown_dim;
    require(sizes[axis] > 0 || (sizes[axis] == -1 && is_open), "the sizes {} are not positive", sizes);
  }
  return k::slice(c[0], for_each_axis(c, 1), sizes);
}

Term tiled(const Call& c) {
  const Ints multiples = for_each_axis(c, 1);
  require(std::ranges::min(multiples) > 0, "the multiples {} are not positive", multiples);
  return k::tile(c[0], multiples);
}

Term transposed(const Call& c) {
  const Ints& perms = c("perms").ints();
  require(!perms.empty() && std::ranges::min(perms) >= 0, "{} does not permute the axes of {}", perms, c[0].type());
  return k::transpose(c[0], perms);
}

const Term& indices_of(const Call& c) {
  require(c[0].rank() == 3 && c[1].rank() == 2 && c[1].dtype() == i32,
          "it needs values of rank 3 and indices of int32 and rank 2, not {} and {}", c[0].type(), c[1].type());
  return c.operands[1];
}

Term gathered(const Call& c) {
  const Term& indices = indices_of(c);
  const auto last = static_cast<double>(c[0].dim(1) - 1);
  return k::gather(c[0], k::within(indices, 0, last, unpredictable(c, "an index is out of range")), 1, 1);
}

/// Pixel `i` of the result lies at (i × step + offset) / unit along an axis of the image.
struct Sampling {
  Int unit;
  Int step;
  Int offset;
  Int border;

  Int output_size(Int size) const {
    constexpr Int too_many_pixels = 16384;
    constexpr Int largest_unit = 2048;
    constexpr Int most_shrinking = 16;
    require(unit > 0 && unit <= largest_unit && step > 0 && step < most_shrinking * unit,
            "the scale {}/{} is out of range", unit, step);
    require(offset >= -unit && offset < most_shrinking * unit, "the offset {} is out of range", offset);
    require(border >= -most_shrinking * unit && border < unit, "the border {} is out of range", border);
    if (size == unknown_dim) return size;
    require(size < too_many_pixels, "an axis has {} pixels or more", too_many_pixels);
    const Int travel = ((size - 1) * unit) - offset + border;
    require(travel >= 0 && travel % step == 0, "the scale {}/{} gives no whole number of pixels", unit, step);
    require((travel / step) + 1 < too_many_pixels, "an axis has {} pixels or more", too_many_pixels);
    return (travel / step) + 1;
  }

  /// Integers are interpolated without dividing, so they grow by a factor of `unit`.
  Term apply(const Term& x, Int axis, bool interpolates) const {
    const Int last = x.dim(axis) - 1;
    const double whole = is_float(x.dtype()) ? 1 : static_cast<double>(unit);
    Ints lower;
    Ints upper;
    std::vector<double> weights;
    Ints along(4, 1);
    along[axis] = output_size(x.dim(axis));
    for (Int i = 0; i < along[axis]; ++i) {
      const Int position = (i * step) + offset + unit;  // One pixel further, where it cannot be negative.
      const Int rest = position % unit;
      upper.push_back(std::min(position / unit, last));
      lower.push_back(!interpolates && 2 * rest >= unit ? upper.back() : std::max<Int>((position / unit) - 1, 0));
      weights.push_back(whole * static_cast<double>(rest) / static_cast<double>(unit));
    }
    Term low = k::gather(x, Tensor::indices(lower), axis, 0);
    if (!interpolates) return low;
    const Term weight = Tensor::of(x.dtype(), along, weights);
    return (low * (k::scalar(whole, x) - weight)) + (k::gather(x, Tensor::indices(upper), axis, 0) * weight);
  }
};

Term resized(const Call& c) {
  require_vector(c, 1, i64, 4);
  require_vector(c, 2, i64, 2);
  require_vector(c, 3, i64, 2);
  const Ints scale = c[1].ints();
  const Sampling rows{scale[0], scale[1], c[2].ints()[0], c[3].ints()[0]};
  const Sampling columns{scale[2], scale[3], c[2].ints()[1], c[3].ints()[1]};
  const bool interpolates = c("mode") == "BILINEAR";
  const DType working = interpolates ? accumulator_of(c[0].dtype()) : c[0].dtype();
  const DType result = is_float(working) ? c[0].dtype() : working;
  const Ints image = k::image_dims(c[0].type());
  const Ints dims{image[0], rows.output_size(image[1]), columns.output_size(image[2]), image[3]};
  if (!c[0].is_known()) return Term(Type{result, dims});
  return k::cast(rows.apply(columns.apply(k::cast(c[0], working), 2, interpolates), 1, interpolates), result);
}

}  // namespace

std::vector<Op> movement_rows() {
  return {
      {concat.name,
       movement,
       "values...",
       {{"axis", 0}},
       "Joins tensors along an axis.",
       [](const Call& c) { return k::concat(c.operands, axis_of(c)); }},
      {pad.name, movement, "input padding pad_const", {}, "Adds a border of one value.", padded},
      {reshape.name, movement, "input shape", {}, "The same elements in another shape.", reshaped},
      {reverse.name,
       movement,
       "input",
       {{"axis", 0}},
       "Reverses the order along an axis.",
       [](const Call& c) { return k::reverse(c[0], {axis_of(c)}); }},
      {slice.name, movement, "input start size", {}, "A box out of its input.", sliced},
      {tile.name, movement, "input multiples", {}, "Repeats the whole input along each axis.", tiled},
      {transpose.name,
       movement,
       "input",
       {{"perms", Ints{}}},
       "Reorders axes: axis i of the result is axis perms[i] of the input.",
       transposed},
      {gather.name, movement, "values indices", {}, "Picks rows of each matrix by index.", gathered},
      {"tosa.SCATTER",
       movement,
       "values indices input",
       {},
       "Replaces rows of each matrix by index.",
       [](const Call& c) {
         return k::scatter_rows(c[0], indices_of(c), c[2], unpredictable(c, "an index is out of range or repeats"));
       }},
      {resize.name,
       movement,
       "input scale offset border",
       {{"mode", "NEAREST", {"NEAREST", "BILINEAR"}}},
       "Resizes an image. Interpolated integers are not divided by the scale.",
       resized},
      {identity.name,
       Category::control,
       "input",
       {{int4, false}},
       "Passes its input on unchanged.",
       [](const Call& c) { return c(int4).flag() ? as_int4(c, c[0]) : c[0]; }},
      rows::conditional(cond_if.name),
      rows::loop(while_loop.name),

      {variable.name,
       Category::control,
       "",
       {{"name", ""}, {"initial_value", Tensor::scalar(0)}},
       "What a variable holds when a run starts. Every run of passlens is the first.",
       [](const Call& c) { return Term(c("initial_value").tensor()); }},
      rows::identity(variable_read.name, "Passes on what a variable holds at this point."),
      {variable_write.name,
       Category::control,
       "input",
       {{"name", ""}},
       "What a variable holds when a run ends.",
       [](const Call&) { return Terms(); },
       rows::results(0)},
  };
}

}  // namespace passlens::tosa
