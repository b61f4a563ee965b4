#pragma once

#include "core/ir/history.h"

namespace passlens {

/// A value before a step, and what stands for it afterwards. Either may be absent.
struct Selection {
  ValueId before;
  ValueId after;

  explicit operator bool() const { return before || after; }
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

/// Pairs a value on either side of the cursor's last step with its counterpart, through any `replace`.
Selection select(const Cursor& cursor, ValueId value);
/// The value that the cursor's last step is about, or the first input at the start.
Selection select_rewrite(const Cursor& cursor);

/// `whole` names the origins of nodes, which a cursor over a merged range may never have seen.
Inspection inspect(const Cursor& cursor, const Selection& selection, const History& whole);

}  // namespace passlens
