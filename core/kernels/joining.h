#pragma once

#include <span>

#include "core/ir/term.h"

// Kernels that put tensors, or a tensor and a border, together.
namespace passlens::kernels {

Term concat(std::span<const Term> parts, Int axis);
/// Stacks along a new axis.
Term pack(std::span<const Term> parts, Int axis);

/// `amounts` holds a before and an after for each axis. An absent `value` is zero.
Term pad(const Term& x, const Ints& amounts, const Term& value = {});
/// Mirrors about the edge element, or with `repeat_edge` about the edge itself.
Term mirror_pad(const Term& x, const Ints& amounts, bool repeat_edge);

/// Pads the axes after the first, and moves blocks of them into the batch. The inverse crops.
Term space_to_batch(const Term& x, const Ints& block, const Ints& amounts);
Term batch_to_space(const Term& x, const Ints& block, const Ints& crops);
/// NHWC.
Term space_to_depth(const Term& x, Int block);
Term depth_to_space(const Term& x, Int block);

}  // namespace passlens::kernels
