#pragma once

#include <string>

#include "core/ir/term.h"

namespace passlens::kernels {

/// `x` [batch, rows, columns] with the rows at `indices` [batch, count] taken from `updates` [batch, count, columns].
/// It fails with the complaint if an index is out of range or comes twice.
Term scatter_rows(const Term& x, const Term& indices, const Term& updates, const std::string& complaint);

}  // namespace passlens::kernels
