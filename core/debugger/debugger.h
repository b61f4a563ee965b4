#pragma once

#include "core/debugger/model.h"
#include "core/scripting/rule_file.h"
#include "core/triage/check.h"

namespace passlens {

/// One model under one pipeline, or one recording. While one thread compiles, any other may read the history.
class Debugger {
 public:
  /// Reads the files of rules, and runs them far enough to know that they load.
  Debugger(std::shared_ptr<const Model> model, PipelineOptions options);

  const std::shared_ptr<const Model>& model() const { return model_; }
  const PipelineOptions& options() const { return options_; }
  std::span<const RuleFile> rule_files() const { return rule_files_; }
  /// Every pass in the order in which it runs, whatever its knob says. It is there to be read, and not to be run.
  const Pipeline& plan() const { return plan_; }
  std::shared_ptr<const History> history() const {
    const std::optional<Recording>& recording = model_->recording;
    return recording ? recording->history : history_;
  }

  /// Runs the pipeline. Call it once. A recording has its steps already.
  Compilation compile(std::stop_token stop = {});
  /// Runs the same pipeline on another graph.
  std::pair<std::shared_ptr<const History>, Ending> compile_other(const Snapshot& graph,
                                                                  const std::multiset<int>& skipped_steps,
                                                                  std::stop_token stop) const;

  triage::Report check(const Ending& ending, const triage::CheckOptions& options) const;
  /// What each rule that could apply to a node says, whatever its knob.
  std::vector<Answer> why_not(const Snapshot& graph, NodeId node) const;

  /// The nodes that cannot be evaluated, after the last step so far.
  std::vector<NodeVersion> problems() const;
  /// Whether the pipeline has a pass or a rule of this name.
  bool knows(std::string_view name) const;
  /// The sentence of the step's rule, or nothing.
  std::string_view legal_when(const Step& step) const;
  /// The text of a file that a Source names, if it is at hand.
  std::optional<std::string> source_text(std::string_view file) const;

  /// The format that the pipeline leads to, or else the one that the model's usual pipeline does.
  const FileFormat& result_format() const;
  /// Writes the graph after the last step in the format that the suffix names, or else in that one.
  void export_model(const Path& path) const;
  /// Checks every step first, unless there is a report already.
  void record(const Path& path, const Compilation& compilation, std::optional<triage::Report> report,
              triage::CheckOptions options = {}) const;
  /// Throws if `output` is the model, an input or a file of rules.
  void refuse_to_overwrite(const Path& output) const;

 private:
  /// With every pass, whatever its knob says. Scripts start afresh in each, so threads need not share one.
  Pipeline whole_pipeline() const;

  std::shared_ptr<const Model> model_;
  PipelineOptions options_;
  std::vector<RuleFile> rule_files_;
  Pipeline plan_;
  Texts legal_when_;
  Pipeline pipeline_;
  std::map<int, HandStep> hand_steps_;
  std::shared_ptr<History> history_;
};

}  // namespace passlens
