#include "core/kernels/guards.h"

#include <fmt/ranges.h>

namespace passlens::kernels {
namespace {

Tensor compute_within(const Job& job, const double& low, const double& high, const std::string& complaint) {
  const Int index = dispatch_any(job[0].dtype(), [&]<class T>(T) -> Int {
    const std::span<const T> in = job[0].values<T>();
    const auto is_inside = [&](T x) { return convert<double>(x) >= low && convert<double>(x) <= high; };
    return std::ranges::find_if_not(in, is_inside) - in.begin();
  });
  if (index == job[0].size()) return job[0];
  fail("{}: {} at {}", complaint, element_text(job[0], index), unravel(index, job[0].dims()));
}

Tensor compute_provided(const Job& job, const std::string& complaint) {
  const std::span<const bool> holds = job[1].values<bool>();
  const Int index = std::ranges::find(holds, false) - holds.begin();
  if (index < job[1].size()) fail("{} at {}", complaint, unravel(index, job[1].dims()));
  return job[0];
}

}  // namespace

Term within(const Term& x, double low, double high, const std::string& complaint) {
  return derive(x.type(), {x}, compute_within, low, high, complaint);
}

Term provided(const Term& x, const Term& condition, const std::string& complaint) {
  return derive(x.type(), {x, condition}, compute_provided, complaint);
}

}  // namespace passlens::kernels
