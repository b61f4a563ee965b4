#include "core/ir/threads.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

namespace passlens {
namespace {

/// One call of `share`. The caller takes pieces from the front and the others from the back, so that in a chain of
/// kernels each thread keeps to the part of a tensor that is in its cache.
struct Batch {
  bool is_within(const Batch* other) const { return this == other || (outer != nullptr && outer->is_within(other)); }

  const std::function<void(Int)>& work;
  const Batch* outer;
  Int first = 0;
  Int last = 0;
  Int running = 0;
  std::exception_ptr failure = {};
};

thread_local const Batch* current_batch = nullptr;

class Pool {
 public:
  Pool() {
    try {
      for (Int i = 1; i < thread_count(); ++i) std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
      // Callers do the pieces themselves.
    }
  }

  void run(Batch& batch) {
    Lock lock = locked();
    batches_.push_back(&batch);
    announce();
    while (batch.first < batch.last) work_on(batch, batch.first++, lock);
    // Other people's pieces might take far longer than what is left of this call.
    while (batch.running > 0) help_or_wait(&batch, lock);
    std::erase(batches_, &batch);
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// Nobody holds it for as long as it takes to fall asleep.
  Lock locked() {
    constexpr int patience = 1000;
    for (int attempt = 0; attempt < patience; ++attempt) {
      if (Lock lock(mutex_, std::try_to_lock); lock) return lock;
    }
    return Lock(mutex_);
  }

  [[noreturn]] void serve() {
    for (Lock lock = locked();;) help_or_wait(nullptr, lock);
  }

  void work_on(Batch& batch, Int piece, Lock& lock) {
    ++batch.running;
    lock.unlock();
    const Batch* const earlier = std::exchange(current_batch, &batch);
    std::exception_ptr failure;
    try {
      batch.work(piece);
    } catch (...) {
      failure = std::current_exception();
    }
    current_batch = earlier;
    lock = locked();
    if (failure && !batch.failure) {
      batch.failure = std::move(failure);
      batch.first = batch.last;
    }
    if (--batch.running == 0) announce();
  }

  void help_or_wait(const Batch* within, Lock& lock) {
    const auto found = std::ranges::find_if(batches_, [&](const Batch* batch) {
      return batch->first < batch->last && (within == nullptr || batch->is_within(within));
    });
    if (found != batches_.end()) {
      work_on(**found, --(*found)->last, lock);
      return;
    }
    // The next kernel usually comes sooner than a sleeping thread could wake.
    const int seen = news_;
    lock.unlock();
    const auto bedtime = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (news_ == seen && std::chrono::steady_clock::now() < bedtime) continue;
    news_.wait(seen);
    lock = locked();
  }

  void announce() {
    ++news_;
    news_.notify_all();
  }

  std::mutex mutex_;
  std::vector<Batch*> batches_;
  std::atomic<int> news_ = 0;
};

}  // namespace

Int thread_count() {
  constexpr Int most = 8;  // One image does not keep more busy.
  static const Int count = std::clamp<Int>(std::thread::hardware_concurrency(), 1, most);
  return count;
}

void share(Int count, const std::function<void(Int)>& work) {
  if (count == 1) work(0);
  if (count <= 1) return;
  static Pool& pool = *new Pool;  // Never freed, since its threads wait until the process ends.
  Batch batch{.work = work, .outer = current_batch, .last = count};
  pool.run(batch);
  if (batch.failure) std::rethrow_exception(batch.failure);
}

}  // namespace passlens
