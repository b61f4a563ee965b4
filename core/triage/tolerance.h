#pragma once

#include <optional>

#include "core/eval/memo.h"

namespace passlens::triage {

/// The element that is furthest beyond what rounding explains.
struct Mismatch {
  std::size_t pair = 0;
  Tensor before;
  Tensor after;      ///< None if it could not be computed.
  Int element = -1;  ///< None if the types differ.
  double bound = 0;
  std::string failure = {};
  Int count = 0;  ///< Of all the elements that are beyond it.
};

struct Comparison {
  enum class Result : std::uint8_t { nothing_compared, identical, within_rounding, differs };

  Result result = Result::nothing_compared;
  std::optional<Mismatch> mismatch = {};
  bool has_gaps = false;  ///< Some elements were not finite before, and so were skipped.
};

struct Sides {
  Terms before;
  Terms after;
  Terms sources;  ///< The terms that vary, and that both sides are computed from.
  /// The sources are meant as they are, so that a tie is a tie and not a matter of rounding.
  bool has_exact_sources = false;
};

/// Compares the sides pair by pair. Integers must be equal. A float may move by
///
///     16 ulps of its channel's largest value + (1 ulp + loss) × the tensor's largest value + 6 × noise,
///
/// where the noise is how far that channel of the old side itself moves when each value on the way is shaken by a
/// few ulps, or the new side, up to 64 ulps of 1 or of the largest value. It is measured only if it is needed, in
/// `most_trials` runs, or four times as many if few elements differ. Values from a million up, such as those of a mask,
/// would hide any fault beside them, so the much smaller ones are judged again on their own. Throws if the old side
/// fails.
Comparison compare(const Sides& sides, Memo& memo, double loss, int most_trials, const std::stop_token& stop);

}  // namespace passlens::triage
