#pragma once

#include <QFileSystemWatcher>
#include <QObject>
#include <QTimer>
#include <atomic>

#include "core/debugger/debugger.h"
#include "core/debugger/inspection.h"
#include "core/debugger/rewrites.h"
#include "core/debugger/trail.h"
#include "core/debugger/watch.h"
#include "core/layout/scene.h"
#include "views/session/saver.h"
#include "views/values/value_report.h"

namespace passlens::layout {
class Layouter;
}

namespace passlens::views {

/// The window's one door to the compiler: an open model, the step that is shown, and what is selected there. Every
/// call returns at once. The work happens on other threads, and comes back as signals.
class Session : public QObject {
  Q_OBJECT

 public:
  explicit Session(std::size_t memory_budget, QObject* parent = nullptr);

  // session.cpp: running the pipeline.

  /// Shows `step` once the compiler has got there; by default, the model with its types inferred.
  void open(ModelOptions model, PipelineOptions pipeline, std::optional<int> step = {});
  /// Shows a model that has been read already, and runs no pass on it.
  void open_as_it_is(std::shared_ptr<const Model> model);
  /// Runs the open model under other options, and returns to the same rewrite, or to the same number.
  void run_again(PipelineOptions pipeline);
  /// Opens the same model with other inputs, and returns to the same rewrite and selection.
  void change_inputs(ModelOptions model);
  void skip_step(int number);
  /// Runs the pipeline again with the rule applied to the selected node, and shows that step.
  void apply_by_hand(std::string_view rule);
  /// Stops loading, compiling, checking and computing. What has arrived stays.
  void cancel();
  void export_model(const Path& path);
  /// Every file that the user asks for goes through here, so that none replaces an input.
  void save(const Path& path, Saver::Write write);
  Saver& saver() { return saver_; }

  /// Null while no model is open.
  const Debugger* debugger() const;
  /// Null until the pipeline has ended.
  const Compilation* compilation() const { return compilation_ ? &*compilation_ : nullptr; }
  bool is_compiling() const { return is_compiling_; }
  bool is_idle() const;
  /// For a panel's own slow work. It counts for `is_idle`, and a new run cancels its job.
  Worker& add_worker() { return panel_workers_.emplace_back(); }
  std::size_t memory_budget() const { return memory_budget_; }
  int step_count() const { return step_count_; }
  const Step& step(int number) const { return debugger()->history()->step(number); }

  // session_viewing.cpp and session_layout.cpp: looking at one step.

  /// The last of those that are shown.
  int current_step() const { return step_; }
  void go_to(int step) { show_steps({step, step}); }
  /// Shows the graph before the first of them beside the graph after the last.
  void show_steps(StepRange range);
  StepRange shown_range() const { return shown_ ? shown_->range() : StepRange(); }
  /// Null until a step is shown.
  const std::shared_ptr<const ShownSteps>& shown_steps() const { return shown_; }
  /// Whether the step that is shown is laid out and inspected.
  bool is_drawn() const;
  const Selection& selection() const { return selection_; }
  /// From then on the selection follows the value from step to step. Without one, it is each step's rewrite.
  void select(ValueId value);
  /// What `select` was given.
  ValueId followed() const { return trail_ ? trail_->value() : ValueId(); }
  /// Brings the node into view and lights it up, and leaves the selection alone.
  void point_out(NodeId node);
  /// Selects the node, and brings it into view.
  void reveal(NodeId node);
  /// These strips of the scene are in view, and so are laid out before any other.
  void look_at(std::size_t first, std::size_t last);
  const layout::Detail& detail() const { return detail_; }
  void set_detail(layout::Detail detail);
  /// Whether a scene holds only what is near the rewrite, or near the node that was revealed.
  void set_only_neighbourhood(bool is_only);
  /// Tells every panel of the step and the selection once more.
  void show_again();
  void compute(const Selection& value);
  /// Those in which values inside loops are read, as `Values` takes them.
  const Ints& iterations() const { return iterations_; }
  void choose_iterations(Ints iterations);
  /// Asks the rules about the selected node.
  void ask_why_not();
  /// Nodes that light up until the selection changes, such as those that a rule matched before it declined.
  std::span<const NodeId> highlighted() const { return highlighted_; }
  void highlight(std::vector<NodeId> nodes);

  // session_triage.cpp: checking.

  /// Checks every step, unless that has been done, and shows the first finding after the one that is shown.
  void run_to_bad_rewrite();
  /// Checks every step, of this run and of later ones, and stays where it is.
  void check();
  /// As far as the check has got.
  const triage::Report& report() const { return report_; }
  bool has_whole_report() const { return has_whole_report_; }
  /// Null if there is none.
  const triage::Finding* finding_at(int step) const;
  void show_finding(const triage::Finding& finding);
  /// Like `compute`, for the tensors on which the finding was made.
  void present(const triage::Finding& finding);
  void reduce(const triage::Finding& finding, const Path& folder);
  void save_recording(const Path& path);

 Q_SIGNALS:
  void activity_changed(const QString& what);
  /// The user has told all work to stop.
  void stopped();
  void failed(const QString& message);
  void noted(const QString& message);
  /// A new history has begun, for a new model or for the same one.
  void opened(bool is_same_model);
  void steps_arrived();
  /// `problems` are the nodes that cannot be evaluated.
  void compiled(const std::vector<passlens::NodeVersion>& problems);
  /// After `compiled`, if the same model has run before.
  void runs_compared(const passlens::RunDifference& difference);
  void step_changed();
  void highlight_changed();
  void step_spelled(const QString& edit);
  /// If `is_refinement`, it is the same picture with more of its pieces.
  void scene_changed(const std::shared_ptr<const passlens::layout::Scene>& scene, bool is_refinement);
  void inspected(const passlens::Inspection& inspection);
  void value_computed(const passlens::views::ValueReport& report);
  void answered(const std::vector<passlens::Answer>& answers);
  void verdicts_arrived();
  void finding_shown(const passlens::triage::Finding& finding);
  /// The outcome of a check or of a reduction, which the user is waiting for.
  void concluded(const QString& message);

 private:
  struct Run;
  struct alignas(8) Strips {
    std::uint32_t first;
    std::uint32_t last;
  };
  /// Where the user was before the pipeline ran again.
  struct Place {
    int step = 0;
    Rewrite rewrite;
    std::optional<Watch> followed;  ///< If they chose a node themselves.
  };

  void start(const std::function<std::shared_ptr<const Model>()>& get_model, PipelineOptions pipeline,
             const std::shared_ptr<const History>& earlier_run = nullptr);
  void restart(PipelineOptions pipeline, const std::shared_ptr<const History>& earlier_run);
  void adopt(std::shared_ptr<Run> run);
  void collect_steps();
  void finish_compiling();
  Place current_place() const;
  void return_to(const Place& place);
  void watch_rule_files();
  void reload_rules();
  void show(NodeId anchor);
  void publish(const Worker::Context& context, layout::Scene scene, int step, bool is_refinement);
  void complete_scene(const Worker::Context& context, layout::Layouter& layouter, int step);
  /// Absent unless the selection follows a value.
  ValueId followed_here();
  /// By default, the rewrite.
  void inspect(ValueId value);
  void start_check();
  void take_verdicts(const triage::Report& news, bool is_whole);
  void go_on_to_finding();
  Worker::Failure report_failure();

  std::size_t memory_budget_;
  ModelOptions requested_model_;
  PipelineOptions requested_pipeline_;
  std::shared_ptr<Run> run_;
  std::shared_ptr<const History> untouched_run_;  ///< The latest with no step skipped or taken by hand.
  std::optional<Compilation> compilation_;
  bool is_compiling_ = false;
  int step_count_ = 0;
  QTimer step_poll_;
  QFileSystemWatcher rule_watcher_;
  QTimer reload_delay_;

  int step_ = 0;
  std::shared_ptr<const ShownSteps> shown_;
  int drawn_step_ = -1;
  bool is_waiting_for_step_ = false;
  std::optional<int> wanted_step_;
  std::optional<Place> wanted_place_;
  Selection selection_;
  Ints iterations_;
  std::optional<Trail> trail_;
  int steps_on_trail_ = 0;  ///< How long the history was when the trail was traced.
  std::vector<NodeId> highlighted_;
  layout::Detail detail_;
  bool is_only_neighbourhood_ = false;
  std::atomic<Strips> in_view_;  ///< The layout worker reads it.

  triage::Report report_;
  bool wants_check_ = false;
  bool has_whole_report_ = false;
  std::optional<int> wants_finding_after_;

  // Last, so that they stop before anything that their jobs report to is gone.
  Worker compiler_;
  Worker layout_;
  Worker inspector_;
  Worker evaluator_;
  Worker questioner_;
  Worker checker_;
  Worker reducer_;
  Saver saver_;
  std::deque<Worker> panel_workers_;
};

}  // namespace passlens::views
