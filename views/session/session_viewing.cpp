#include "core/ir/text.h"
#include "views/session/session_run.h"
#include "views/style/text.h"

namespace passlens::views {

bool Session::is_drawn() const { return !is_waiting_for_step_ && drawn_step_ == step_ && !inspector_.is_busy(); }

void Session::show_steps(StepRange range) {
  range.last = std::clamp(range.last, 0, step_count_);
  range.first = std::clamp(range.first, std::min(1, range.last), range.last);
  if (!run_ || (range == shown_range() && !is_waiting_for_step_)) return;
  if (std::exchange(is_waiting_for_step_, false)) step_poll_.setInterval(100);
  step_ = range.last;
  drawn_step_ = -1;
  shown_ = std::make_shared<const ShownSteps>(debugger()->history(), range);
  const triage::Finding* finding = shown_->is_merged() ? nullptr : finding_at(step_);
  const bool is_one_rewrite = step_ > 0 && !shown_->is_merged() && step(step_).root != no_node;
  show(is_one_rewrite ? no_node : followed_here().node);
  inspect(finding != nullptr && !followed() ? finding->value.after : followed_here());
  Q_EMIT step_changed();
}

ValueId Session::followed_here() {
  if (!trail_) return {};
  if (std::exchange(steps_on_trail_, step_count_) != step_count_) trail_ = Trail(*debugger()->history(), followed());
  return trail_->shown_in(shown_range());
}

void Session::set_detail(layout::Detail detail) {
  detail_ = detail;
  if (shown_) show(followed_here().node);
}

void Session::set_only_neighbourhood(bool is_only) {
  is_only_neighbourhood_ = is_only;
  if (shown_) show(followed_here().node);
}

void Session::show_again() {
  if (!shown_ || is_waiting_for_step_) return;
  if (!inspector_.is_busy()) inspect(selection_.either());
  Q_EMIT step_changed();
}

void Session::select(ValueId value) {
  if (!shown_) return;
  trail_ = value ? std::optional(Trail(*debugger()->history(), value)) : std::nullopt;
  steps_on_trail_ = step_count_;
  inspect(followed_here());
}

void Session::reveal(NodeId node) {
  if (!shown_) return;
  show(node);
  select({node});
}

void Session::point_out(NodeId node) {
  if (!shown_) return;
  show(node);
  highlight({node});
}

void Session::highlight(std::vector<NodeId> nodes) {
  highlighted_ = std::move(nodes);
  Q_EMIT highlight_changed();
}

void Session::inspect(ValueId value) {
  highlighted_.clear();
  evaluator_.cancel();
  questioner_.cancel();
  const auto job = [this, run = run_, shown = shown_, value](const Worker::Context& context) {
    const Moment now = shown->moment();
    const QString edit = qt(now.step() == nullptr ? ""
                            : shown->is_merged()  ? summarize_changes(*now.step())
                                                  : spell(now));
    const Selection chosen = value ? passlens::select(now, value) : Selection();
    context.report(
        [this, edit,
         inspection = passlens::inspect(now, chosen ? chosen : select_rewrite(now), *run->debugger.history())] {
          selection_ = inspection.selection;
          Q_EMIT step_spelled(edit);
          Q_EMIT inspected(inspection);
        });
  };
  inspector_.start(job, report_failure());
}

void Session::choose_iterations(Ints iterations) {
  iterations_ = std::move(iterations);
  show_again();
}

void Session::compute(const Selection& value) {
  const auto job = [this, run = run_, range = shown_range(), value, iterations = iterations_,
                    budget = memory_budget_](const Worker::Context& context) {
    hold_back(context);
    Values& values = Run::made(run->values, run->debugger.model(), run->debugger.history(), budget);
    values.choose_iterations(iterations);
    ValueReport report{.sides = {{{tr("Before")}, {tr("After")}}}};
    for (const auto& [side, id] : {std::pair(layout::before, value.before), std::pair(layout::after, value.after)}) {
      if (!id) continue;
      try {
        const Snapshot& graph = values.seek(side == layout::before ? range.before() : range.last);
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
  const auto job = [this, run = run_, range = shown_range(), selection = selection_](const Worker::Context& context) {
    Cursor& cursor = Run::made(run->questioner_cursor, run->debugger.history());
    cursor.seek(selection.after ? range.last : range.before());
    const NodeId node = selection.either().node;
    context.report([this, answers = run->debugger.why_not(cursor.graph(), node)] { Q_EMIT answered(answers); });
  };
  questioner_.start(job, report_failure());
}

}  // namespace passlens::views
