#pragma once

#include <string>
#include <vector>

namespace passlens::test {

/// What a built-in rule does at the root of a graph, which is in the notation of `Written`.
struct RuleCase {
  const char* rule;
  std::string graph;
  const char* outcome;  ///< "-> " and the ops that are left, or else the reason for declining.
};

struct Trial {
  /// In the form of a case's. A step that is invalid, or that changes an output on ordinary or on large inputs, is
  /// reported instead.
  std::string outcome;
  std::string declined_in = {};  ///< The file that gave the reason.
};

/// Tries the rule of that name in the pipeline, once.
Trial try_rule(const RuleCase& example, std::string_view pipeline);

}  // namespace passlens::test
