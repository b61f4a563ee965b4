#include <QElapsedTimer>

#include "core/debugger/reproducer.h"
#include "views/session/session_run.h"
#include "views/style/text.h"

namespace passlens::views {

using triage::Finding;
using triage::Report;

const Finding* Session::finding_at(int step) const {
  const auto found = std::ranges::find(report_.findings, step, &Finding::step);
  return found != report_.findings.end() ? &*found : nullptr;
}

void Session::check() {
  wants_check_ = true;
  if (!has_whole_report_ && !checker_.is_busy() && !is_compiling_) start_check();
}

void Session::run_to_bad_rewrite() {
  wants_finding_after_ = finding_at(step_) != nullptr ? step_ : 0;
  check();
  go_on_to_finding();
}

void Session::go_on_to_finding() {
  if (!wants_finding_after_) return;
  const auto next = std::ranges::upper_bound(report_.findings, *wants_finding_after_, {}, &Finding::step);
  if (next == report_.findings.end() && !has_whole_report_) return;
  wants_finding_after_.reset();
  if (!report_.findings.empty()) {
    show_finding(next != report_.findings.end() ? *next : report_.findings.front());
  } else {
    Q_EMIT concluded(qt(report_.summary(step_count_)));
  }
}

void Session::start_check() {
  if (!compilation_) {
    Q_EMIT failed(tr("The pipeline was stopped before its end. Reload the model to check it."));
    return;
  }
  report_ = {};
  const auto job = [this, run = run_, ending = compilation_->ending,
                    budget = memory_budget_](const Worker::Context& context) {
    constexpr qint64 milliseconds_between_reports = 80;
    QElapsedTimer since_reported;
    since_reported.start();
    std::size_t findings_reported = 0;
    const auto on_progress = [&](const Report& so_far) {
      if (!since_reported.hasExpired(milliseconds_between_reports) && so_far.findings.size() == findings_reported)
        return;
      findings_reported = so_far.findings.size();
      since_reported.restart();
      context.report([this, so_far] { take_verdicts(so_far, false); });
    };
    context.report([this, whole = run->debugger.check(ending, {budget, false, on_progress, context.stop})] {
      take_verdicts(whole, true);
    });
  };
  checker_.start(job, report_failure());
  Q_EMIT activity_changed(tr("Checking"));
}

void Session::take_verdicts(const Report& news, bool is_whole) {
  const bool had_finding = finding_at(step_) != nullptr;
  report_ = news;
  const Finding* finding = finding_at(step_);
  if (finding != nullptr && !had_finding && !followed() && shown_range().size() == 1) inspect(finding->value.after);
  has_whole_report_ = is_whole;
  Q_EMIT activity_changed(is_whole ? QString()
                                   : tr("Checking step %1 of %2").arg(report_.steps.size()).arg(step_count_));
  Q_EMIT verdicts_arrived();
  if (is_whole && !wants_finding_after_) Q_EMIT noted(qt(report_.summary(step_count_)));
  go_on_to_finding();
}

void Session::show_finding(const Finding& finding) {
  trail_.reset();
  if (shown_range() == StepRange{finding.step, finding.step} && !is_waiting_for_step_) inspect(finding.value.after);
  go_to(finding.step);
  Q_EMIT finding_shown(finding);
}

void Session::present(const Finding& finding) {
  const auto job = [this, run = run_, finding, budget = memory_budget_](const Worker::Context& context) {
    ValueReport report{.sides = {{{tr("Before"), finding.before}, {tr("After"), finding.after}}}};
    Values& values = Run::made(run->values, run->debugger.model(), run->debugger.history(), budget);
    for (const layout::Side side : layout::sides) {
      const Snapshot& graph = values.seek(side == layout::before ? std::max(finding.step - 1, 0) : finding.step);
      const ValueId id = side == layout::before ? finding.value.before : finding.value.after;
      if (id && graph.contains(id.node)) report.sides[side].quantization = graph.type(id).quantization;
    }
    if (!finding.after) report.sides[layout::after].error = qt(finding.message);
    if (finding.element >= 0) report.blamed_element = finding.element;
    report.summarize(context.stop);
    context.report([this, report] { Q_EMIT value_computed(report); });
  };
  evaluator_.start(job, report_failure());
}

void Session::reduce(const Finding& finding, const Path& folder) {
  const auto job = [this, run = run_, finding, folder](const Worker::Context& context) {
    context.report([this, folder, reproducer = write_reproducer(run->debugger, finding, folder, context.stop)] {
      Q_EMIT activity_changed({});
      Q_EMIT concluded(tr("Ops left in the reproducer: %1. In %2, run: %3")
                           .arg(reproducer.ops)
                           .arg(qt_path(folder), qt(reproducer.command)));
    });
  };
  reducer_.start(job, report_failure());
  Q_EMIT activity_changed(tr("Reducing"));
}

void Session::save_recording(const Path& path) {
  if (!compilation_) {
    Q_EMIT failed(tr("The pipeline has not ended, so there is nothing to record."));
    return;
  }
  save(path, [run = run_, path, compilation = *compilation_, budget = memory_budget_,
              known = has_whole_report_ ? std::optional(report_) : std::nullopt](const std::stop_token& stop) {
    run->debugger.record(path, compilation, known, {.memory_budget = budget, .stop = stop});
  });
}

}  // namespace passlens::views
