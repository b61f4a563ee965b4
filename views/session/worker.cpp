#include "views/session/worker.h"

#include <condition_variable>

#include "core/ir/error.h"

namespace passlens::views {

void Worker::Context::report(std::function<void()> on_interface_thread) const {
  const auto deliver = [token = stop, action = std::move(on_interface_thread)] {
    if (!token.stop_requested()) action();
  };
  QMetaObject::invokeMethod(worker, deliver, Qt::QueuedConnection);
}

Worker::~Worker() {
  cancel();
  pool_.waitForDone();
}

void Worker::cancel() {
  current_.request_stop();
  current_ = {};
  is_busy_ = false;
}

void Worker::start(Job job, Failure on_failure) {
  cancel();
  is_busy_ = true;
  pool_.start(
      [this, context = Context{this, current_.get_token()}, job = std::move(job), on_failure = std::move(on_failure)] {
        try {
          stop_if_requested(context.stop);
          job(context);
        } catch (const Cancelled&) {
          return;
        } catch (const std::bad_alloc&) {
          context.report([on_failure] { on_failure("there is not enough memory"); });
        } catch (const std::exception& error) {
          context.report([on_failure, message = QString::fromUtf8(error.what())] { on_failure(message); });
        }
        context.report([this] { is_busy_ = false; });
      });
}

void hold_back(const Worker::Context& context, std::chrono::milliseconds time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, context.stop, time, [] { return false; });
  stop_if_requested(context.stop);
}

void retire(std::shared_ptr<const void> old) {
  QThreadPool::globalInstance()->start([old = std::move(old)] {});
}

}  // namespace passlens::views
