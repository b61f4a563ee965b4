#pragma once

#include "core/ir/op.h"
#include "core/kernels/integer_layers.h"
#include "core/kernels/quantization.h"

// What tfl ops compute on quantised tensors: bit for bit what the reference kernels of TensorFlow Lite 2.19 do. So it
// matters here whether scales are multiplied as floats or as doubles.
namespace passlens::tfl {

/// Gives the op its meaning on quantised tensors, or makes it refuse them.
void add_quantized_meaning(Op& op);

/// By the op's short name.
using Meanings = std::vector<std::pair<std::string_view, Op::Meaning>>;
Meanings quantized_activations();
Meanings quantized_arithmetic();
Meanings quantized_layers();

/// The numbers that a tensor with one scale can hold.
struct Grid {
  /// The integers that stand for the reals from `low` to `high`.
  kernels::Bounds bounds(float low, float high) const;
  /// Brings sums onto this grid. `factor` is the size of their step over the size of its own.
  kernels::Rescaling from_sums(double factor) const;
  /// The power of two that the scale is, or very nearly.
  std::optional<int> exponent() const;

  bool operator==(const Grid&) const = default;

  DType dtype = DType::unknown;
  float scale = 1;
  Int zero = 0;
};

/// Some converters write a scale of zero, or one on a float, to mean none.
bool stands_for_reals(DType dtype, const Quantization* q);
/// Whether the operand is present, and holds integers that stand for reals.
bool is_quantized(const Call& c, std::size_t slot);
/// Throws unless the operand is quantised, with scales that fit it.
const Quantization& quantization_of(const Call& c, std::size_t slot);
/// Throws unless the operand has one scale, and one of these types.
Grid operand_grid(const Call& c, std::size_t slot,
                  std::initializer_list<DType> dtypes = {DType::i8, DType::u8, DType::i16});
/// A node that a rule has only just made has none yet, and borrows its operand's to find its type.
Grid result_grid(const Call& c, std::size_t result = 0);
/// For an op whose kernel takes the quantisation of its result for granted.
void require_result_grid(const Call& c, float scale, Int zero);
/// What the fused activation lets through.
kernels::Bounds activation_bounds(const Call& c);

/// Whether an op with float activations and quantised weights gives its activations a zero point.
bool has_asymmetric_inputs(const Call& c);
/// The floats that an operand holds, or that its hybrid weights stand for.
Term real_weights(const Call& c, std::size_t slot);
/// `x` times the transpose of the quantised matrix `weights`, with `x` quantised row by row as the model runs.
Term hybrid_product(const Term& x, const Term& weights, const Quantization& quantization, bool is_asymmetric);

}  // namespace passlens::tfl
