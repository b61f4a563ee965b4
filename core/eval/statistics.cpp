#include "core/eval/statistics.h"

#include <cmath>

#include "core/kernels/elementwise.h"

namespace passlens {
namespace {

template <class Visit>
void for_each_number(const Tensor& tensor, const Visit& visit) {
  dispatch_any(tensor.dtype(), [&]<class T>(T) {
    for (const T element : tensor.values<T>()) visit(convert<double>(element));
  });
}

}  // namespace

Statistics statistics_of(const Tensor& tensor) {
  Statistics s{.min = HUGE_VAL, .max = -HUGE_VAL};
  double sum = 0;
  for_each_number(tensor, [&](double x) {
    s.zeros += x == 0 ? 1 : 0;
    s.nans += std::isnan(x) ? 1 : 0;
    s.infinities += std::isinf(x) ? 1 : 0;
    if (!std::isfinite(x)) return;
    s.min = std::min(s.min, x);
    s.max = std::max(s.max, x);
    sum += x;
  });
  const auto finite = static_cast<double>(tensor.size() - s.nans - s.infinities);
  if (finite == 0) s.min = s.max = NAN;
  s.mean = sum / finite;
  double squares = 0;
  for_each_number(tensor, [&](double x) { squares += std::isfinite(x) ? (x - s.mean) * (x - s.mean) : 0; });
  s.deviation = std::sqrt(squares / finite);
  return s;
}

Tensor difference(const Tensor& before, const Tensor& after) {
  require(before.dims() == after.dims(), "{} and {} differ in shape", before.type(), after.type());
  const Tensor subtrahend = kernels::cast(before, DType::f64).value();
  return Tensor::build<double>(before.dims(), [&](std::span<double> out) {
    const double* was = subtrahend.values<double>().data();
    double* next = out.data();
    for_each_number(after, [&](double is) {
      *next++ = is == *was || (std::isnan(is) && std::isnan(*was)) ? 0 : is - *was;
      ++was;
    });
  });
}

Int largest_element(const Tensor& tensor) {
  Int index = 0;
  Int best_index = 0;
  double best = -1;
  for_each_number(tensor, [&](double x) {
    if (const double size = std::isnan(x) ? HUGE_VAL : std::abs(x); size > best) {
      best = size;
      best_index = index;
    }
    ++index;
  });
  return best_index;
}

}  // namespace passlens
