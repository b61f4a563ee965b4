#pragma once

#include <CLI/CLI.hpp>

#include "core/debugger/options.h"

namespace passlens {

/// The options that the window and every command share.
class Flags {
 public:
  void add_to(CLI::App& command);
  /// Without the options of a pipeline.
  void add_model_to(CLI::App& command);

  ModelOptions model_options() const;
  PipelineOptions pipeline_options(std::string_view default_pipeline) const;
  bool has_pipeline_options() const;
  /// Throws if there are options that would change the steps of a recording, which replays its own.
  void require_no_pipeline_for_recording() const;
  std::size_t memory_budget() const { return memory_megabytes_ << 20U; }

 private:
  std::string model_;
  std::string pipeline_;
  std::vector<std::string> knobs_;
  std::vector<std::string> moves_;
  std::vector<std::string> strategies_;
  std::vector<int> skipped_;
  std::vector<std::string> hand_steps_;
  std::vector<std::string> rule_files_;
  std::string inputs_file_;
  std::vector<std::string> input_files_;
  std::vector<std::string> input_shapes_;
  std::vector<std::string> outputs_;
  std::optional<std::uint64_t> seed_;
  Int iteration_cap_ = default_iteration_cap;
  std::size_t memory_megabytes_ = 1024;
};

/// From settings of the form NAME=COUNT.
std::map<std::string, int> parse_counts(std::string_view flag, const std::vector<std::string>& settings);

/// Parses the command line. Gives an exit status if there is nothing more to do.
std::optional<int> parse(CLI::App& app, int argc, char** argv);

}  // namespace passlens
