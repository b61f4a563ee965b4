#pragma once

#include "core/ir/term.h"

// Kernels that see tensors as the bytes of a buffer.
namespace passlens::kernels {

/// A tensor of `type` that starts as poison, with each part then written at its byte offset. Whatever falls outside
/// is cut off. Poison has every bit set, which is a NaN in each float type.
Term overlay(const Type& type, const Terms& parts, const Ints& byte_offsets);

/// Which elements to take from each source: in round `r`, `lengths[i]` of them from `starts[i] + r × steps[i]`.
struct Runs {
  Ints starts;
  Ints lengths;
  Ints steps;
};

/// Takes a run from each source in turn, round after round, until a tensor of `dims` is full.
Term shuffle(const Terms& sources, const Runs& runs, const Ints& dims);

}  // namespace passlens::kernels
