#pragma once

#include "core/debugger/options.h"

namespace passlens {

/// `passlens --export`, which opens no window.
struct ExportCommand {
  void run(const ModelOptions& model, const PipelineOptions& pipeline) const;

  Path file;
  /// By default the first finding of a check, or else the model with its types inferred.
  std::optional<int> step;
  bool checks = false;
  std::size_t memory_budget = 0;
};

}  // namespace passlens
