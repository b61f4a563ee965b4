// Transposes sink towards the outputs until they meet and cancel. That is how an NCHW model becomes an NHWC one.

#include "core/dialects/canon.h"
#include "core/kernels/slicing.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

/// The permutation of a transpose by a constant. Empty for any other node.
Ints permutation_of(Node node) {
  if (!node.is(canon::transpose) || !node.input(1).is_constant()) return {};
  return permutation_in(node.input(1).constant());
}

Ints inverse(const Ints& permutation) {
  Ints inverted(permutation.size());
  for (Int axis = 0; axis < std::ssize(permutation); ++axis) inverted[permutation[axis]] = axis;
  return inverted;
}

Node transposed(const Operand& x, const Ints& permutation) {
  return create(canon::transpose, {x, Tensor::indices(permutation)});
}

Outcome merge_transposes(Node outer) {
  const Node inner = outer.input(0).producer();
  const Ints first = permutation_of(inner);
  Ints both = permutation_of(outer);
  if (first.empty() || both.empty()) return decline("its input is not a transpose by a constant", inner);
  for (Int& axis : both) axis = first[axis];
  replace(outer).with(transposed(inner.input(0), both));
  return applied();
}

Outcome remove_idle_transpose(Node transpose) {
  const Ints permutation = permutation_of(transpose);
  if (permutation.empty() || !std::ranges::is_sorted(permutation)) return decline("it reorders axes");
  replace(transpose).with(transpose.input(0));
  return applied();
}

Outcome transpose_to_reshape(Node transpose) {
  Ints permutation = permutation_of(transpose);
  if (permutation.empty()) return decline("its permutation is not a constant");
  std::erase_if(permutation, [&](Int axis) { return transpose.input(0).type().dim(axis) == 1; });
  if (!std::ranges::is_sorted(permutation)) return decline("it reorders elements");
  if (!transpose.type().is_static()) return decline("a dimension is not known");
  replace(transpose).with(create(canon::reshape, {transpose.input(0), Tensor::indices(transpose.type().dims())}));
  return applied();
}

/// Operands as they were before one transpose that they all share. Constants are transposed back.
struct Untransposed {
  Ints permutation;
  Operands operands;
};

Objection untranspose(Node node, std::size_t count, Untransposed& found) {
  bool frees_a_transpose = false;
  for (std::size_t slot = 0; slot < count; ++slot) {
    if (node.input(slot).is_constant()) continue;
    const Node producer = node.input(slot).producer();
    const Ints permutation = permutation_of(producer);
    if (permutation.empty()) return decline("an operand is not transposed", producer);
    if (!found.permutation.empty() && permutation != found.permutation)
      return decline("the transposes differ", producer);
    found.permutation = permutation;
    frees_a_transpose |= producer.output().users().size() == 1;
  }
  if (!frees_a_transpose) return decline("no transpose would go away");
  for (std::size_t slot = 0; slot < count; ++slot) {
    const Value operand = node.input(slot);
    if (!operand.is_constant()) {
      found.operands.emplace_back(operand.producer().input(0));
      continue;
    }
    Ints dims = operand.constant().dims();
    if (dims.size() > found.permutation.size()) return decline("a constant has more axes than the transpose");
    dims.insert(dims.begin(), found.permutation.size() - dims.size(), 1);
    found.operands.push_back(operand.type().rank() == 0
                                 ? Operand(operand)
                                 : kernels::transpose(operand.constant().reshaped(dims), inverse(found.permutation)));
  }
  return std::nullopt;
}

// Relu(Transpose(x))  →  Transpose(Relu(x))
Outcome sink_through_elementwise(Node node) {
  Untransposed before;
  if (const Objection objection = untranspose(node, node.input_count(), before)) return *objection;
  Attributes attributes = node.attributes();
  if (node.is(canon::concat)) {
    attributes.set("axis",
                   before.permutation[normalize_axis(node.get("axis").integer(), std::ssize(before.permutation))]);
  }
  replace(node).with(transposed(create(node.op(), before.operands, attributes), before.permutation));
  return applied();
}

Outcome sink_through_pad(Node pad) {
  if (!pad.input(1).is_constant()) return decline("its amounts are not constant");
  Untransposed before;
  if (const Objection objection = untranspose(pad, 1, before)) return *objection;
  const Tensor amounts = pad.input(1).constant().reshaped({std::ssize(before.permutation), 2});
  before.operands.emplace_back(kernels::gather(amounts, Tensor::indices(inverse(before.permutation)), 0, 0));
  if (pad.input(2)) before.operands.emplace_back(pad.input(2));
  replace(pad).with(transposed(create(canon::pad, before.operands), before.permutation));
  return applied();
}

Outcome sink_through_mean(Node mean) {
  if (!mean.input(1).is_constant()) return decline("its axes are not constant");
  Untransposed before;
  if (const Objection objection = untranspose(mean, 1, before)) return *objection;
  Ints axes = axes_in(mean.input(1).constant(), std::ssize(before.permutation));
  for (Int& axis : axes) axis = before.permutation[axis];
  // The axes that are left keep their order, under the numbers that they have once the others are gone.
  Ints left;
  for (const Int axis : before.permutation) {
    const auto is_dropped = [&](Int other) {
      return !mean.get("keep_dims").flag() && std::ranges::count(axes, other) > 0;
    };
    if (is_dropped(axis)) continue;
    left.push_back(
        axis - std::ranges::count_if(before.permutation, [&](Int other) { return other < axis && is_dropped(other); }));
  }
  const Node reduced = create(canon::mean, {before.operands[0], Tensor::indices(axes)}, mean.attributes());
  replace(mean).with(std::ranges::is_sorted(left) ? reduced : transposed(reduced, left));
  return applied();
}

Roots elementwise_ops_and_concat() {
  Roots roots{canon::concat, canon::cast};
  for (const Op& op : all_ops()) {
    if (op.is_elementwise && op.dialect() == "canon") roots.ops.push_back(&op);
  }
  return roots;
}

}  // namespace

Pass simplify_transposes() {
  constexpr std::string_view sole_user = "It is the only user of a transpose by a constant.";
  return {"SimplifyTransposePass",
          {
              {"RemoveIdleTranspose", canon::transpose, remove_idle_transpose, "Every axis stays where it is."},
              {"MergeTransposes", canon::transpose, merge_transposes, "Both permutations are constants."},
              {"SinkTranspose", elementwise_ops_and_concat(), sink_through_elementwise,
               "Every operand is a constant or has the same transpose, and one of those has no other user."},
              {"SinkTransposeThroughPad", canon::pad, sink_through_pad, sole_user},
              {"SinkTransposeThroughMean", canon::mean, sink_through_mean, sole_user},
          }};
}

Pass transposes_to_reshapes() {
  return {"TransposeToReshapePass",
          {{"TransposeToReshape", canon::transpose, transpose_to_reshape, "It moves only axes of size 1."}}};
}

}  // namespace passlens::passes
