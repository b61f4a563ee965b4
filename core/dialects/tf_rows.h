#pragma once

#include "core/ir/op.h"

// The parts of the tf table that have files of their own.
namespace passlens::tf {

/// Gives an op on NHWC images the attribute `data_format`.
Op in_either_layout(Op op);

std::vector<Op> layer_rows();
std::vector<Op> flow_rows();

}  // namespace passlens::tf
