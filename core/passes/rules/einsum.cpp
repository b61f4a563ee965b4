// An Einsum is a product of matrices between transposes and reshapes. Later passes remove the ones that do nothing.

#include "core/kernels/einsum.h"

#include "core/dialects/canon.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

using kernels::axes_of;
using kernels::without;

/// A value, with a label for each of its axes.
struct Labelled {
  /// The product of the sizes of `some`: a constant if it is known, and otherwise what computes it.
  Operand size(std::string_view some) const {
    const Ints axes = axes_of(some, labels);
    Ints dims;
    for (const Int axis : axes) dims.push_back(value.type().dim(axis));
    if (element_count(dims) != unknown_dim) return Tensor::indices({element_count(dims)}).reshaped({});
    const Node picked = create(canon::gather, {create(canon::shape, {value}), Tensor::indices(axes)});
    return create(canon::prod, {picked, Tensor::indices({0})});
  }

  void append_sizes(std::string_view some, Operands& sizes) const {
    for (const char& label : some) sizes.push_back(size({&label, 1}));
  }

  /// With just the axes `wanted`, in that order. The others are summed.
  Value arranged(const std::string& wanted) const {
    const std::string summed = without(labels, wanted);
    Value x = value;
    if (!summed.empty()) x = create(OpName{"canon.Sum"}, {x, Tensor::indices(axes_of(summed, labels))}).output();
    const Ints order = axes_of(wanted, without(labels, summed));
    return std::ranges::is_sorted(order) ? x : create(canon::transpose, {x, Tensor::indices(order)}).output();
  }

  Value value;
  std::string labels;
};

Value reshaped(Value x, const Operands& sizes) {
  const Operand shape =
      sizes.empty() ? Operand(Tensor::indices({})) : create(x.graph(), canon::pack, sizes, {}, Here::current());
  return create(canon::reshape, {x, shape}).output();
}

Value as_matrices(const Labelled& x, const std::string& batch, const std::string& down, const std::string& across) {
  const Value arranged = x.arranged(batch + down + across);
  if (down.size() == 1 && across.size() == 1) return arranged;
  Operands sizes;
  x.append_sizes(batch, sizes);
  sizes.insert(sizes.end(), {x.size(down), x.size(across)});
  return reshaped(arranged, sizes);
}

Outcome einsum_to_matmul(Node einsum) {
  const kernels::Contraction c(einsum.get("equation").text(), einsum.input(0).type().rank(),
                               einsum.input(1).type().rank());
  const Labelled left{einsum.input(0), c.left};
  const Labelled right{einsum.input(1), c.right};
  Value product = create(canon::matmul,
                         {as_matrices(left, c.batch, c.rows, c.inner), as_matrices(right, c.batch, c.inner, c.columns)})
                      .output();
  if (c.rows.size() != 1 || c.columns.size() != 1) {
    Operands sizes;
    Labelled{product, c.batch}.append_sizes(c.batch, sizes);
    left.append_sizes(c.rows, sizes);
    right.append_sizes(c.columns, sizes);
    product = reshaped(product, sizes);
  }
  replace(einsum).with(Labelled{product, c.batch + c.rows + c.columns}.arranged(c.result));
  return applied();
}

}  // namespace

Rule einsum_as_matmul() {
  return {"CanonicalizeEinsum", OpName{"tf.Einsum"}, einsum_to_matmul, "The ranks of both operands are known."};
}

}  // namespace passlens::passes
