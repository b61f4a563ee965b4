#include "core/ir/history.h"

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
  steps_.push_back(std::move(step));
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
