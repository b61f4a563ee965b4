#pragma once

#include "core/ir/op.h"

namespace passlens::tfl {

/// Makes the op follow TensorFlow Lite's reference kernel when it meets quantised tensors, or else refuse them.
void add_quantized_meaning(Op& op);

}  // namespace passlens::tfl
