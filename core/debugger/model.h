#pragma once

#include "core/debugger/options.h"
#include "core/formats/formats.h"
#include "core/recording/recording.h"

namespace passlens {

/// A model and its inputs, read once. Nothing here goes back to a file, so the files may change or vanish.
struct Model {
  explicit Model(ModelOptions given_options);

  /// The given tensors, and generated ones if none was given or a seed was. A recording brings its own.
  NamedTensors inputs() const;
  /// False if an input has neither a tensor nor even a rank.
  bool can_make_inputs() const;
  /// Writes a graph that was cut out of this model, in the model's own format.
  void write_part(const Path& path, const Snapshot& part) const { format->write(path, {part}); }
  /// That of such a file, such as ".pb".
  std::string suffix() const { return std::string(format->suffixes.front()); }

  ModelOptions options;
  Snapshot graph;
  std::optional<Recording> recording;        ///< If that is what the file is.
  std::optional<tflite::Envelope> envelope;  ///< If the model came as TFLite or Circle.
  const FileFormat* format = nullptr;        ///< The one that the model came in, even if it was recorded since.
  NamedTensors given_inputs;
  std::vector<std::string> notes;  ///< What the user should be told about the inputs.
};

}  // namespace passlens
