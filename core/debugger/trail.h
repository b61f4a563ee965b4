#pragma once

#include "core/debugger/step_range.h"

namespace passlens {

/// What stands for one value at every step of a history: the values that it replaced, itself, and those that replaced
/// it. Ids are never reused, so the value alone says when it lived.
class Trail {
 public:
  Trail(const History& history, ValueId value);

  ValueId value() const { return value_; }
  /// The same value after `step` steps, under whatever node. Absent before it was made, and once it is gone.
  ValueId value_at(int step) const;
  /// That, or else the node that it was made for or has merged into.
  ValueId nearest_at(int step) const { return stage_at(step).value; }
  /// The value to show for some steps: the one that was asked about if it is on either side of them, or else the
  /// nearest before them, or else after.
  ValueId shown_in(StepRange range) const;
  /// The first step after which the value is there.
  int first_step() const;
  /// The steps that changed a node of the trail while it stood for the value, in order.
  const std::vector<int>& steps() const { return steps_; }

 private:
  struct Stage {
    int from = 0;
    ValueId value;
    bool is_same_value = true;
  };

  void trace_back(const History& history, ValueId value, int last);
  void trace_on(const History& history, ValueId value, int last);
  const Stage& stage_at(int step) const;

  ValueId value_;
  std::vector<Stage> stages_;  ///< In order. The first is from step 0.
  std::vector<int> steps_;
};

/// What took the place of `value` in this step, or absent.
ValueId replacement_of(const Step& step, ValueId value);

}  // namespace passlens
