#pragma once

#include "core/passes/rule.h"

// What rules ask about quantisation.
namespace passlens::passes {

/// Whether an element stands for the same number in both types, as it does if neither is quantised.
inline bool is_quantized_alike(const Type& a, const Type& b) { return a.with_shape({}) == b.with_shape({}); }

/// Makes the rule decline unless the node works on integers that stand for reals, or unless it does not.
Rule if_quantized(Rule rule, bool wanted);

}  // namespace passlens::passes
