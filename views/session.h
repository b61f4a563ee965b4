#pragma once

#include <QObject>
#include <QTimer>

#include "core/debugger/debugger.h"
#include "core/debugger/inspection.h"
#include "core/eval/statistics.h"
#include "core/layout/scene.h"
#include "views/worker.h"

namespace passlens::views {

/// A value on both sides of a step.
struct ValueReport {
  struct Side {
    Tensor tensor;
    Statistics statistics;
    QString error;
  };

  /// Fills in all the rest from the two tensors.
  void summarize();

  layout::PerSide<Side> sides;
  Tensor difference;  ///< None unless both sides have one shape.
  Int worst_element = 0;
};

/// The window's one door to the compiler: an open model, the step that is shown, and what is selected there. Every
/// call returns at once. The work happens on other threads, and comes back as signals.
class Session : public QObject {
  Q_OBJECT

 public:
  explicit Session(std::size_t memory_budget, QObject* parent = nullptr);

  /// Shows `step` once the compiler has got there; by default, the model with its types inferred.
  void open(ModelOptions model, PipelineOptions pipeline, std::optional<int> step = {});
  /// Stops loading, compiling and computing. The steps so far stay.
  void cancel();

  /// Null while no model is open.
  const Debugger* debugger() const;
  /// Null until the pipeline has ended.
  const Compilation* compilation() const { return compilation_ ? &*compilation_ : nullptr; }
  bool is_compiling() const { return is_compiling_; }
  /// Whether the step that is shown is laid out and inspected.
  bool is_drawn() const;
  bool is_idle() const;

  int step_count() const { return step_count_; }
  const Step& step(int number) const { return debugger()->history()->step(number); }
  int current_step() const { return step_; }
  void go_to(int step);

  const Selection& selection() const { return selection_; }
  void select(ValueId value);
  /// Selects the node, and brings it into view.
  void reveal(NodeId node);
  void compute(const Selection& value);
  void export_model(const Path& path);

 Q_SIGNALS:
  void activity_changed(const QString& what);
  void failed(const QString& message);
  void noted(const QString& message);
  void opened();
  void steps_arrived();
  /// `problems` are the nodes that cannot be evaluated.
  void compiled(const std::vector<passlens::NodeVersion>& problems);
  void step_changed();
  void step_spelled(const QString& edit);
  /// If `is_refinement`, it is the same picture with more of its pieces.
  void scene_changed(const std::shared_ptr<const passlens::layout::Scene>& scene, bool is_refinement);
  void inspected(const passlens::Inspection& inspection);
  void value_computed(const passlens::views::ValueReport& report);

 private:
  struct Run;

  void start(const std::function<std::shared_ptr<const Model>()>& get_model, PipelineOptions pipeline);
  void adopt(std::shared_ptr<Run> run);
  void collect_steps();
  void finish_compiling();
  void show(NodeId anchor);
  void inspect(ValueId value);
  Worker::Failure report_failure();

  std::size_t memory_budget_;
  std::shared_ptr<Run> run_;
  std::optional<Compilation> compilation_;
  bool is_compiling_ = false;
  int step_count_ = 0;
  int step_ = 0;
  int drawn_step_ = -1;
  bool is_waiting_for_step_ = false;
  std::optional<int> wanted_step_;
  Selection selection_;
  QTimer step_poll_;

  Worker compiler_;
  Worker layout_;
  Worker inspector_;
  Worker evaluator_;
  Worker exporter_;
};

}  // namespace passlens::views
