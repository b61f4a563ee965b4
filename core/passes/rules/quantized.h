#pragma once

#include "core/ir/type.h"

namespace passlens::passes {

/// Whether an element stands for the same number in both types, as it does if neither is quantised.
inline bool is_quantized_alike(const Type& a, const Type& b) { return a.with_shape({}) == b.with_shape({}); }

}  // namespace passlens::passes
