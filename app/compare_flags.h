#pragma once

#include "app/flags.h"
#include "core/debugger/comparison.h"

namespace passlens {

/// The options of a comparison, which the window and the command line share.
class CompareFlags {
 public:
  /// Goes after Flags, so that the second file follows the first.
  void add_to(CLI::App& command);

  /// Nothing if there is no second file.
  std::optional<ComparisonOptions> options(const Flags& flags) const;

 private:
  std::string other_;
  std::string saved_file_;
  std::vector<std::pair<std::string, std::string>> pins_;
  pairing::Allowance allowance_;
};

}  // namespace passlens
