#pragma once

#include "core/ir/term.h"

// Kernels that go by positions which the model computes.
namespace passlens::kernels {

/// The last axis of `indices` holds a position on the first axes of `x`, and picks the slice there.
Term gather_nd(const Term& x, const Term& indices);
/// The reverse, into zeros of the given dimensions. Slices that land in one place are added.
Term scatter_nd(const Term& indices, const Term& updates, const Ints& dims);
/// `x` with `update` laid over it from `start`, which is moved as far as it must be for the update to fit.
Term overwrite_box(const Term& x, const Term& update, const Term& start);
/// For each index of `batch_axis`, reverses the first `lengths[index]` elements along `axis`.
Term reverse_prefixes(const Term& x, const Term& lengths, Int axis, Int batch_axis);
/// A row for each element that is not zero, with its position as int64.
Term positions_of_nonzero(const Term& x);

/// The `count` largest along the last axis, from the top down, and their indices as int32. Of equals, the first wins.
Terms top_k(const Term& x, Int count);
/// Running totals along an axis, from its end if `is_reversed`. An exclusive one leaves out its own element.
Term cumulative_sum(const Term& x, Int axis, bool is_exclusive, bool is_reversed);

}  // namespace passlens::kernels
