#pragma once

#include "core/eval/memo.h"
#include "core/triage/compare/links.h"
#include "core/triage/compare/saturation.h"

namespace passlens::pairing {

/// What is allowed on top of what rounding explains.
struct Allowance {
  double relative = 0;  ///< As a share of the tensor's largest magnitude.
  double steps = 0;     ///< Of a quantised result.
};

/// Among the finite elements of a float32 tensor.
double largest_magnitude(const Tensor& real);

/// Of two float32 tensors of one shape. Where just one is not finite, the distance is infinite.
Deviation deviation_between(const Tensor& a, const Tensor& b);

/// Decides whether two regions compute the same.
///
/// Regions that round alike are held to the standard of `check`: exact integers, and floats to a few ulps. Where one
/// rounds more coarsely than the other, an element may be off by
///
///     1.5 steps + half the largest move of any element when every coarse weight and value is dithered by one step.
///
/// Dithering errs 3.5 times as much as rounding, so that is nearly twice the error to be expected.
class Judge {
 public:
  Judge(const Links& links, Memo& memo, Allowance allowance, std::stop_token stop)
      : links_(links), memo_(memo), allowance_(allowance), stop_(std::move(stop)) {}

  /// Fills in the regions, the follower's numbers and the judgement of a link that is not yet among the links.
  Link operator()(Link link) const;

 private:
  struct Case;

  Judgement weigh(const Case& both) const;
  void weigh_strictly(const Case& both, Judgement& judgement) const;
  void weigh_coarsely(const Case& both, Judgement& judgement) const;
  void discount_saturation(const Case& both, Judgement& judgement) const;

  const Links& links_;
  Memo& memo_;
  Allowance allowance_;
  std::stop_token stop_;
  mutable Both<std::optional<Saturation>> saturations_;  ///< Of the leader and the follower, once they are needed.
};

}  // namespace passlens::pairing
