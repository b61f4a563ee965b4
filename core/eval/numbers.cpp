#include "core/eval/numbers.h"

#include <array>
#include <cmath>

namespace passlens {
namespace {

constexpr Int run_length = 1024;
using Run = std::array<double, run_length>;

/// Calls `visit(element, channel)` for each of `out`, which starts at the row-major position `first`.
template <class Visit>
void by_channel(Int first, std::span<double> out, Int channels, Int stride, const Visit& visit) {
  Int channel = (first / stride) % channels;
  Int left = stride - (first % stride);
  for (double& element : out) {
    visit(element, channel);
    if (--left > 0) continue;
    left = stride;
    if (++channel == channels) channel = 0;
  }
}

}  // namespace

Numbers::Numbers(const Tensor& tensor, const std::shared_ptr<const Quantization>& quantization)
    : dims_(tensor.dims()), size_(tensor.size()), spacing_(is_float(tensor.dtype()) ? 0 : 1) {
  if (!tensor) return;
  read_ = [tensor](Int first, std::span<double> out) {
    dispatch_any(tensor.dtype(), [&]<class T>(T) {
      std::ranges::transform(tensor.values<T>().subspan(first, out.size()), out.begin(),
                             [](T element) { return convert<double>(element); });
    });
  };
  if (!quantization || quantization->scales.empty() || !is_integer(tensor.dtype())) {
    if (tensor.dtype() == DType::i64 || tensor.dtype() == DType::u64) wide_integers_ = tensor;
    return;
  }
  const Int channels = std::ssize(quantization->scales);
  Int stride = size_;
  if (channels > 1) {
    const Int axis = normalize_axis(quantization->axis, tensor.rank());
    require(dims_[axis] == channels, "{} scales do not fit axis {} of {}", channels, axis, tensor.type());
    stride = element_count(Ints(dims_.begin() + axis + 1, dims_.end()));
  }
  Ints zero_points = quantization->zero_points;
  require(zero_points.size() <= 1 || std::ssize(zero_points) == channels, "{} zero points do not fit {} scales",
          zero_points.size(), channels);
  zero_points.resize(channels, zero_points.empty() ? 0 : Int{zero_points[0]});
  spacing_ = channels == 1 ? std::abs(quantization->scales[0]) : 0;
  read_ = [=, read_stored = read_](Int first, std::span<double> out) {
    read_stored(first, out);
    by_channel(first, out, channels, stride, [&](double& element, Int channel) {
      element = quantization->scales[channel] * (element - static_cast<double>(zero_points[channel]));
    });
  };
  read_scales_ = [=](Int first, std::span<double> out) {
    by_channel(first, out, channels, stride,
               [&](double& scale, Int channel) { scale = quantization->scales[channel]; });
  };
}

double Numbers::at(Int index) const {
  require(index >= 0 && index < size_, "there is no element {} among {}", index, size_);
  double number = 0;
  read_(index, {&number, 1});
  return number;
}

void Numbers::scan(const std::function<void(Int, std::span<const double>)>& visit, const std::stop_token& stop) const {
  Run buffer;
  for (Int first = 0; first < size_; first += run_length) {
    stop_if_requested(stop);
    const std::span<double> run(buffer.data(), std::min(run_length, size_ - first));
    read_(first, run);
    visit(first, run);
  }
}

Tensor Numbers::to_tensor(DType dtype) const {
  return dispatch<float, double>(dtype, [&]<class T>(T) {
    return Tensor::build<T>(dims_, [&](std::span<T> out) {
      scan([&](Int first, std::span<const double> run) { std::ranges::copy(run, out.begin() + first); });
    });
  });
}

Numbers difference(const Numbers& before, const Numbers& after) {
  require(before.dims_ == after.dims_, "{} and {} differ in shape", shape_text(before.dims_), shape_text(after.dims_));
  Numbers result;
  result.dims_ = after.dims_;
  result.size_ = after.size_;
  result.spacing_ = before.spacing_ == after.spacing_ ? after.spacing_ : 0;
  if (before.wide_integers_ && before.wide_integers_.dtype() == after.wide_integers_.dtype()) {
    result.read_ = [was = before.wide_integers_, is = after.wide_integers_](Int first, std::span<double> out) {
      dispatch<std::int64_t, std::uint64_t>(is.dtype(), [&]<class T>(T) {
        for (Int i = 0; i < std::ssize(out); ++i) {
          const T a = was.values<T>()[first + i];
          const T b = is.values<T>()[first + i];
          const std::uint64_t distance =
              static_cast<std::uint64_t>(std::max(a, b)) - static_cast<std::uint64_t>(std::min(a, b));
          out[i] = b < a ? -static_cast<double>(distance) : static_cast<double>(distance);
        }
      });
    };
    return result;
  }
  result.read_ = [read_before = before.read_, read_after = after.read_](Int first, std::span<double> out) {
    Run was;
    read_before(first, {was.data(), out.size()});
    read_after(first, out);
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i] = out[i] == was[i] || (std::isnan(out[i]) && std::isnan(was[i])) ? 0 : out[i] - was[i];
  };
  return result;
}

Numbers difference_in_steps(const Numbers& before, const Numbers& after) {
  if (!before.read_scales_ && !after.read_scales_) return {};
  Numbers result = difference(before, after);
  result.spacing_ = result.spacing_ > 0 ? 1 : 0;
  result.read_ = [read_change = result.read_, a = before.read_scales_ ? before.read_scales_ : after.read_scales_,
                  b = after.read_scales_ ? after.read_scales_ : before.read_scales_](Int first, std::span<double> out) {
    Run scales_a;
    Run scales_b;
    read_change(first, out);
    a(first, {scales_a.data(), out.size()});
    b(first, {scales_b.data(), out.size()});
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = out[i] == 0 ? 0 : out[i] / std::max(scales_a[i], scales_b[i]);
  };
  return result;
}

}  // namespace passlens
