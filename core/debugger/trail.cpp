#include "core/debugger/trail.h"

#include "core/debugger/lifetime.h"

namespace passlens {
namespace {

bool is_made_by(const Step& step, NodeId id) {
  const Change* change = step.change(id);
  return change != nullptr && !change->before;
}

/// The older value whose place `value` took in this step, or absent.
ValueId replaced_by(const History& history, const Step& step, ValueId value) {
  for (const Edit& edit : step.edits) {
    // A node that came and went within one step is in no history.
    const bool is_older = !is_made_by(step, edit.subject.node) && history.latest(edit.subject.node);
    if (edit.kind == Edit::Kind::replace && is_older && replacement_of(step, edit.subject) == value)
      return edit.subject;
  }
  return {};
}

}  // namespace

ValueId replacement_of(const Step& step, ValueId value) {
  ValueId current = value;
  for (const Edit& edit : step.edits) {
    if (edit.kind == Edit::Kind::replace && edit.subject == current) current = edit.other;
  }
  const Change* change = step.change(current.node);
  return current == value || (change != nullptr && !change->after) ? ValueId() : current;
}

Trail::Trail(const History& history, ValueId value) : value_(value) {
  const int last = history.size();
  trace_back(history, value, last);
  std::ranges::reverse(stages_);
  std::ranges::reverse(steps_);
  trace_on(history, value, last);
}

void Trail::trace_back(const History& history, ValueId value, int last) {
  bool is_same_value = true;
  while (value) {
    const std::vector<int> touching = steps_that_touch(history, value.node, last);
    steps_.insert(steps_.end(), touching.rbegin(), touching.rend());
    if (touching.empty() || history.initial().contains(value.node)) break;
    const Step& step = history.step(touching.front());
    stages_.push_back({touching.front(), value, is_same_value});
    const ValueId older = replaced_by(history, step, value);
    is_same_value &= static_cast<bool>(older);
    value = older ? older : ValueId{step.root};
    last = touching.front() - 1;
  }
  stages_.push_back({0, history.initial().contains(value.node) ? value : ValueId(), is_same_value});
}

void Trail::trace_on(const History& history, ValueId value, int last) {
  bool is_same_value = true;
  while (value && !steps_.empty()) {
    const std::vector<int> touching = steps_that_touch(history, value.node, last);
    steps_.insert(steps_.end(), std::ranges::upper_bound(touching, steps_.back()), touching.end());
    const int number = steps_.back();
    const Step& step = history.step(number);
    const Change* change = step.change(value.node);
    if (change == nullptr || change->after) return;
    const auto heir_of = [&](ValueId old) {
      const ValueId heir = replacement_of(step, old);
      return history.latest(heir.node) ? heir : ValueId();
    };
    const ValueId newer = heir_of(value);
    is_same_value &= static_cast<bool>(newer);
    value = newer ? newer : heir_of(step.main_edit().subject);
    stages_.push_back({number, value, is_same_value});
  }
}

const Trail::Stage& Trail::stage_at(int step) const {
  return *std::prev(std::ranges::upper_bound(stages_, std::max(step, 0), {}, &Stage::from));
}

ValueId Trail::value_at(int step) const { return stage_at(step).is_same_value ? stage_at(step).value : ValueId(); }

ValueId Trail::shown_in(StepRange range) const {
  const ValueId after = nearest_at(range.last);
  return after == value_ || !nearest_at(range.before()) ? after : nearest_at(range.before());
}

int Trail::first_step() const {
  const auto first = std::ranges::find(stages_, true, &Stage::is_same_value);
  return first->from;
}

}  // namespace passlens
