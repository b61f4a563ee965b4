#pragma once

#include "core/ir/moment.h"

namespace passlens {

/// A line of a step's difference in the text form.
struct DiffLine {
  enum class Kind : char { context = ' ', removed = '-', added = '+' };

  Kind kind = Kind::context;
  NodeId node = no_node;
  std::string text = {};
  /// Whether this line and the next are one node before and after, or a node and its replacement.
  bool pairs_with_next = false;
};

/// The nodes that the last step changed, each after its operands, and what the new and the dead ones read.
std::vector<DiffLine> diff_of(const Moment& now);

}  // namespace passlens
