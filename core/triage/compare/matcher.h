#pragma once

#include <map>
#include <set>

#include "core/triage/compare/candidates.h"
#include "core/triage/compare/judge.h"

namespace passlens::pairing {

/// Walks through the leader's values, and links each to the follower's value that comes out the same.
///
/// A value with no counterpart is harmless if a later one has: the files only get there by different ways. If the later
/// ones have none either, the matcher looks for a repair: two values that differ, and yet make what follows them agree
/// once one is fed in the place of the other. Those two are where the files part.
class Matcher {
 public:
  /// The inputs are linked already. `pins` go from the leader's values to the follower's.
  Matcher(Links& links, std::map<ValueId, ValueId> pins, Memo& memo, const Allowance& allowance, std::stop_token stop);

  /// Links whatever it can among the values from the place `start` on.
  void walk(int start = 0);
  /// Links two values that must be the same, such as two outputs. If they are not, it first looks for an earlier cause.
  void insist(ValueId value, ValueId follower_value, Evidence evidence);
  /// How alike two values are, as a Sample measures it. Nothing if their shapes are unrelated.
  std::optional<double> distance(ValueId value, ValueId follower_value) const;
  /// Links two values, and judges them as they are.
  void link(ValueId value, ValueId follower_value, Evidence evidence) {
    links_.add(judged(value, follower_value, evidence));
  }

 private:
  /// Further than this from the last link, a value is not looked for. Outputs still are.
  static constexpr std::size_t most_nodes_unlinked = 256;

  struct Repair {
    Link link;
    int matches = 0;
    bool is_confirmed = false;
    std::optional<Deviation> last = {};  ///< Of the last value ahead, if that matched.
  };
  using Filter = std::function<bool(const Candidate&)>;

  /// Gives the place to go on from.
  int visit(ValueId value);
  /// One number throughout, as a dead layer gives, looks like too many other values to be linked by that.
  bool is_blank(ValueId value) const;
  std::optional<Link> match(ValueId value) const;
  Link judged(const Link& link) const;
  Link judged(ValueId value, ValueId follower_value, Evidence evidence) const;

  // matcher_repairs.cpp

  std::vector<ValueId> values_of(const Region& region) const;
  /// Each of these three links two values that differ, and gives the place to go on from, or changes nothing.
  std::optional<int> repair(ValueId stuck, bool is_last_chance);
  std::optional<int> unmask(const Link& weak);
  std::optional<int> guess(ValueId value);
  std::optional<Repair> best_repair(ValueId suspect, std::span<const ValueId> ahead, const Filter& filter = {},
                                    std::span<const ValueId> other_starts = {});
  void adopt(const Link& link);

  Links& links_;
  const Subject& leader_;
  std::map<ValueId, ValueId> pins_;
  Memo& memo_;
  std::stop_token stop_;
  Judge judge_;
  double plausible_distance_;
  std::set<std::pair<ValueId, bool>> tried_;
  std::set<NodeId> guessable_;
};

}  // namespace passlens::pairing
