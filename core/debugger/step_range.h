#pragma once

#include <array>

#include "core/ir/moment.h"

namespace passlens {

/// The steps from `first` to `last`. Before them stands the graph after `first - 1` steps.
struct StepRange {
  int first = 0;
  int last = 0;

  int size() const { return last - first + 1; }
  int before() const { return std::max(first - 1, 0); }
  bool operator==(const StepRange&) const = default;
};

/// The steps around `step` that one pass took in a row.
StepRange pass_around(const History& history, int step);

/// Some steps as one step of a history, so that whatever can show a step can show a range. Any thread may use it.
class ShownSteps {
 public:
  ShownSteps(std::shared_ptr<const History> whole, StepRange range) : whole_(std::move(whole)), range_(range) {}

  StepRange range() const { return range_; }
  bool is_merged() const { return range_.size() > 1; }
  /// The whole history for a single step. For more, one that starts before them and takes them all at once, without
  /// the nodes that both came and went. The first call makes it, in time that grows with the graph.
  std::shared_ptr<const History> history() const;
  /// The step's number in that history.
  int position() const { return is_merged() ? 1 : range_.last; }
  /// The graph after the steps, for as long as this lives.
  Moment moment() const { return {*history(), position()}; }

 private:
  std::shared_ptr<const History> whole_;
  StepRange range_;
  mutable std::once_flag is_made_;
  mutable std::shared_ptr<const History> merged_;
};

/// One thread's reader of whatever is shown. That of the whole history outlasts the ranges.
template <class Reader>
class ReaderOfShown {
 public:
  Reader& of(const ShownSteps& shown) {
    auto& [history, reader] = readers_.at(shown.is_merged() ? 1 : 0);
    if (history != shown.history()) {
      reader = std::make_unique<Reader>(shown.history());
      history = shown.history();
    }
    return *reader;
  }

 private:
  std::array<std::pair<std::shared_ptr<const History>, std::unique_ptr<Reader>>, 2> readers_;
};

/// What a step did to the graph as a whole, as "3 new, 5 gone, 1 changed".
std::string summarize_changes(const Step& step);

}  // namespace passlens
