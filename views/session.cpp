#include "views/session.h"

#include <QElapsedTimer>

#include "core/debugger/values.h"
#include "core/ir/text.h"
#include "core/layout/layouter.h"
#include "views/text.h"

namespace passlens::views {

/// One run of a pipeline, and its readers. Each reader is made and used only by its own worker.
struct Session::Run {
  Run(std::shared_ptr<const Model> model, PipelineOptions options) : debugger(std::move(model), std::move(options)) {}

  template <class Reader, class... Arguments>
  static Reader& made(std::unique_ptr<Reader>& reader, const Arguments&... arguments) {
    if (!reader) reader = std::make_unique<Reader>(arguments...);
    return *reader;
  }

  Debugger debugger;
  std::unique_ptr<layout::Layouter> layouter;
  std::unique_ptr<Cursor> inspector_cursor;
  std::unique_ptr<Values> values;
};

Session::Session(std::size_t memory_budget, QObject* parent) : QObject(parent), memory_budget_(memory_budget) {
  connect(&step_poll_, &QTimer::timeout, this, &Session::collect_steps);
}

const Debugger* Session::debugger() const { return run_ ? &run_->debugger : nullptr; }

bool Session::is_drawn() const { return !is_waiting_for_step_ && drawn_step_ == step_ && !inspector_.is_busy(); }

bool Session::is_idle() const {
  const std::array workers{&compiler_, &layout_, &inspector_, &evaluator_, &exporter_};
  return std::ranges::none_of(workers, &Worker::is_busy);
}

Worker::Failure Session::report_failure() {
  return [this](const QString& message) { Q_EMIT failed(message); };
}

void Session::open(ModelOptions model, PipelineOptions pipeline, std::optional<int> step) {
  wanted_step_ = step;
  const QString name = qt_path(model.file.filename());
  start([options = std::move(model)] { return std::make_shared<const Model>(options); }, std::move(pipeline));
  Q_EMIT activity_changed(tr("Reading %1").arg(name));
}

void Session::start(const std::function<std::shared_ptr<const Model>()>& get_model, PipelineOptions pipeline) {
  is_compiling_ = true;
  const auto job = [this, get_model, pipeline = std::move(pipeline)](const Worker::Context& context) {
    const auto run = std::make_shared<Run>(get_model(), pipeline);
    context.report([this, run] { adopt(run); });
    const Compilation compilation = run->debugger.compile(context.stop);
    const std::vector<NodeVersion> problems = run->debugger.problems();
    context.report([this, compilation, problems] {
      compilation_ = compilation;
      finish_compiling();
      Q_EMIT compiled(problems);
    });
  };
  compiler_.start(job, [this](const QString& message) {
    finish_compiling();
    Q_EMIT failed(message);
  });
}

void Session::adopt(std::shared_ptr<Run> run) {
  for (Worker* worker : {&layout_, &inspector_, &evaluator_}) worker->cancel();
  // Taking a long history apart takes longer than a frame.
  QThreadPool::globalInstance()->start([old = std::exchange(run_, std::move(run))] {});
  compilation_.reset();
  step_count_ = step_ = 0;
  drawn_step_ = -1;
  selection_ = {};
  is_waiting_for_step_ = true;
  Q_EMIT opened();
  Q_EMIT activity_changed(tr("Compiling"));
  for (const std::string& note : debugger()->model()->notes) Q_EMIT noted(qt(note));
  step_poll_.start(4);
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
  const bool has_arrived = wanted_step_ ? *wanted_step_ <= step_count_ : inferred < step_count_;
  if (!has_arrived && is_compiling_) return;
  if (wanted_step_ > step_count_)
    Q_EMIT failed(tr("there is no step %1: the last is %2").arg(*wanted_step_).arg(step_count_));
  go_to(wanted_step_.value_or(inferred));
}

void Session::finish_compiling() {
  is_compiling_ = false;
  collect_steps();
  step_poll_.stop();
  Q_EMIT activity_changed({});
}

void Session::cancel() {
  compiler_.cancel();
  evaluator_.cancel();
  wanted_step_.reset();
  finish_compiling();
  Q_EMIT noted(tr("Stopped"));
}

void Session::go_to(int step) {
  step = std::clamp(step, 0, step_count_);
  if (!run_ || (step == step_ && !is_waiting_for_step_)) return;
  if (std::exchange(is_waiting_for_step_, false)) step_poll_.setInterval(100);
  step_ = step;
  show(no_node);
  inspect({});
  Q_EMIT step_changed();
}

void Session::show(NodeId anchor) {
  const auto job = [this, run = run_, step = step_, anchor](const Worker::Context& context) {
    constexpr std::size_t pieces_between_checks = 2;
    constexpr qint64 milliseconds_between_scenes = 40;
    layout::Layouter& layouter = Run::made(run->layouter, run->debugger.history());
    const auto publish = [&](layout::Scene scene, bool is_refinement) {
      context.report([this, shared = std::make_shared<const layout::Scene>(std::move(scene)), is_refinement] {
        drawn_step_ = shared->step;
        Q_EMIT scene_changed(shared, is_refinement);
      });
    };
    publish(layouter.show(step, anchor), false);
    QElapsedTimer since_published;
    since_published.start();
    bool has_news = false;
    while (!context.stop.stop_requested() && layouter.extend(pieces_between_checks)) {
      has_news = !since_published.hasExpired(milliseconds_between_scenes);
      if (has_news) continue;
      publish(layouter.scene(), true);
      since_published.restart();
    }
    if (has_news) publish(layouter.scene(), true);
  };
  layout_.start(job, report_failure());
}

void Session::select(ValueId value) {
  if (run_) inspect(value);
}

void Session::reveal(NodeId node) {
  if (!run_) return;
  show(node);
  inspect({node});
}

void Session::inspect(ValueId value) {
  evaluator_.cancel();
  const auto job = [this, run = run_, number = step_, value](const Worker::Context& context) {
    Cursor& cursor = Run::made(run->inspector_cursor, run->debugger.history());
    cursor.seek(number);
    const Step* shown = number > 0 ? &cursor.history().step(number) : nullptr;
    const QString edit = shown != nullptr ? qt(spell(cursor.graph(), *shown, shown->main_edit())) : QString();
    context.report(
        [this, edit,
         inspection = passlens::inspect(cursor, value ? passlens::select(cursor, value) : select_rewrite(cursor))] {
          selection_ = inspection.selection;
          Q_EMIT step_spelled(edit);
          Q_EMIT inspected(inspection);
        });
  };
  inspector_.start(job, report_failure());
}

void Session::compute(const Selection& value) {
  const auto job = [this, run = run_, number = step_, value, budget = memory_budget_](const Worker::Context& context) {
    // Someone who holds a key down wants to see the graph move, and both cores should go to that.
    for (int waited = 0; waited < 8; ++waited, QThread::msleep(10)) stop_if_requested(context.stop);
    Values& values = Run::made(run->values, run->debugger.model(), run->debugger.history(), budget);
    ValueReport report;
    for (const auto& [side, id] : {std::pair(layout::before, value.before), std::pair(layout::after, value.after)}) {
      if (!id) continue;
      try {
        values.seek(side == layout::before ? std::max(number - 1, 0) : number);
        report.sides[side].tensor = values.compute(id, context.stop);
      } catch (const Error& error) {
        report.sides[side].error = QString::fromUtf8(error.what());
      }
    }
    report.summarize();
    context.report([this, report] { Q_EMIT value_computed(report); });
  };
  evaluator_.start(job, report_failure());
}

void Session::export_model(const Path& path) {
  const auto job = [this, run = run_, path](const Worker::Context& context) {
    run->debugger.export_model(path);
    context.report([this, path] { Q_EMIT noted(tr("Wrote %1").arg(qt_path(path))); });
  };
  exporter_.start(job, report_failure());
}

void ValueReport::summarize() {
  for (Side& side : sides) {
    if (side.tensor) side.statistics = statistics_of(side.tensor);
  }
  const auto& [was, is] = sides;
  if (!was.tensor || !is.tensor || was.tensor.dims() != is.tensor.dims()) return;
  difference = passlens::difference(was.tensor, is.tensor);
  worst_element = largest_element(difference);
}

}  // namespace passlens::views
