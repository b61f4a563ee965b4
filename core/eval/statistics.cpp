#include "core/eval/statistics.h"

#include <cmath>
#include <numeric>

namespace passlens {
namespace {

/// The statistics of some of the elements, in a form that can be joined with those of the rest.
struct Summary {
  void add(const Summary& later);

  Statistics statistics{.min = HUGE_VAL, .max = -HUGE_VAL};
  double finite = 0;
  double squares = 0;  ///< Of the distances from the mean.
  double peak = -1;    ///< The largest magnitude.
};

/// Each part is measured around its own mean, which keeps the digits in one pass.
void Summary::add(const Summary& later) {
  Statistics& s = statistics;
  const Statistics& next = later.statistics;
  s.min = std::min(s.min, next.min);
  s.max = std::max(s.max, next.max);
  s.zeros += next.zeros;
  s.nans += next.nans;
  s.infinities += next.infinities;
  if (later.peak > peak) s.largest = next.largest;
  peak = std::max(peak, later.peak);
  if (later.finite == 0) return;
  const double share = later.finite / (finite + later.finite);
  const double gap = next.mean - s.mean;
  squares += later.squares + (finite > 0 ? gap * gap * finite * share : 0);
  s.mean += gap * share;
  finite += later.finite;
}

/// `reduce` may work on several elements at once, which a plain loop over floats may not.
Summary summary_of_finite(std::span<const double> run, double sum) {
  Summary summary{.finite = static_cast<double>(run.size())};
  Statistics& s = summary.statistics;
  s.mean = sum / summary.finite;
  s.min = std::reduce(run.begin(), run.end(), s.min, [](double a, double b) { return std::min(a, b); });
  s.max = std::reduce(run.begin(), run.end(), s.max, [](double a, double b) { return std::max(a, b); });
  s.zeros = std::ranges::count(run, 0.0);
  summary.squares = std::transform_reduce(run.begin(), run.end(), 0.0, std::plus<>(),
                                          [mean = s.mean](double x) { return (x - mean) * (x - mean); });
  summary.peak = std::max(-s.min, s.max);
  return summary;
}

Summary summary_of(std::span<const double> run) {
  if (const double sum = std::reduce(run.begin(), run.end()); std::isfinite(sum)) return summary_of_finite(run, sum);
  std::vector<double> finite;
  std::ranges::copy_if(run, std::back_inserter(finite), [](double x) { return std::isfinite(x); });
  Summary summary = summary_of_finite(finite, std::reduce(finite.begin(), finite.end()));
  summary.statistics.nans = std::ranges::count_if(run, [](double x) { return std::isnan(x); });
  summary.statistics.infinities = std::ssize(run) - std::ssize(finite) - summary.statistics.nans;
  if (finite.size() < run.size()) summary.peak = HUGE_VAL;
  return summary;
}

}  // namespace

double magnitude(double number) { return std::isnan(number) ? HUGE_VAL : std::abs(number); }

Statistics statistics_of(const Numbers& numbers, const std::stop_token& stop) {
  Summary whole;
  const auto add_run = [&](Int first, std::span<const double> run) {
    Summary part = summary_of(run);
    if (part.peak > whole.peak)
      part.statistics.largest = first + (std::ranges::find(run, part.peak, magnitude) - run.begin());
    whole.add(part);
  };
  numbers.scan(add_run, stop);
  Statistics s = whole.statistics;
  if (whole.finite == 0) s.min = s.max = s.mean = NAN;
  s.deviation = std::sqrt(whole.squares / whole.finite);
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
