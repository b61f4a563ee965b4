#pragma once

#include <QObject>

#include "core/debugger/comparison.h"
#include "views/session/saver.h"
#include "views/values/value_report.h"

namespace passlens::views {

/// The comparison window's door to the core: two open files, and what is known of how they differ. Every call returns
/// at once.
class ComparisonSession : public QObject {
  Q_OBJECT

 public:
  ComparisonSession();

  void open(ComparisonOptions options);
  /// These two compare the open files again. A pin takes the place of any other on either tensor.
  void pin(const pairing::Both<std::string>& names);
  void unpin(const std::string& name_in_a);
  void cancel();

  /// Of the last `open`, with the pins as they are now.
  const ComparisonOptions& options() const { return options_; }
  /// Null until the files are read.
  const Comparison* comparison() const { return comparison_.get(); }
  /// Null until they are compared.
  const Comparison::Result* result() const;
  bool is_idle() const {
    return !comparer_.is_busy() && !evaluator_.is_busy() && !writer_.is_busy() && !saver_.is_busy();
  }

  /// The pair's two tensors, from regions that are fed the same or from models that run on their own.
  void compute(const pairing::Pair& pair, bool is_fed_the_same);
  void write_reproducer(const pairing::Report& report, const pairing::Pair& pair, const Path& folder);
  /// The report, or a picture of a pair.
  void export_file(const Path& path, const pairing::Pair* pair);
  /// Every file that the user asks for goes through here, so that none replaces an input.
  void save(const Path& path, Saver::Write write);
  Saver& saver() { return saver_; }

 Q_SIGNALS:
  void activity_changed(const QString& what);
  void failed(const QString& message);
  void concluded(const QString& message);
  void opened();
  /// Pointers into the last result are about to dangle.
  void result_dropped();
  void compared();
  void value_computed(const passlens::views::ValueReport& report);

 private:
  struct Outcome;

  void start(const std::function<std::shared_ptr<const Comparison>()>& get_comparison,
             std::vector<pairing::Both<std::string>> pins);
  void drop_result();
  Worker::Failure report_failure();

  ComparisonOptions options_;
  std::shared_ptr<const Comparison> comparison_;
  std::shared_ptr<Outcome> outcome_;

  // Last, so that they stop before anything that their jobs report to is gone.
  Worker comparer_;
  Worker evaluator_;
  Worker writer_;
  Saver saver_;
};

}  // namespace passlens::views
