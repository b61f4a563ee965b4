#pragma once

#include "core/debugger/options.h"

/// The commands of passlens-cli. Each returns an exit status, or throws an Error for bad input.
namespace passlens::commands {

struct Request {
  ModelOptions model;
  PipelineOptions pipeline;
  std::size_t memory_budget = 0;
  Path output;
  std::optional<int> step;
  std::vector<std::string> values;
  Ints iterations;                             ///< Of the loops around those values.
  std::map<std::string, int> expected_counts;  ///< How often a rule or a pass must apply.
  bool json = false;
  bool all = false;
};

int run(const Request& request);
int compile(const Request& request);
int steps(const Request& request);
int show(const Request& request);
int check(const Request& request);
int reduce(const Request& request);
int why_not(const Request& request);
int knobs();
int ops();

}  // namespace passlens::commands
