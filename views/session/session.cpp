#include "views/session/session.h"

#include <QFileInfo>

#include "core/ir/chronicle.h"
#include "core/ir/text.h"
#include "views/session/session_run.h"
#include "views/style/text.h"
#include "views/window/panels.h"

namespace passlens::views {

Session::Session(std::size_t memory_budget, QObject* parent) : QObject(parent), memory_budget_(memory_budget) {
  connect(&step_poll_, &QTimer::timeout, this, &Session::collect_steps);
  // An editor may save in several writes.
  reload_delay_.setSingleShot(true);
  reload_delay_.setInterval(120);
  connect(&rule_watcher_, &QFileSystemWatcher::fileChanged, &reload_delay_, qOverload<>(&QTimer::start));
  connect(&reload_delay_, &QTimer::timeout, this, &Session::reload_rules);
  connect(&saver_, &Saver::activity_changed, this, &Session::activity_changed);
  connect(&saver_, &Saver::saved, this, &Session::noted);
  connect(&saver_, &Saver::failed, this, &Session::failed);
}

const Debugger* Session::debugger() const { return run_ ? &run_->debugger : nullptr; }

bool Session::is_idle() const {
  const std::array workers{&compiler_, &layout_, &inspector_, &evaluator_, &questioner_, &checker_, &reducer_};
  return std::ranges::none_of(workers, &Worker::is_busy) && std::ranges::none_of(panel_workers_, &Worker::is_busy) &&
         !saver_.is_busy();
}

Worker::Failure Session::report_failure() {
  return [this](const QString& message) {
    Q_EMIT activity_changed({});
    Q_EMIT failed(message);
  };
}

void Session::open(ModelOptions model, PipelineOptions pipeline, std::optional<int> step) {
  requested_model_ = std::move(model);
  wanted_step_ = step;
  wanted_place_.reset();
  wants_check_ = false;
  start([options = requested_model_] { return std::make_shared<const Model>(options); }, std::move(pipeline));
  Q_EMIT activity_changed(tr("Reading %1").arg(qt_path(requested_model_.file.filename())));
}

void Session::open_as_it_is(std::shared_ptr<const Model> model) {
  requested_model_ = model->options;
  wanted_step_ = 0;
  start([model = std::move(model)] { return model; }, {.name = "none"});
}

void Session::run_again(PipelineOptions pipeline) {
  restart(std::move(pipeline), compilation_ ? debugger()->history() : nullptr);
}

void Session::change_inputs(ModelOptions model) {
  const Place place = current_place();
  open(std::move(model), debugger()->options());
  wanted_place_ = place;
}

void Session::restart(PipelineOptions pipeline, const std::shared_ptr<const History>& earlier_run) {
  if (debugger()->model()->recording) {
    Q_EMIT failed(tr("A recording replays its own steps. Open the model to run the pipeline again."));
    return;
  }
  requested_model_ = debugger()->model()->options;
  wanted_step_.reset();
  if (!is_waiting_for_step_) wanted_place_ = current_place();
  start([model = debugger()->model()] { return model; }, std::move(pipeline), earlier_run);
}

void Session::skip_step(int number) {
  if (number < 1) return;
  PipelineOptions pipeline = debugger()->options();
  const bool was_by_hand = pipeline.hand_steps.erase(number) > 0;
  if (pipeline.forget_steps_from(number + 1)) Q_EMIT noted(tr("Later skips and steps by hand are undone."));
  if (!was_by_hand) pipeline.skipped_steps.insert(number);
  run_again(std::move(pipeline));
}

void Session::apply_by_hand(std::string_view rule) {
  // A node that the step removed can only be rewritten instead of that step.
  const int number = selection_.after ? step_ + 1 : shown_range().first;
  const NodeVersion node =
      debugger()->history()->latest((selection_.after ? selection_.after : selection_.before).node);
  PipelineOptions pipeline = debugger()->options();
  if (pipeline.forget_steps_from(number)) Q_EMIT noted(tr("Later skips and steps by hand are undone."));
  pipeline.hand_steps[number] = {std::string(rule), label(*node)};
  run_again(std::move(pipeline));
  wanted_step_ = number;
}

void Session::watch_rule_files() {
  // Saving by renaming ends a watch, so it is set up again each time.
  if (!rule_watcher_.files().isEmpty()) rule_watcher_.removePaths(rule_watcher_.files());
  for (const Path& file : requested_pipeline_.rule_files) {
    if (QFileInfo::exists(qt_path(file)) && !is_plugin(file)) rule_watcher_.addPath(qt_path(file));
  }
}

void Session::reload_rules() {
  // Under other rules the same number is another step, and a skip that stayed would hide an innocent rewrite.
  if (requested_pipeline_.forget_steps_from(1))
    Q_EMIT noted(tr("The rules have changed, so skips and steps by hand are undone."));
  if (run_ && debugger()->model()->options.file == requested_model_.file) {
    restart(requested_pipeline_, untouched_run_);
  } else {
    open(requested_model_, requested_pipeline_);
  }
}

void Session::start(const std::function<std::shared_ptr<const Model>()>& get_model, PipelineOptions pipeline,
                    const std::shared_ptr<const History>& earlier_run) {
  requested_pipeline_ = std::move(pipeline);
  watch_rule_files();
  is_compiling_ = true;
  const auto job = [this, get_model, earlier_run, options = requested_pipeline_](const Worker::Context& context) {
    const auto run = std::make_shared<Run>(get_model(), options);
    context.report([this, run] { adopt(run); });
    const Compilation compilation = run->debugger.compile(context.stop);
    context.report([this, compilation, problems = run->debugger.problems()] {
      compilation_ = compilation;
      const PipelineOptions& used = debugger()->options();
      if (used.skipped_steps.empty() && used.hand_steps.empty())
        retire(std::exchange(untouched_run_, debugger()->history()));
      finish_compiling();
      Q_EMIT compiled(problems);
      if (wants_check_ && !has_whole_report_) start_check();
    });
    const History& history = *run->debugger.history();
    if (earlier_run)
      context.report([this, difference = compare_runs(*earlier_run, history)] { Q_EMIT runs_compared(difference); });
    stop_if_requested(context.stop);
    history.chronicle().read_up_to(history.size());  // Or else the first long jump would have to.
  };
  compiler_.start(job, [this](const QString& message) {
    finish_compiling();
    Q_EMIT failed(message);
  });
}

void Session::adopt(std::shared_ptr<Run> run) {
  for (Worker* worker : {&layout_, &inspector_, &evaluator_, &questioner_, &checker_}) worker->cancel();
  const bool is_same_model = run_ && debugger()->model() == run->debugger.model();
  for (Worker& worker : panel_workers_) worker.cancel();
  retire(std::exchange(shown_, nullptr));
  retire(std::exchange(run_, std::move(run)));
  if (!is_same_model) retire(std::exchange(untouched_run_, nullptr));
  const std::optional<Recording>& recording = debugger()->model()->recording;
  compilation_.reset();
  step_count_ = step_ = 0;
  drawn_step_ = -1;
  selection_ = {};
  trail_.reset();
  is_waiting_for_step_ = true;
  has_whole_report_ = recording && recording->report;
  report_ = recording ? recording->report.value_or(triage::Report()) : triage::Report();
  wants_finding_after_.reset();
  Q_EMIT opened(is_same_model);
  Q_EMIT verdicts_arrived();
  Q_EMIT activity_changed(tr("Compiling"));
  for (const std::string& note : debugger()->model()->notes) Q_EMIT noted(qt(note));
  step_poll_.start(4);
}

Session::Place Session::current_place() const {
  const History& history = *debugger()->history();
  return {step_, step_ > 0 ? rewrite_at(history, step_) : Rewrite(),
          followed() ? std::optional(Watch(history, followed())) : std::nullopt};
}

void Session::return_to(const Place& place) {
  const History& history = *debugger()->history();
  go_to(find_rewrite(history, place.rewrite, place.step));
  const ValueId value = place.followed ? place.followed->find_in(history) : ValueId();
  if (!value) return;
  select(value);
  show(followed_here().node);
}

void Session::collect_steps() {
  if (!run_) return;
  if (const int count = debugger()->history()->size(); count != step_count_) {
    step_count_ = count;
    Q_EMIT steps_arrived();
  }
  if (!is_waiting_for_step_) return;
  int inferred = 0;
  while (inferred < step_count_ && step(inferred + 1).root == no_node) ++inferred;
  const bool has_arrived = wanted_step_ ? *wanted_step_ <= step_count_ : !wanted_place_ && inferred < step_count_;
  if (!has_arrived && is_compiling_) return;
  if (wanted_step_ && !has_arrived)
    Q_EMIT failed(tr("there is no step %1: the last is %2").arg(*wanted_step_).arg(step_count_));
  if (!wanted_step_ && !report_.findings.empty()) {
    show_finding(report_.findings.front());
  } else if (wanted_place_ && !wanted_step_) {
    return_to(*wanted_place_);
  } else {
    go_to(wanted_step_.value_or(inferred));
  }
}

void Session::finish_compiling() {
  is_compiling_ = false;
  collect_steps();
  step_poll_.stop();
  Q_EMIT activity_changed({});
}

void Session::cancel() {
  for (Worker* worker : {&compiler_, &evaluator_, &checker_, &reducer_}) worker->cancel();
  saver_.cancel();
  wanted_step_.reset();
  wants_check_ = false;
  Q_EMIT stopped();
  finish_compiling();
  Q_EMIT noted(tr("Stopped"));
}

void Session::export_model(const Path& path) {
  if (!compilation_ || compilation_->ending.kind != Ending::Kind::finished) {
    Q_EMIT failed(tr("The pipeline has not run to its end, so there is nothing to export."));
    return;
  }
  save(path, [run = run_, path](const std::stop_token&) { run->debugger.export_model(path); });
}

void Session::save(const Path& path, Saver::Write write) {
  saver_.save(path, [run = run_, path, write = std::move(write)](const std::stop_token& stop) {
    if (run) run->debugger.refuse_to_overwrite(path);
    write(stop);
  });
}

}  // namespace passlens::views
