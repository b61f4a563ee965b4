#include "core/kernels/bits.h"

#include <bit>

#include "core/kernels/arithmetic.h"
#include "core/kernels/strides.h"

namespace passlens::kernels {
namespace {

/// `function` of the elements of three operands of int64 that broadcast together.
template <class Function>
Tensor combine(const Job& job, const Function& function) {
  const Ints& dims = job.result.dims();
  const auto strides = [&](std::size_t operand) { return broadcast_strides(job[operand].dims(), dims.size()); };
  const std::array in{job[0].values<Int>(), job[1].values<Int>(), job[2].values<Int>()};
  return Tensor::build<Int>(dims, [&](std::span<Int> out) {
    for (Rows row(dims, {strides(0), strides(1), strides(2)}); row; ++row) {
      for (Int i = 0; i < row.length(); ++i) {
        const auto at = [&](std::size_t operand) { return in[operand][row.offset(operand) + (i * row.step(operand))]; };
        out[row.position() + i] = function(at(0), at(1), at(2));
      }
    }
  });
}

template <class Parameter>
Term combined(const Terms& operands, Tensor (*arithmetic)(const Job&, const Parameter&), Parameter parameter) {
  std::optional<Ints> shape = Ints();
  Terms wide;
  for (const Term& operand : operands) {
    require(is_integer(operand.dtype()), "it does not take {}", operand.dtype());
    shape = broadcast_shape(shape, operand.type().shape);
    wide.push_back(cast(operand, DType::i64));
  }
  return derive({DType::i64, shape}, wide, arithmetic, parameter);
}

Tensor compute_bitwise(const Job& job, const Bitwise& op) {
  return combine(job, [op](Int a, Int b, Int width) {
    switch (op) {
      case Bitwise::both: return a & b;
      case Bitwise::either: return a | b;
      case Bitwise::one_of: return a ^ b;
      case Bitwise::shift_left: return a << (b & (width - 1));
      default: return (a & ((Int{1} << width) - 1)) >> (b & (width - 1));
    }
  });
}

Tensor compute_multiply_and_shift(const Job& job, const ShiftRounding& rounding) {
  return combine(job, [rounding](Int x, Int multiplier, Int shift) {
    constexpr Int first_half = Int{1} << 30;
    shift &= 63;
    Int product = multiply(x, multiplier);
    if (rounding == ShiftRounding::down || shift == 0) return product >> shift;
    if (rounding == ShiftRounding::twice && shift > 31) product = add(product, x >= 0 ? first_half : -first_half);
    return ((product >> (shift - 1)) + 1) >> 1;
  });
}

}  // namespace

Term bitwise(Bitwise op, const Term& a, const Term& b) {
  require_same_dtype(a, b);
  require(size_of(a.dtype()) <= 4, "it does not take {}", a.dtype());
  const Tensor width = Tensor::scalar(8.0 * static_cast<double>(size_of(a.dtype())), DType::i64);
  return cast(combined({a, b, width}, compute_bitwise, op), a.dtype());
}

Term leading_zeros(const Term& x) {
  return derive(x.type(), {x}, [](const Job& job) {
    return map<std::int32_t>(job[0], [](std::int32_t n) { return std::countl_zero(static_cast<std::uint32_t>(n)); });
  });
}

Term multiply_and_shift(const Term& x, const Term& multiplier, const Term& shift, ShiftRounding rounding) {
  return combined({x, multiplier, shift}, compute_multiply_and_shift, rounding);
}

}  // namespace passlens::kernels
