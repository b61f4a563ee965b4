// Pairs of TFLite ops that one op can do.

#include "core/dialects/tfl.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"
#include "core/passes/rules/quantized.h"

namespace passlens::passes {
namespace {

// 1 / √x  →  Rsqrt(x)
Outcome div_of_sqrt_to_rsqrt(Node div) {
  const Node sqrt = div.input(1).producer();
  if (!sqrt.is(tfl::sqrt)) return decline("it does not divide by a square root", sqrt);
  if (!div.input(0).is_all(1)) return decline("the numerator is not 1", div.input(0).producer());
  if (!fits_within(div.input(0).constant(), sqrt.type()))
    return decline("the ones enlarge the result", div.input(0).producer());
  if (div.get(tfl::activation) != "NONE") return decline("it has an activation");
  replace(div).with(sqrt.as(tfl::rsqrt));
  return applied();
}

bool squares_its_input(Node node) {
  if (node.is(tfl::mul)) return node.input(0) == node.input(1) && node.get(tfl::activation) == "NONE";
  if (node.is(tfl::pow)) return node.input(1).is_all(2) && fits_within(node.input(1).constant(), node.input(0).type());
  return true;
}

// (a − b)²  →  SquaredDifference(a, b)
Outcome square_of_sub_to_squared_difference(Node square) {
  const Node sub = square.input(0).producer();
  if (!sub.is(tfl::sub)) return decline("its input is not a difference", sub);
  if (!squares_its_input(square)) return decline("it is not a plain square");
  if (sub.get(tfl::activation) != "NONE") return decline("the difference has an activation", sub);
  if (sub.output().users().size() > 1) return decline("the difference has another user", sub);
  if (sub.type().dtype != DType::f32 || sub.type().rank() > 4)
    return decline("TFLite has it only for floats up to rank 4", sub);
  replace(square).with(sub.as(tfl::squared_difference));
  return applied();
}

Objection cannot_dissolve(Node inner, Node outer) {
  const auto axis_of = [&](Node concat) { return normalize_axis(concat.get("axis").integer(), outer.type().rank()); };
  if (axis_of(inner) != axis_of(outer)) return decline("the axes differ", inner);
  if (inner.get(tfl::activation) != "NONE") return decline("the inner one has an activation", inner);
  if (!is_quantized_alike(inner.type(), outer.type())) return decline("the inner one rounds to another scale", inner);
  if (!has_one_use(inner)) return decline("the inner one has another user", inner);
  return std::nullopt;
}

// Concat(a, Concat(b, c))  →  Concat(a, b, c)
Outcome flatten_concatenation(Node outer) {
  bool has_dissolved = false;
  Outcome outcome = decline("no operand is a concatenation");
  Operands parts;
  for (std::size_t slot = 0; slot < outer.input_count(); ++slot) {
    const Node inner = outer.input(slot).producer();
    if (const Objection objection = inner.is(tfl::concatenation) ? cannot_dissolve(inner, outer) : outcome) {
      parts.emplace_back(outer.input(slot));
      outcome = *objection;
    } else {
      std::ranges::move(inner.inputs(), std::back_inserter(parts));
      has_dissolved = true;
    }
  }
  if (!has_dissolved) return outcome;
  const Node flat = create(tfl::concatenation, parts, outer.attributes());
  if (!is_quantized_alike(flat.type(), outer.type())) flat.set_quantization(outer.type().quantization);
  replace(outer).with(flat);
  return applied();
}

}  // namespace

Pass fuse_rsqrt() {
  return {"FuseRsqrtPass",
          {{"FuseRsqrt", tfl::div, div_of_sqrt_to_rsqrt,
            "The ones do not enlarge the result, and there is no activation."}}};
}

Pass fuse_squared_difference() {
  return {"FuseSquaredDifferencePass",
          {{"FuseSquaredDifference",
            {tfl::mul, tfl::square, tfl::pow},
            square_of_sub_to_squared_difference,
            "Neither op has an activation, and nothing else reads the difference."}}};
}

Pass merge_concatenations() {
  return {"MergeConcatenationsPass",
          {{"MergeConcatenations", tfl::concatenation, flatten_concatenation,
            "The inner one has the same axis, no activation and no other user."}}};
}

}  // namespace passlens::passes
