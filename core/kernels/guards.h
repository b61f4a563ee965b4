#pragma once

#include <string>

#include "core/ir/term.h"

// Conditions on numbers that are known only when the model runs. Each gives `x` itself, or fails with the complaint.
namespace passlens::kernels {

/// Every element lies between the bounds, which NaN does not.
Term within(const Term& x, double low, double high, const std::string& complaint);
/// Every element of `condition` is true.
Term provided(const Term& x, const Term& condition, const std::string& complaint);

}  // namespace passlens::kernels
