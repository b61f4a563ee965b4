#include "core/ir/history.h"

#include "core/ir/chronicle.h"

namespace passlens {

int History::size() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<int>(steps_.size());
}

const Step& History::step(int number) const {
  const std::scoped_lock lock(mutex_);
  require(number >= 1 && number <= std::ssize(steps_), "there is no step {}: the last is {}", number, steps_.size());
  return steps_[number - 1];
}

void History::append(Step step) {
  const std::scoped_lock lock(mutex_);
  rewritten_.resize(std::max<std::size_t>(rewritten_.size(), step.changes.back().id + 1));
  for (const Change& change : step.changes) {
    if (change.after) rewritten_[change.id] = change.after;
  }
  steps_.push_back(std::move(step));
}

NodeVersion History::latest(NodeId id) const {
  const std::scoped_lock lock(mutex_);
  return id < rewritten_.size() && rewritten_[id] ? rewritten_[id] : initial_.version(id);
}

Chronicle& History::chronicle() const {
  const std::scoped_lock lock(mutex_);
  if (!chronicle_) chronicle_ = std::make_shared<Chronicle>(*this);
  return *chronicle_;
}

Cursor::Cursor(std::shared_ptr<const History> history, int position)
    : history_(std::move(history)), graph_(history_->initial()) {
  seek(position);
}

void Cursor::seek(int position) {
  const int last = history_->size();
  require(position >= 0 && position <= last, "there is no step {}: the last is {}", position, last);
  while (position_ < position) {
    for (const Change& change : history_->step(++position_).changes) graph_.put(change.id, change.after);
  }
  while (position_ > position) {
    for (const Change& change : history_->step(position_--).changes) graph_.put(change.id, change.before);
  }
}

}  // namespace passlens
