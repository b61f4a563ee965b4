#include "app/compare_flags.h"

namespace passlens {

void CompareFlags::add_to(CLI::App& command) {
  CLI::Option* other =
      command.add_option("OTHER", other_, "A second model to compare it with, or tensors that a device saved, as .npz")
          ->type_name("FILE");
  command
      .add_option("--saved", saved_file_, "Tensors that a device saved, to compare too and to stand in for unknown ops")
      ->type_name("FILE.npz");
  command.add_option("--pin", pins_, "Take a tensor of the first file and one of the second for the same one")
      ->type_name("NAME NAME")
      ->allow_extra_args(false);
  command
      .add_option("--rtol", allowance_.relative, "Allow this share of a tensor's largest magnitude, on top of rounding")
      ->check(CLI::NonNegativeNumber);
  command.add_option("--steps", allowance_.steps, "Allow this many quantisation steps, on top of rounding")
      ->check(CLI::NonNegativeNumber);
  for (const char* name : {"--saved", "--pin", "--rtol", "--steps"}) command.get_option(name)->needs(other);
}

std::optional<ComparisonOptions> CompareFlags::options(const Flags& flags) const {
  if (other_.empty()) return std::nullopt;
  require(!flags.has_pipeline_options(), "two files are compared as they are, with no pipeline options");
  ComparisonOptions options{flags.model_options(),
                            path_from(other_),
                            path_from(saved_file_),
                            {.allowance = allowance_, .memory_budget = flags.memory_budget()}};
  for (const auto& [a, b] : pins_) options.pairing.pins.push_back({a, b});
  return options;
}

}  // namespace passlens
