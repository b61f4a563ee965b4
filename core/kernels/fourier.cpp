#include "core/kernels/fourier.h"

#include <bit>
#include <complex>
#include <numbers>

#include "core/kernels/elementwise.h"
#include "core/kernels/joining.h"
#include "core/kernels/slicing.h"

namespace passlens::kernels {
namespace {

using Complex = std::complex<double>;

/// Cooley and Tukey: the transforms of the even and of the odd elements make that of them all.
void transform(const Complex* in, Int step, std::span<Complex> out, double direction) {
  if (out.size() == 1) {
    out[0] = *in;
    return;
  }
  const std::size_t half = out.size() / 2;
  transform(in, 2 * step, out.first(half), direction);
  transform(in + step, 2 * step, out.last(half), direction);
  for (std::size_t i = 0; i < half; ++i) {
    const double angle = direction * std::numbers::pi * static_cast<double>(i) / static_cast<double>(half);
    const Complex odd = out[half + i] * std::polar(1.0, angle);
    out[half + i] = out[i] - odd;
    out[i] += odd;
  }
}

/// Along the third of four axes. The last holds the two parts of each number.
Tensor compute_rows(const Job& job, const bool& is_inverse) {
  const Int length = job.result.dim(2);
  const auto* in = reinterpret_cast<const Complex*>(job[0].values<double>().data());
  return Tensor::build<double>(job.result.dims(), [&](std::span<double> parts) {
    const std::span out(reinterpret_cast<Complex*>(parts.data()), parts.size() / 2);
    for (Int first = 0; first < std::ssize(out); first += length)
      transform(in + first, 1, out.subspan(first, length), is_inverse ? 1 : -1);
  });
}

}  // namespace

Terms fourier2d(const Term& real, const Term& imaginary, bool is_inverse) {
  require(real.rank() == 3, "it needs rank 3, not {}", real.type());
  Term x = cast(pack(Terms{real, imaginary}, 3), DType::f64);
  for (int turn = 0; turn < 2; ++turn) {
    require(x.dim(2) == unknown_dim || std::has_single_bit(static_cast<std::uint64_t>(x.dim(2))),
            "{} is not a power of two", x.dim(2));
    x = transpose(derive(x.type(), {x}, compute_rows, is_inverse), {0, 2, 1, 3});
  }
  return unpack(cast(x, real.dtype()), 3, 2);
}

}  // namespace passlens::kernels
