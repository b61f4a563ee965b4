#pragma once

#include "core/ir/tensor.h"

namespace passlens::layout {

inline constexpr Int most_numbers_shown = 16;

/// Every element of a small tensor, rounded, in up to four short lines. None if it has more than can be shown.
std::vector<std::string> number_lines(const Tensor& tensor);

}  // namespace passlens::layout
