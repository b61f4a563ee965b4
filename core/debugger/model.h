#pragma once

#include "core/debugger/options.h"
#include "core/eval/inputs.h"

namespace passlens {

/// A model and its inputs, read once. Nothing here goes back to a file, so the files may change or vanish.
struct Model {
  explicit Model(ModelOptions given_options);

  /// The given tensors, and generated ones if none was given or a seed was.
  NamedTensors inputs() const;

  ModelOptions options;
  Snapshot graph;
  NamedTensors given_inputs;
  std::vector<std::string> notes;  ///< What the user should be told about the inputs.
};

}  // namespace passlens
