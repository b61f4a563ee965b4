#pragma once

#include <QObject>
#include <QThreadPool>
#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>

namespace passlens::views {

/// A thread for one kind of slow work, on which the newest request wins: it stops those before it, and nothing that
/// they report arrives any more.
class Worker : public QObject {
 public:
  /// What a job is given.
  struct Context {
    /// Runs `on_interface_thread` there, unless a newer job has started by then.
    void report(std::function<void()> on_interface_thread) const;

    Worker* worker;
    std::stop_token stop;
  };
  using Job = std::function<void(const Context&)>;
  using Failure = std::function<void(const QString&)>;

  Worker() { pool_.setMaxThreadCount(1); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() override;

  void start(Job job, Failure on_failure);
  void cancel();
  /// Whether a job has yet to make its last report.
  bool is_busy() const { return is_busy_; }

 private:
  QThreadPool pool_;
  std::stop_source current_;
  bool is_busy_ = false;
};

/// Longer than a key takes to repeat.
inline constexpr std::chrono::milliseconds pause_between_keys{80};

/// Waits a moment before slow work. Someone who holds a key down wants to see the graph move, and both cores should go
/// to that.
void hold_back(const Worker::Context& context, std::chrono::milliseconds time = pause_between_keys);

/// Lets go of something on another thread. Taking a long history apart takes longer than a frame.
void retire(std::shared_ptr<const void> old);

}  // namespace passlens::views
