#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/triage/region.h"

namespace passlens::triage {

/// Recordings store these numbers.
enum class Verdict : std::uint8_t { identical = 0, within_rounding = 1, differs = 2, invalid = 3, unchecked = 4 };

struct StepVerdict {
  Verdict verdict = Verdict::unchecked;
  std::string_view why = {};  ///< It was not checked.
};

/// Something wrong, and the step to blame.
struct Finding {
  /// Recordings store these numbers.
  enum class Kind : std::uint8_t { differs = 0, drift = 1, invalid = 2, cycle = 3, budget_spent = 4 };

  /// The message, and then a sentence each on the inputs and on the outputs.
  std::vector<std::string> explanation() const;

  Kind kind = Kind::differs;
  int step = 0;
  std::string message = {};  ///< A sentence that says it all.

  // The rest is for values that differ.
  ValuePair value = {};
  std::string value_name = {};
  std::string input_set = {};
  bool is_injected = false;  ///< At the step's boundary, as opposed to reached from the model's inputs.
  Tensor before = {};
  Tensor after = {};
  Int element = -1;
  double bound = 0;
  std::optional<bool> changes_outputs = {};  ///< On the model's own inputs.
};

struct Report {
  std::vector<StepVerdict> steps;  ///< From step 1, as far as the check went.
  std::vector<Finding> findings;   ///< By step.
  std::string why_unchecked;       ///< The first thing that could not be checked.

  /// "agrees", "differs", "invalid", "cycle" or "unchecked".
  std::string_view verdict() const;
  std::map<Verdict, int> counts() const;
  /// The verdict and the counts, as a sentence.
  std::string summary(int step_count) const;
};

std::string_view to_string(Verdict verdict);
std::string_view to_string(Finding::Kind kind);

}  // namespace passlens::triage
