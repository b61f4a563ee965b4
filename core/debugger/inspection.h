#pragma once

#include "core/ir/moment.h"

namespace passlens {

/// A value before a step, and what stands for it afterwards. Either may be absent.
struct Selection {
  ValueId before;
  ValueId after;

  explicit operator bool() const { return before || after; }
  /// The value after the step, or before it if it died.
  ValueId either() const { return after ? after : before; }
  bool operator==(const Selection&) const = default;
};

/// What the inspector says about a selection, as text.
struct Inspection {
  struct Line {
    std::string name;
    std::string before;
    std::string after;
  };

  struct Choice {
    std::string name;
    Selection value;
  };

  Selection selection;
  std::string title;
  std::string summary;
  std::vector<Line> identity;
  std::vector<Line> operands;
  std::vector<Line> attributes;
  std::vector<Line> results;
  std::vector<Choice> values;  ///< Those that can be shown, the likeliest first.
};

/// Pairs a value on either side of the last step with its counterpart, through any `replace`.
Selection select(const Moment& now, ValueId value);
/// The value that the last step is about, or the first input at the start.
Selection select_rewrite(const Moment& now);

/// `whole` names the origins of nodes, which the history of a merged range may never have seen.
Inspection inspect(const Moment& now, const Selection& selection, const History& whole);

}  // namespace passlens
