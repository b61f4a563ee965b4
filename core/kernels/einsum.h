#pragma once

#include <array>
#include <string>

#include "core/ir/term.h"

namespace passlens::kernels {

/// An equation such as `abc,cd->abd`, read as one product of matrices. Each character labels an axis.
struct Contraction {
  /// The ranks say how many axes an ellipsis stands for.
  Contraction(std::string_view equation, Int left_rank, Int right_rank);

  std::string left;
  std::string right;
  std::string result;

  std::string batch;    ///< On both sides and in the result.
  std::string rows;     ///< On the left and in the result.
  std::string columns;  ///< On the right and in the result.
  std::string inner;    ///< On both sides only. Any other axis is summed before the product.
};

/// The position in `labels` of each of `wanted`.
Ints axes_of(std::string_view wanted, std::string_view labels);

/// Those of `labels` that are not in `unwanted`.
std::string without(std::string labels, std::string_view unwanted);

Term einsum(std::string_view equation, const Term& left, const Term& right);

}  // namespace passlens::kernels
