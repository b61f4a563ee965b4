#pragma once

#include "core/debugger/step_range.h"
#include "core/debugger/values.h"
#include "core/eval/statistics.h"

namespace passlens {

/// A value to keep an eye on. It is known by the node that first gave it, so that another run can find it again.
struct Watch {
  Watch(const History& history, ValueId value);

  /// Absent if this run never makes it.
  ValueId find_in(const History& history) const;
  bool operator==(const Watch& other) const {
    return first->id == other.first->id && name == other.name && result == other.result;
  }

  std::string name;
  NodeVersion first;
  std::uint32_t result = 0;
};

/// How a watched value stands after some steps.
struct WatchReading {
  ValueId value;          ///< Absent if it is not there.
  std::string place;      ///< The label of its node, or why there is none.
  std::string type = {};  ///< Empty if it has no numbers, and then so is the rest.
  std::string error = {};
  Statistics statistics = {};
  /// The largest change of an element: in the steps that are shown, and since the value was first there. Infinite if
  /// the shape changed, or an element is no longer finite.
  std::optional<double> change = {};
  std::optional<double> drift = {};
};

WatchReading read_watch(const Watch& watch, const History& history, Values& values, StepRange shown,
                        const std::stop_token& stop);

}  // namespace passlens
