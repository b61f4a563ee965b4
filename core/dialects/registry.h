#pragma once

#include <span>
#include <string_view>

#include "core/ir/op.h"

namespace passlens {

/// The rows of every dialect's table.
std::span<const Op> all_ops();
/// Null if no table has such a row.
const Op* find_op(std::string_view name);
/// An error if no table has such a row.
const Op& op_named(std::string_view name);

/// Lets C++ rules spell an op as `tfl::conv_2d`. Only ops that a rule mentions need one.
struct OpName {
  operator const Op&() const { return op_named(name); }

  std::string_view name;
};

}  // namespace passlens
