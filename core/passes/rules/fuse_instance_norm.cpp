// Circle has one op for what TensorFlow spells with nine.

#include "core/dialects/tfl.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

/// x × g + (beta − mean × g), where g = gamma × rsqrt(variance + epsilon).
struct Formula {
  Value x;
  Node scaled;  ///< x × g
  Node offset;  ///< beta − mean × g
  Node scaled_mean;
  Node gain;  ///< g
};

/// The other operand of a commutative op. An absent value if `known` is neither.
Value beside(Node binary, Value known) {
  if (binary.input(0) == known) return binary.input(1);
  return binary.input(1) == known ? binary.input(0) : Value();
}

std::optional<Formula> match_formula(Node add) {
  for (const std::size_t side : {0U, 1U}) {
    const Node scaled = add.input(side).producer();
    const Node offset = add.input(1 - side).producer();
    if (!scaled.is(tfl::mul) || !offset.is(tfl::sub)) continue;
    const Node scaled_mean = offset.input(1).producer();
    if (!scaled_mean.is(tfl::mul)) continue;
    for (const std::size_t slot : {0U, 1U}) {
      const Value gain = scaled.input(slot);
      if (gain.producer().is(tfl::mul) && beside(scaled_mean, gain))
        return Formula{scaled.input(1 - slot), scaled, offset, scaled_mean, gain.producer()};
    }
  }
  return std::nullopt;
}

Objection is_not_over_pixels(Node mean) {
  if (!mean.input(1).is_constant()) return decline("the axes of a mean are not constant", mean);
  Ints axes = axes_in(mean.input(1).constant(), 4);
  std::ranges::sort(axes);
  if (axes != Ints{1, 2}) return decline("a mean is not over the height and the width", mean);
  if (!mean.get("keep_dims").flag()) return decline("a mean drops its axes", mean);
  return std::nullopt;
}

Outcome fuse_into_instance_norm(Node add) {
  const std::optional<Formula> formula = match_formula(add);
  if (!formula) return decline("it is not x * g + (beta - mean * g)");
  const auto& [x, scaled, offset, scaled_mean, gain] = *formula;
  if (x.type().dtype != DType::f32 || !x.type().has_rank(4)) return decline("x is not a float32 image of rank 4");
  const Node mean = beside(scaled_mean, gain.output()).producer();
  if (!mean.is(tfl::mean) || mean.input(0) != x) return decline("it does not take away the mean of x", mean);

  const WithConstant gamma = constant_either_side(gain);
  if (!gamma || !offset.input(0).is_constant()) return decline("gamma or beta is not a constant");
  const Node rsqrt = gamma.other.producer();
  const Node steadied = rsqrt.is(tfl::rsqrt) ? rsqrt.input(0).producer() : Node();
  if (!steadied.is(tfl::add)) return decline("g is not gamma * rsqrt(variance + epsilon)", gain);
  const WithConstant epsilon = constant_either_side(steadied);
  if (!epsilon || epsilon.constant.constant().size() != 1 || !fits_within(epsilon.constant.constant(), x.type()))
    return decline("epsilon is not one constant number", steadied);
  const Node variance = epsilon.other.producer();
  const Node squares = variance.is(tfl::mean) ? variance.input(0).producer() : Node();
  if (!squares.is(tfl::squared_difference) || beside(squares, x) != mean.output())
    return decline("the variance is not that of x", variance);

  for (const Node& reduction : {mean, variance}) {
    if (const Objection objection = is_not_over_pixels(reduction)) return *objection;
  }
  for (const Node& inner : {scaled, offset, scaled_mean, gain, steadied}) {
    if (inner.get(tfl::activation) != "NONE") return decline("an inner op has an activation", inner);
  }
  const Tensor scales = per_channel(gamma.constant.constant(), x.type());
  const Tensor shifts = per_channel(offset.input(0).constant(), x.type());
  if (!scales || !shifts) return decline("gamma or beta varies along another axis, or enlarges the result");

  replace(add).with(
      create(tfl::instance_norm, {x, scales, shifts},
             {{"epsilon", epsilon.constant.constant().at(0)}, {tfl::activation, add.get(tfl::activation)}}));
  return applied();
}

}  // namespace

Pass fuse_instance_norm() {
  return {"FuseInstanceNormPass",
          {{"FuseInstanceNorm", tfl::add, fuse_into_instance_norm,
            "Both means are over the pixels, gamma and beta follow the channels, and no inner op has an activation."}}};
}

}  // namespace passlens::passes
