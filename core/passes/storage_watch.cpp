#include "core/passes/storage_watch.h"

namespace passlens {
namespace {

thread_local const StorageWatch* innermost = nullptr;

}  // namespace

StorageWatch::StorageWatch(const Graph& graph) : storage_(graph.snapshot()), outer_(std::exchange(innermost, this)) {}

StorageWatch::~StorageWatch() { innermost = outer_; }

void StorageWatch::notice(const Step& step) {
  if (step.failure.empty()) storage_.update(step);
}

const coco::Storage& storage_of(const Graph& graph) {
  require(innermost != nullptr && &innermost->storage_.graph() == &graph.snapshot(),
          "only a rule in a pipeline can ask about bags");
  return innermost->storage_;
}

}  // namespace passlens
