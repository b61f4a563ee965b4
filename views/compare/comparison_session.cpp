#include "views/compare/comparison_session.h"

#include <mutex>

#include "core/eval/loop_limits.h"
#include "views/compare/comparison_report.h"
#include "views/style/text.h"

namespace passlens::views {

struct ComparisonSession::Outcome {
  Outcome(Comparison::Result found, std::size_t memory_budget) : result(std::move(found)), memo(memory_budget) {}

  Comparison::Result result;
  Memo memo;
  std::mutex terms;  ///< The result's terms serve one thread at a time.
};

ComparisonSession::ComparisonSession() {
  connect(&saver_, &Saver::activity_changed, this, &ComparisonSession::activity_changed);
  connect(&saver_, &Saver::saved, this, &ComparisonSession::concluded);
  connect(&saver_, &Saver::failed, this, &ComparisonSession::failed);
}

const Comparison::Result* ComparisonSession::result() const { return outcome_ ? &outcome_->result : nullptr; }

Worker::Failure ComparisonSession::report_failure() {
  return [this](const QString& message) {
    Q_EMIT activity_changed({});
    Q_EMIT failed(message);
  };
}

void ComparisonSession::open(ComparisonOptions options) {
  options_ = std::move(options);
  start([wanted = options_] { return std::make_shared<const Comparison>(wanted); }, options_.pairing.pins);
}

void ComparisonSession::pin(const pairing::Both<std::string>& names) {
  std::vector<pairing::Both<std::string>> pins = options_.pairing.pins;
  std::erase_if(pins, [&](const auto& other) { return other[0] == names[0] || other[1] == names[1]; });
  pins.push_back(names);
  start([same = comparison_] { return same; }, std::move(pins));
}

void ComparisonSession::unpin(const std::string& name_in_a) {
  std::vector<pairing::Both<std::string>> pins = options_.pairing.pins;
  std::erase_if(pins,
                [&](const auto& other) { return without_result_zero(other[0]) == without_result_zero(name_in_a); });
  start([same = comparison_] { return same; }, std::move(pins));
}

void ComparisonSession::drop_result() {
  evaluator_.cancel();
  Q_EMIT result_dropped();
  outcome_.reset();
}

void ComparisonSession::start(const std::function<std::shared_ptr<const Comparison>()>& get_comparison,
                              std::vector<pairing::Both<std::string>> pins) {
  Q_EMIT activity_changed(tr("Comparing"));
  const auto job = [this, get_comparison, pins = std::move(pins),
                    budget = options_.pairing.memory_budget](const Worker::Context& context) {
    const std::shared_ptr<const Comparison> files = get_comparison();
    context.report([this, files] {
      if (files == comparison_) return;
      drop_result();
      comparison_ = files;
      Q_EMIT opened();
    });
    context.report([this, pins, outcome = std::make_shared<Outcome>(files->run(pins, context.stop), budget)] {
      options_.pairing.pins = pins;
      drop_result();
      outcome_ = outcome;
      Q_EMIT activity_changed({});
      Q_EMIT compared();
    });
  };
  comparer_.start(job, report_failure());
}

void ComparisonSession::cancel() {
  for (Worker* worker : {&comparer_, &evaluator_, &writer_}) worker->cancel();
  saver_.cancel();
  Q_EMIT activity_changed({});
}

void ComparisonSession::compute(const pairing::Pair& pair, bool is_fed_the_same) {
  const auto job = [this, outcome = outcome_, &pair, is_fed_the_same,
                    cap = options_.model.iteration_cap](const Worker::Context& context) {
    const LoopLimits limits(cap, context.stop);
    ValueReport report;
    for (std::size_t side = 0; side < 2; ++side) {
      const pairing::Stored& numbers = (is_fed_the_same ? pair.fed : pair.own)[side];
      report.sides[side] = {qt(pairing::letters[side]), {}, numbers.quantization};
      const std::scoped_lock lock(outcome->terms);
      if (numbers.raw) {
        report.sides[side].tensor = outcome->memo.compute(numbers.raw, context.stop);
      } else {
        report.sides[side].error =
            pair.local.why.empty() ? tr("one model does not get this far on its own") : qt(pair.local.why);
      }
    }
    if (is_fed_the_same && pair.local.status == pairing::Status::differs && pair.local.deviation.element >= 0)
      report.blamed_element = pair.local.deviation.element;
    report.summarize(context.stop);
    context.report([this, report] { Q_EMIT value_computed(report); });
  };
  evaluator_.start(job, report_failure());
}

void ComparisonSession::write_reproducer(const pairing::Report& report, const pairing::Pair& pair, const Path& folder) {
  Q_EMIT activity_changed(tr("Writing the reproducer"));
  const auto job = [this, files = comparison_, outcome = outcome_, &report, &pair,
                    folder](const Worker::Context& context) {
    const std::scoped_lock lock(outcome->terms);
    context.report([this, folder, command = files->write_reproducer(report, pair, folder)] {
      Q_EMIT activity_changed({});
      Q_EMIT concluded(tr("Both regions are in %1. There, run: %2").arg(qt_path(folder), qt(command)));
    });
  };
  writer_.start(job, report_failure());
}

void ComparisonSession::export_file(const Path& path, const pairing::Pair* pair) {
  save(path, [files = comparison_, outcome = outcome_, pins = options_.pairing.pins, path,
              pair](const std::stop_token&) { export_comparison(path, *files, outcome->result, pins, pair); });
}

void ComparisonSession::save(const Path& path, Saver::Write write) {
  saver_.save(path, [options = options_, path, write = std::move(write)](const std::stop_token& stop) {
    options.refuse_to_overwrite(path);
    write(stop);
  });
}

}  // namespace passlens::views
