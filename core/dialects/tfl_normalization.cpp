#include "core/dialects/common_rows.h"
#include "core/dialects/tfl.h"
#include "core/dialects/tfl_rows.h"
#include "core/kernels/joining.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::tfl {
namespace {

namespace k = kernels;
using k::Binary;
using k::Reduction;
using k::Unary;

Term normalize_instances(const Call& c) {
  require(c[0].rank() == 4, "it is implemented only for rank 4, not for {}", c[0].type());
  require(c[1].rank() == 1 && c[2].rank() == 1, "gamma and beta must be vectors");
  const auto over_pixels = [](const Term& x) { return k::reduce(Reduction::mean, x, Ints{1, 2}, true); };
  const Term centre = over_pixels(c[0]);
  const Term variance = over_pixels(k::binary(Binary::squared_difference, c[0], centre));
  const Term gain = c[1] * k::unary(Unary::rsqrt, variance + k::scalar(c("epsilon").real(), c[0]));
  return (c[0] * gain) + (c[2] - (centre * gain));
}

Term normalize_lengths(const Call& c) {
  constexpr double shortest = 1e-6;
  const Term length = k::unary(Unary::sqrt, k::reduce(Reduction::sum, c[0] * c[0], {-1}, true));
  return c[0] / k::clamp(length, shortest, HUGE_VAL);
}

/// Only the first files to have this op gave it a beta.
Term normalize_mean_squares(const Call& c) {
  require(c[1].rank() == 1 && (!c[2] || c[2].rank() == 1), "gamma and beta must be vectors");
  const Term mean_square = k::reduce(Reduction::mean, c[0] * c[0], {-1}, true);
  const Term scaled = c[1] * (c[0] / k::unary(Unary::sqrt, mean_square + k::scalar(c("epsilon").real(), c[0])));
  return c[2] ? scaled + c[2] : scaled;
}

Term rotate_halves(const Call& c) {
  const Int width = c[0].dim(-1);
  for (const Term& table : {c[1], c[2]})
    require(merge(element_count(table.dims()), width).has_value(),
            "it is implemented for tables of one row, not for {}", table.type());
  const Terms halves = k::split_evenly(c[0], -1, 2);
  const Term turned = k::concat(Terms{-halves[1], halves[0]}, -1);
  return (c[0] * k::with_dims(c[2], {width})) + (turned * k::with_dims(c[1], {width}));
}

}  // namespace

std::vector<Op> normalization_rows() {
  return {
      rows::local_response_norm("tfl.LOCAL_RESPONSE_NORMALIZATION", "radius"),
      {"tfl.L2_NORMALIZATION",
       Category::normalization,
       "input",
       {{activation, "NONE", {"NONE"}}},
       "Scales each vector along the last axis to a length of 1.",
       normalize_lengths},
      activated({instance_norm.name,
                 Category::normalization,
                 "input gamma beta",
                 {{"epsilon", 0.0}},
                 "Circle only: normalises each channel of each image, then scales and shifts it.",
                 normalize_instances}),
      {"tfl.RMS_NORM",
       Category::normalization,
       "input gamma beta?",
       {{"epsilon", 0.0}},
       "Circle only: divides by the root mean square along the last axis, then scales.",
       normalize_mean_squares},
      {"tfl.ROPE",
       Category::arithmetic,
       "input sines cosines",
       {{"mode", "GPT_NEOX", {"GPT_NEOX"}}},
       "Circle only: rotates each element of the first half of the last axis with its partner in the second.",
       rotate_halves},
  };
}

}  // namespace passlens::tfl
