#pragma once

#include "core/debugger/model.h"
#include "core/passes/compiler.h"

namespace passlens {

/// One model under one pipeline. While one thread compiles, any other may read the history.
class Debugger {
 public:
  Debugger(std::shared_ptr<const Model> model, PipelineOptions options);

  const std::shared_ptr<const Model>& model() const { return model_; }
  const PipelineOptions& options() const { return options_; }
  /// With every pass, whatever its knob says.
  const Pipeline& whole_pipeline() const { return whole_pipeline_; }
  std::shared_ptr<const History> history() const { return history_; }

  /// Runs the pipeline. Call it once.
  Compilation compile(std::stop_token stop = {});

  /// The nodes that cannot be evaluated, after the last step so far.
  std::vector<NodeVersion> problems() const;
  /// A rule's sentence, or nothing.
  std::string_view legal_when(std::string_view rule) const;
  /// The text of a file that a Source names, if it is at hand.
  std::optional<std::string_view> source_text(std::string_view file) const;

  /// Writes the graph after the last step as a `.tflite` file.
  void export_model(const Path& path) const;

 private:
  std::shared_ptr<const Model> model_;
  PipelineOptions options_;
  Pipeline whole_pipeline_;
  Pipeline pipeline_;
  std::shared_ptr<History> history_;
};

}  // namespace passlens
