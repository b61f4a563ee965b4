#include "core/kernels/arithmetic.h"
#include "core/kernels/quantization.h"

namespace passlens::kernels {
namespace {

using std::int32_t;
using std::uint32_t;

/// The parameters of each element of a block, which is a whole number of rows that fits in the cache.
struct Lanes {
  Lanes(const std::vector<Multiplier>& multipliers, const Ints& offsets, Int headroom, Int elements) {
    constexpr Int least = 512;
    const Int row = std::max(std::ssize(multipliers), std::ssize(offsets));
    for (Int i = 0; i < std::min(elements, (least + row - 1) / row * row); ++i) {
      const Multiplier m = multipliers[multipliers.size() == 1 ? 0 : i % row];
      offset.push_back(static_cast<uint32_t>(offsets[offsets.size() == 1 ? 0 : i % row]));
      left.push_back(std::clamp<Int>(headroom + std::max(m.shift, 0), 0, 31));
      mantissa.push_back(m.mantissa);
      right.push_back(std::clamp(-m.shift, 0, 31));
    }
  }

  std::vector<uint32_t> offset;
  std::vector<uint32_t> left;
  std::vector<int32_t> mantissa;
  std::vector<uint32_t> right;
};

/// `scale`, spelled so that it stays in 32-bit lanes wherever it can.
template <class From, class To>
void rescale_block(const Lanes& lanes, const From* __restrict in, To* __restrict out, Int count, uint32_t zero,
                   int32_t low, int32_t high) {
  const uint32_t* const offset = lanes.offset.data();
  const uint32_t* const left = lanes.left.data();
  const int32_t* const mantissa = lanes.mantissa.data();
  const uint32_t* const right = lanes.right.data();
  for (Int i = 0; i < count; ++i) {
    const auto raised = static_cast<int32_t>((static_cast<uint32_t>(int32_t{in[i]}) + offset[i]) << left[i]);
    const auto product =
        static_cast<int32_t>(static_cast<std::uint64_t>((Int{raised} * mantissa[i]) + (1 << 30)) >> 31U);
    const auto magnitude = static_cast<uint32_t>(std::abs(product));
    const uint32_t rounded = (magnitude + ((1U << right[i]) >> 1U)) >> right[i];
    const auto moved = static_cast<int32_t>(product < 0 ? zero - rounded : zero + rounded);
    out[i] = static_cast<To>(std::min(std::max(moved, low), high));
  }
}

Tensor compute_rescale(const Job& job, const Int& headroom, const std::vector<Multiplier>& multipliers, const Int& zero,
                       const Bounds& bounds) {
  const Ints offsets = job[1].ints();
  return dispatch<std::int8_t, std::uint8_t, std::int16_t, int32_t>(job.result.dtype, [&]<class To>(To) {
    return Tensor::build<To>(job.result.dims(), [&](std::span<To> out) {
      const Int size = std::ssize(out);
      if (job[0].dtype() == DType::i64) {
        const std::span<const Int> in = job[0].values<Int>();
        for (Int i = 0; i < size; ++i) {
          const Int scaled = scale_wide(add(in[i], offsets[i % offsets.size()]), multipliers[i % multipliers.size()]);
          out[i] = static_cast<To>(std::min(std::max(scaled + zero, bounds.low), bounds.high));
        }
        return;
      }
      const Lanes lanes(multipliers, offsets, headroom, size);
      const Int block = std::ssize(lanes.offset);
      dispatch<std::int8_t, std::uint8_t, std::int16_t, int32_t>(job[0].dtype(), [&]<class From>(From) {
        const From* const in = job[0].values<From>().data();
        in_pieces((size + block - 1) / block, block, [&](Int first, Int last) {
          vectorised([&] {
            for (Int start = first * block; start < last * block; start += block) {
              rescale_block(lanes, in + start, out.data() + start, std::min(block, size - start),
                            static_cast<uint32_t>(zero), static_cast<int32_t>(bounds.low),
                            static_cast<int32_t>(bounds.high));
            }
          });
        });
      });
    });
  });
}

}  // namespace

Term rescale(const Term& x, const Rescaling& r, const Term& bias) {
  if (x.dtype() != DType::i64) bounds_of(x.dtype());  // Refuses any other type.
  const Int channels = std::ssize(r.multipliers);
  require(channels == 1 || (channels > 1 && merge(channels, x.dim(-1))), "{} scales do not fit {}", channels, x.type());
  Term offsets = Tensor::indices({-r.from_zero}, DType::i64);
  if (bias) {
    require(is_integer(bias.dtype()) && merge(element_count(bias.dims()), x.dim(-1)),
            "the bias {} does not have one integer for each channel of {}", bias.type(), x.type());
    offsets = r.from_zero == 0 ? bias : cast(bias, DType::i64) + offsets;
  }
  return derive({r.dtype, x.type().shape}, {x, offsets}, compute_rescale, r.headroom, r.multipliers, r.to_zero,
                r.bounds);
}

}  // namespace passlens::kernels
