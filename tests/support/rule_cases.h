#pragma once

#include <span>
#include <string>

namespace passlens::test {

/// What a built-in rule does at the root of a graph, which is in the notation of `Written`.
struct RuleCase {
  const char* rule;
  const char* graph;
  const char* outcome;  ///< "-> " and the ops that are left, or else the reason for declining.
};

/// Tries the rule once, and says what happened in the form of `outcome`. A step that is invalid, or that changes an
/// output on ordinary or on large inputs, is reported instead.
std::string outcome_of(const RuleCase& example, std::string_view pipeline = "circle");

/// Of the rules and the reasons for declining that these files of core/passes/rules spell out, those that no case
/// shows. Lowerings need not fire here, because the ops' own test runs them all.
std::string left_untested(std::span<const RuleCase> cases, std::initializer_list<const char*> files,
                          std::string_view pipeline = "circle");

}  // namespace passlens::test
