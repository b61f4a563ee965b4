#include "core/triage/input_sets.h"

#include <cmath>

#include "core/eval/inputs.h"

namespace passlens::triage {
namespace {

/// A large tensor repeats after this many elements. It is a prime, so no two rows or channels line up.
constexpr std::size_t period = 16381;

double draw(InputSet set, Random& random, bool is_whole) {
  constexpr Int one_zero_in = 32;
  const double x = random.signed_value() * (is_whole ? 8 : 1);
  switch (set) {
    case InputSet::negative: return -std::abs(x) - (is_whole ? 1 : 0);
    case InputSet::large: return x * 100;
    case InputSet::small: return is_whole ? x / 4 : x / 1000;
    default: return random.below(one_zero_in) == 0 ? 0 : x;
  }
}

Tensor compute_injected(const Job& job, const InputSet& set, const Int& seed) {
  Random random(hash_of(set, seed).low);
  return dispatch_any(job.result.dtype, [&]<class T>(T) {
    return Tensor::build<T>(job.result.dims(), [&](std::span<T> out) {
      for (T& element : out.first(std::min(period, out.size())))
        element = convert<T>(draw(set, random, std::is_integral_v<T>));
      for (std::size_t at = period; at < out.size(); at += period)
        std::copy_n(out.begin(), std::min(period, out.size() - at), &out[at]);
    });
  });
}

}  // namespace

std::string_view to_string(InputSet set) {
  return std::to_array<std::string_view>({"signed", "all negative", "large (×100)", "small (×0.001)"})
      .at(static_cast<std::size_t>(set));
}

Term injected(const Type& type, InputSet set, Int seed) { return derive(type, {}, compute_injected, set, seed); }

}  // namespace passlens::triage
