#pragma once

#include "core/triage/compare/judge.h"

namespace passlens::pairing {

/// One of the two models.
struct Given {
  Snapshot graph;
  NamedTensors inputs = {};  ///< Each input needs a tensor in one of the two models, or else gets a generated one.
  NamedTensors saved = {};   ///< Inner tensors and outputs. They stand in for ops that cannot be evaluated.
};

struct Options {
  std::vector<Both<std::string>> pins = {};  ///< The names of tensors that are the same one.
  Allowance allowance = {};
  std::uint64_t seed = 0;
  std::size_t memory_budget = std::size_t{1} << 30U;
  std::stop_token stop = {};
};

/// Pairs the tensors of two models, and finds where they first differ.
Report compare_models(Both<Given> models, const Options& options);

/// The same for a model, as A, and the tensors that were saved while a device ran it, as B.
Report compare_with_saved(const Given& model, const Options& options);

}  // namespace passlens::pairing
