#pragma once

#include "core/ir/term.h"

// Kernels that pick elements out of one tensor.
namespace passlens::kernels {

/// Axis `i` of the result is axis `permutation[i]` of `x`.
Term transpose(const Term& x, const Ints& permutation);
Term reverse(const Term& x, const Ints& axes);
Term broadcast_to(const Term& x, const Ints& dims);
Term tile(const Term& x, const Ints& multiples);

/// A size of -1 takes the rest of the axis.
Term slice(const Term& x, const Ints& begin, const Ints& size);

/// Bit `i` of each mask speaks of entry `i` of `begin`, `end` and `strides`.
struct SliceMasks {
  Int begin = 0;
  Int end = 0;
  Int ellipsis = 0;
  Int new_axis = 0;
  Int shrink_axis = 0;
};

/// How one axis of the result runs through the operand: `size` steps of `step` along `axis`, from `first`.
struct Run {
  Int axis = 0;
  Int first = 0;
  Int step = 1;
  Int size = 1;
};

/// What a strided slice takes from each axis, and the shape that it gives that.
struct StridedRuns {
  std::vector<Run> runs;
  Ints dims;
};
StridedRuns strided_runs(const Term& x, const Ints& begin, const Ints& end, const Ints& strides,
                         const SliceMasks& masks);

/// NumPy's `x[begin:end:strides]`.
Term strided_slice(const Term& x, const Ints& begin, const Ints& end, const Ints& strides, const SliceMasks& masks);

/// One of the sizes may be -1, for whatever is left.
Terms split(const Term& x, Int axis, Ints sizes);
Terms split_evenly(const Term& x, Int axis, Int count);
Terms unpack(const Term& x, Int axis, Int count);

/// The first `batch_axes` axes of `x` and of `indices` run together.
Term gather(const Term& x, const Term& indices, Int axis, Int batch_axes);
Term one_hot(const Term& indices, Int depth, const Term& on, const Term& off, Int axis);

}  // namespace passlens::kernels
