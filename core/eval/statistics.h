#pragma once

#include "core/eval/numbers.h"

namespace passlens {

/// The first four cover only the finite elements.
struct Statistics {
  double min = 0;
  double max = 0;
  double mean = 0;
  double deviation = 0;
  Int zeros = 0;
  Int nans = 0;
  Int infinities = 0;
  Int largest = 0;  ///< The position of the first element of largest magnitude.
};

Statistics statistics_of(const Numbers& numbers, const std::stop_token& stop = {});

/// The absolute value, where NaN counts as the largest.
double magnitude(double number);
inline Int largest_element(const Tensor& tensor) { return statistics_of(tensor).largest; }

/// How many finite elements lie in each of a row of equal bins.
struct Histogram {
  double low = 0;
  double bin_width = 1;
  Ints counts = {};
};

/// Empty bins from `min` to `max`. For values that lie `spacing` apart, every bin holds equally many of them.
Histogram bins_for(double min, double max, double spacing);
Histogram counted(Histogram bins, const Numbers& numbers, const std::stop_token& stop = {});

}  // namespace passlens
