#pragma once

#include "core/eval/memo.h"
#include "core/triage/compare/links.h"

namespace passlens::pairing {

/// A value of the follower that may stand for one of the leader.
struct Candidate {
  ValueId value;
  Arrangement arrangement;
  double distance = 1;  ///< As a Sample measures it. The most, if the value cannot be evaluated.
  int layers = 0;       ///< On the way to it from linked values.
  /// Where the numbers are the same: how many operands the two regions do not share, and 1 if their ops are unrelated.
  int misfit = 0;
};

enum class Search : std::uint8_t {
  near,  ///< As many layers on from the same inputs. A close candidate ends it, but for what follows that one.
  far,   ///< From earlier inputs too, one layer further, and to the end.
};

/// The follower's values that have as many elements as `value`, and lie about as far from the linked ones as its
/// `region` is long. The closest come first.
std::vector<Candidate> candidates_for(ValueId value, const Region& region, Search search, const Links& links,
                                      Memo& memo, const std::stop_token& stop);

/// The ways to read one given value as the leader's, closest first. None if their shapes are unrelated.
std::vector<Candidate> readings_of(ValueId follower_value, ValueId value, const Links& links, Memo& memo,
                                   const std::stop_token& stop);

}  // namespace passlens::pairing
