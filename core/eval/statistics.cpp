#include "core/eval/statistics.h"

#include <cmath>

namespace passlens {

double magnitude(double number) { return std::isnan(number) ? HUGE_VAL : std::abs(number); }

Statistics statistics_of(const Numbers& numbers, const std::stop_token& stop) {
  Statistics s{.min = HUGE_VAL, .max = -HUGE_VAL};
  double largest = -1;
  double finite = 0;
  double squares = 0;
  const auto add_run = [&](Int first, std::span<const double> run) {
    Statistics next = s;
    double run_largest = largest;
    double sum = 0;
    for (Int i = 0; i < std::ssize(run); ++i) {
      const double x = run[i];
      if (magnitude(x) > run_largest) {
        run_largest = magnitude(x);
        next.largest = first + i;
      }
      if (!std::isfinite(x)) {
        ++(std::isnan(x) ? next.nans : next.infinities);
        continue;
      }
      next.zeros += x == 0 ? 1 : 0;
      next.min = std::min(next.min, x);
      next.max = std::max(next.max, x);
      sum += x;
    }
    // Each run is measured around its own mean, and then merged, which keeps the digits in one pass.
    const auto count = static_cast<double>(first + std::ssize(run) - next.nans - next.infinities) - finite;
    if (count > 0) {
      const double mean = sum / count;
      double run_squares = 0;
      for (const double x : run) run_squares += std::isfinite(x) ? (x - mean) * (x - mean) : 0;
      const double share = count / (finite + count);
      squares += run_squares + (finite > 0 ? (mean - s.mean) * (mean - s.mean) * finite * share : 0);
      next.mean += (mean - s.mean) * share;
      finite += count;
    }
    s = next;
    largest = run_largest;
  };
  numbers.scan(add_run, stop);
  if (finite == 0) s.min = s.max = s.mean = NAN;
  s.deviation = std::sqrt(squares / finite);
  return s;
}

Histogram bins_for(double min, double max, double spacing) {
  constexpr double most_bins = 64;
  if (!(min <= max)) return {};
  if (const double levels = std::round((max - min) / spacing) + 1; std::isfinite(levels)) {
    const double per_bin = std::ceil(levels / most_bins);
    return {min - (spacing / 2), per_bin * spacing, Ints(static_cast<std::size_t>(std::ceil(levels / per_bin)))};
  }
  const double width = (max / most_bins) - (min / most_bins);
  return width > 0 ? Histogram{min, width, Ints(most_bins)} : Histogram{min - 0.5, 1, Ints(1)};
}

Histogram counted(Histogram bins, const Numbers& numbers, const std::stop_token& stop) {
  if (bins.counts.empty()) return bins;
  const auto last = static_cast<double>(bins.counts.size() - 1);
  const auto add_run = [&counts = bins.counts, low = bins.low, width = bins.bin_width, last](
                           Int /*first*/, std::span<const double> run) {
    for (const double x : run) {
      if (std::isfinite(x)) ++counts[static_cast<Int>(std::clamp((x - low) / width, 0.0, last))];
    }
  };
  numbers.scan(add_run, stop);
  return bins;
}

}  // namespace passlens
