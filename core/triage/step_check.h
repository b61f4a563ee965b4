#pragma once

#include "core/eval/interpreter.h"
#include "core/triage/report.h"
#include "core/triage/tolerance.h"
#include "core/triage/world.h"

namespace passlens::triage {

struct Judgement {
  StepVerdict verdict;
  std::optional<Finding> finding = {};
};

/// Judges one step in one world: both sides of its region on the values that reach it, and then on each input set.
struct StepCheck {
  Judgement judge(const Region& region) const;

  const Snapshot& before;
  const Snapshot& after;
  const Step& step;
  const World& world;
  Memo& reached_memo;
  std::stop_token stop;
  /// If given, the new side reads what its bags hold. Otherwise, as always on the old side, objects stay as written.
  const coco::Storage* storage = nullptr;
};

/// The part of a finding that a mismatch of `value` tells.
Finding finding_from(const Mismatch& mismatch, const ValuePair& value, std::string name, std::string input_set,
                     bool is_injected);

}  // namespace passlens::triage
