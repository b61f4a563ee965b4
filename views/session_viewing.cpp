#include <QElapsedTimer>

#include "core/ir/text.h"
#include "views/session_run.h"
#include "views/text.h"

namespace passlens::views {

bool Session::is_drawn() const { return !is_waiting_for_step_ && drawn_step_ == step_ && !inspector_.is_busy(); }

void Session::go_to(int step) {
  step = std::clamp(step, 0, step_count_);
  if (!run_ || (step == step_ && !is_waiting_for_step_)) return;
  if (std::exchange(is_waiting_for_step_, false)) step_poll_.setInterval(100);
  step_ = step;
  is_selection_chosen_ = false;
  const triage::Finding* finding = finding_at(step);
  show(no_node);
  inspect(finding != nullptr ? finding->value.after : ValueId());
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
  is_selection_chosen_ = true;
  if (run_) inspect(value);
}

void Session::reveal(NodeId node) {
  if (!run_) return;
  show(node);
  select({node});
}

void Session::highlight(std::vector<NodeId> nodes) {
  highlighted_ = std::move(nodes);
  Q_EMIT highlight_changed();
}

void Session::inspect(ValueId value) {
  inspect([value](const Snapshot& /*graph*/) { return value; });
}

void Session::inspect(const std::function<ValueId(const Snapshot&)>& choose) {
  highlighted_.clear();
  evaluator_.cancel();
  questioner_.cancel();
  const auto job = [this, run = run_, number = step_, choose](const Worker::Context& context) {
    Cursor& cursor = Run::made(run->inspector_cursor, run->debugger.history());
    cursor.seek(number);
    const ValueId value = choose(cursor.graph());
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
    ValueReport report{.sides = {{{tr("Before")}, {tr("After")}}}};
    for (const auto& [side, id] : {std::pair(layout::before, value.before), std::pair(layout::after, value.after)}) {
      if (!id) continue;
      try {
        const Snapshot& graph = values.seek(side == layout::before ? std::max(number - 1, 0) : number);
        report.sides[side].tensor = values.compute(id, context.stop);
        report.sides[side].quantization = graph.type(id).quantization;
      } catch (const Error& error) {
        report.sides[side].error = QString::fromUtf8(error.what());
      }
    }
    report.summarize(context.stop);
    context.report([this, report] { Q_EMIT value_computed(report); });
  };
  evaluator_.start(job, report_failure());
}

void Session::ask_why_not() {
  if (!selection_) return;
  const auto job = [this, run = run_, number = step_, selection = selection_](const Worker::Context& context) {
    Cursor& cursor = Run::made(run->questioner_cursor, run->debugger.history());
    cursor.seek(selection.after ? number : number - 1);
    const NodeId node = (selection.after ? selection.after : selection.before).node;
    context.report([this, answers = run->debugger.why_not(cursor.graph(), node)] { Q_EMIT answered(answers); });
  };
  questioner_.start(job, report_failure());
}

}  // namespace passlens::views
