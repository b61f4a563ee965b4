#pragma once

#include "core/ir/term.h"

// Kernels that make or change shapes, and move no elements.
namespace passlens::kernels {

/// `x` under other dimensions, which may be unknown if those of `x` are.
Term with_dims(const Term& x, Ints dims);
/// One entry of `shape` may be -1, for whatever is left.
Term reshape(const Term& x, const Term& shape);
/// Drops the given axes, or every axis of size 1 if none is given.
Term squeeze(const Term& x, const Ints& axes);
Term expand_dims(const Term& x, Int axis);

/// The dimensions that a shape operand asks for: all unknown, if only their number is known.
Ints dims_from(const Term& shape);
/// Needs no arithmetic on `x`.
Term shape_of(const Term& x, DType dtype);
Term range(const Term& start, const Term& limit, const Term& delta);

}  // namespace passlens::kernels
