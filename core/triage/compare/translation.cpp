#include "core/triage/compare/translation.h"

#include <cmath>
#include <numeric>

#include "core/eval/inputs.h"
#include "core/kernels/elementwise.h"
#include "core/kernels/quantization.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::pairing {
namespace {

constexpr Int sample_size = 256;
/// Above this, there are too many permutations to try.
constexpr std::size_t highest_permuted_rank = 6;

Ints squeezed(Ints dims) {
  std::erase(dims, 1);
  return dims;
}

Term reshaped(const Term& x, const Ints& dims) { return x.dims() == dims ? x : kernels::with_dims(x, dims); }

}  // namespace

Term Stored::real() const {
  if (quantization) return kernels::dequantize(raw, *quantization);
  return raw.dtype() == DType::f32 ? raw : kernels::cast(raw, DType::f32);
}

Term Stored::stored_as(const Type& type) const {
  if (Type{raw.dtype(), type.shape, quantization} == type) return raw;
  if (type.quantization) return kernels::quantize(real(), *type.quantization, type.dtype);
  const Term plain = quantization ? real() : raw;
  return plain.dtype() == type.dtype ? plain : kernels::cast(plain, type.dtype);
}

Type in_units_of(Type type, const Type& other) {
  if (!type.quantization && type.dtype == other.dtype) type.quantization = other.quantization;
  return type;
}

bool is_coarse(const Type& type) { return type.quantization || type.dtype == DType::f16 || type.dtype == DType::bf16; }

double step_of(const Type& type) { return type.quantization ? std::ranges::max(type.quantization->scales) : 0; }

Arrangement Arrangement::inverse() const {
  Arrangement back{to, from, permutation};
  for (std::size_t axis = 0; axis < permutation.size(); ++axis)
    back.permutation[permutation[axis]] = static_cast<Int>(axis);
  return back;
}

Term Arrangement::operator()(const Term& x) const {
  return reshaped(permutation.empty() ? x : kernels::transpose(reshaped(x, squeezed(from)), permutation), to);
}

Stored Arrangement::operator()(const Stored& x) const {
  const bool loses_its_axis =
      x.quantization && x.quantization->scales.size() > 1 && (from != to || !permutation.empty());
  return loses_its_axis ? Stored{(*this)(x.real())} : Stored{(*this)(x.raw), x.quantization};
}

Int Arrangement::source_of(Int position) const {
  if (permutation.empty()) return position;
  const Ints dims = squeezed(from);
  Int source = 0;
  for (const Int axis : std::views::reverse(permutation)) {
    source += position % dims[axis] * std::reduce(dims.begin() + axis + 1, dims.end(), Int{1}, std::multiplies());
    position /= dims[axis];
  }
  return source;
}

std::vector<Arrangement> arrangements(const Ints& from, const Ints& to) {
  if (element_count(from) != element_count(to)) return {};
  std::vector<Arrangement> ways{{from, to}};
  const Ints source = squeezed(from);
  const Ints target = squeezed(to);
  if (source.size() > highest_permuted_rank || !std::ranges::is_permutation(source, target)) return ways;
  Ints permutation(source.size());
  std::iota(permutation.begin(), permutation.end(), 0);
  while (std::ranges::next_permutation(permutation).found) {
    if (std::ranges::equal(permutation, target, {}, [&](Int axis) { return source[axis]; }))
      ways.push_back({from, to, permutation});
  }
  return ways;
}

std::string to_string(const Arrangement& arrangement) {
  if (arrangement.from == arrangement.to && arrangement.permutation.empty()) return {};
  return fmt::format("{}, {} to {}", arrangement.permutation.empty() ? "reshaped" : "transposed",
                     shape_text(arrangement.from), shape_text(arrangement.to));
}

Sample::Sample(const Tensor& real, double step, Range range) : range_(range), step_(step) {
  const std::span<const float> values = real.values<float>();
  Random random(0);
  std::vector<double> sizes;
  for (Int i = 0; i < std::min(sample_size, real.size()); ++i) {
    const Int position = real.size() <= sample_size ? i : random.below(real.size());
    elements_.emplace_back(position, values[position]);
    if (std::isnormal(values[position])) sizes.push_back(std::abs(values[position]));
  }
  std::ranges::sort(sizes);
  small_ = std::max(sizes.empty() ? 0 : sizes[sizes.size() / 4], 4 * step);
}

double Sample::distance(const Tensor& real, const Arrangement& arrangement) const {
  const std::span<const float> values = real.values<float>();
  double sum = 0;
  int telling = 0;
  for (const auto& [position, own] : elements_) {
    const double other = std::clamp<double>(values[arrangement.source_of(position)], range_.low, range_.high);
    // Any two rectified tensors have many zeros in common.
    if (own == 0 && other == 0) continue;
    ++telling;
    if (own == other || std::abs(own - other) <= 0.501 * step_ || (std::isnan(own) && std::isnan(other))) continue;
    sum += std::fmin(1, std::abs(own - other) / (std::max(std::abs(own), std::abs(other)) + small_));
  }
  return sum / std::max(telling, 1);
}

}  // namespace passlens::pairing
