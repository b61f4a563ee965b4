// TensorFlow finds the pixels of a resized image in float32, and RESIZE in exact fractions. Where the two agree, a
// resize is one RESIZE. Elsewhere the pixels that TensorFlow means are gathered.

#include <cmath>
#include <numeric>

#include "core/kernels/elementwise.h"
#include "core/kernels/sampling.h"
#include "core/kernels/shaping.h"
#include "core/passes/rules/tosa_builder.h"

namespace passlens::passes::build {
namespace {

namespace k = kernels;

/// How one axis is resized. For RESIZE, pixel `i` of the result lies at (i × step + offset) / unit.
struct Axis {
  Axis(Int from, Int to, k::ResizeGrid grid, bool interpolates) {
    if (from == unknown_dim || to == unknown_dim) throw NotYetKnown();
    // A resized ramp shows where each pixel comes from.
    const Term ramp = k::with_dims(
        k::range(Tensor::scalar(0), Tensor::scalar(static_cast<double>(from)), Tensor::scalar(1)), {1, from, 1, 1});
    positions = (interpolates ? k::resize_bilinear : k::resize_nearest)(ramp, Tensor::indices({to, 1}), grid)
                    .value()
                    .reshaped({to});

    const Int fence = grid.align_corners && to > 1 && from > 1 ? 1 : 0;
    unit = 2 * (to - fence);
    step = 2 * (from - fence);
    offset = grid.half_pixel_centers ? from - to : 0;
    if (!interpolates && !grid.half_pixel_centers && !grid.align_corners) offset = -unit / 2;  // It rounds down.
    const Int common = std::gcd(std::gcd(unit, step), offset);
    for (Int* number : {&unit, &step, &offset}) *number /= common;
    border = (step * (to - 1)) + offset - (unit * (from - 1));

    constexpr double unnoticed = 1e-6;
    for (Int i = 0; i < to; ++i) {
      const double exact = static_cast<double>((i * step) + offset) / static_cast<double>(unit);
      const double held =
          std::clamp(interpolates ? exact : std::floor(exact + 0.5), 0.0, static_cast<double>(from - 1));
      agrees = agrees && std::abs(held - positions.at(i)) <= unnoticed;
    }
  }

  Value by_gathering(Value x, Int axis) const {
    if (positions.size() == x.type().dim(axis)) return x;
    const auto pixels = [&](k::Unary rounding) { return k::unary(rounding, positions); };
    const Value low = gather(x, constant(x, pixels(k::Unary::floor).value()), axis);
    const Tensor fractions = (positions - pixels(k::Unary::floor)).value();
    if (fractions.is_all(0)) return low;
    Ints along(4, 1);
    along[axis] = positions.size();
    return low + ((gather(x, constant(x, pixels(k::Unary::ceil).value()), axis) - low) *
                  constant(x, fractions.reshaped(along)));
  }

  Tensor positions;
  Int unit;
  Int step;
  Int offset;
  Int border;
  bool agrees = true;
};

Value resize(Node node, bool interpolates) {
  const Value x = cast(node.input(0), node.type().dtype);
  const k::ResizeGrid grid{node.get("align_corners").flag(), node.get("half_pixel_centers").flag()};
  const Axis rows(x.type().dim(1), node.type().dim(1), grid, interpolates);
  const Axis columns(x.type().dim(2), node.type().dim(2), grid, interpolates);
  const auto gathered = [&] { return rows.by_gathering(columns.by_gathering(x, 2), 1); };
  if (!rows.agrees || !columns.agrees) return gathered();
  const auto shape = [&](const Ints& numbers) { return constant(x, Tensor::indices(numbers, DType::i64)); };
  try {
    return make(tosa::resize,
                {x, shape({rows.unit, rows.step, columns.unit, columns.step}), shape({rows.offset, columns.offset}),
                 shape({rows.border, columns.border})},
                {{"mode", interpolates ? "BILINEAR" : "NEAREST"}});
  } catch (const Error&) {
    return gathered();  // The scale or the element type is beyond RESIZE.
  }
}

}  // namespace

std::vector<Rule> resize_lowerings() {
  constexpr std::string_view sizes_known = "Both sizes of the image are known.";
  return {
      conversion(
          "canon.ResizeBilinear", [](Node node) { return resize(node, true); }, sizes_known),
      conversion(
          "canon.ResizeNearest", [](Node node) { return resize(node, false); }, sizes_known),
  };
}

}  // namespace passlens::passes::build
