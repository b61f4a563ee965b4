#pragma once

#include "core/passes/rule.h"

// Questions that many rules ask.
namespace passlens::passes {

/// The operands of a binary op, of which the second is a constant.
struct WithConstant {
  Value other;
  Value constant;

  explicit operator bool() const { return static_cast<bool>(constant); }
};

/// For `x op constant`.
WithConstant constant_second(Node binary);
/// For `x op constant` and `constant op x`.
WithConstant constant_either_side(Node binary);

/// Whether broadcasting `constant` against a value of the type `x` is certain to leave its shape as it is.
bool fits_within(const Tensor& constant, const Type& x);

/// `constant` as a vector with one value for each channel of `x`. No tensor if it varies along another axis, or would
/// enlarge `x`.
Tensor per_channel(const Tensor& constant, const Type& x);

/// The axes that a constant names, counted from the first of `rank` axes.
Ints axes_in(const Tensor& constant, Int rank);
inline Ints permutation_in(const Tensor& constant) { return axes_in(constant, constant.size()); }

/// Whether `node` has one result, and one use of it.
bool has_one_use(Node node);

/// `x` itself if it has that element type, and otherwise a new `canon.Cast` of it.
Value cast_to(Value x, DType dtype, Source where = Here::current());

/// The largest magnitude among the elements, or infinity if one is NaN.
double largest_magnitude(const Tensor& tensor);

/// An attribute's name in one op, and in another.
using Renamings = std::vector<std::pair<std::string_view, std::string_view>>;

/// A rule that swaps an op for another with the same operands: one row of a table of lowerings. Attributes go
/// across by name, unless they are in `renamed`.
Rule lowering(std::string_view prefix, std::string_view from, std::string_view to, Renamings renamed,
              const Source& where);

}  // namespace passlens::passes
