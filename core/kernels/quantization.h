#pragma once

#include "core/ir/term.h"
#include "core/kernels/fixed_point.h"

// Between real numbers and the integers that stand for them, and from one scale to another.
namespace passlens::kernels {

/// From `low` to `high`, both included.
struct Bounds {
  Int low = 0;
  Int high = 0;
};

/// Of an integer type of up to 32 bits.
Bounds bounds_of(DType dtype);

/// Throws unless the scales and zero points fit a tensor of this type.
void verify_quantization(const Type& type, const Quantization& quantization);

/// From float32. Halves round away from zero, and the result saturates.
Term quantize(const Term& x, const Quantization& quantization, DType dtype);
/// To float32.
Term dequantize(const Term& x, const Quantization& quantization);

/// (x − `from_zero`) × 2^`headroom` × multiplier + `to_zero`, held within `bounds`.
struct Rescaling {
  Int from_zero = 0;
  Int headroom = 0;
  std::vector<Multiplier> multipliers;  ///< One, or one for each index of the last axis.
  Int to_zero = 0;
  DType dtype = DType::i32;
  Bounds bounds = bounds_of(dtype);
};

/// Rounds as `scale` does, or as `scale_wide` if `x` is int64. A `bias` is added first, along the last axis.
Term rescale(const Term& x, const Rescaling& rescaling, const Term& bias = {});

/// Every value of an integer type of 8 or 16 bits, in rising order.
Tensor all_values(DType dtype);
/// `table` has an entry for each of `all_values`.
Term look_up(const Term& x, const Term& table);
/// `interpolate_entry` for each element.
Term interpolate_in_table(const Term& x, const Term& table);

/// Floats that were quantised while the model ran: x ≈ `steps` × `scales`.
struct DynamicSteps {
  Term steps;   ///< int16, less their zero point.
  Term scales;  ///< float32, of size 1 along each axis that shares a scale.
};

/// Gives eight bits to the range of each slice that spans the axes from `first_axis` on.
DynamicSteps quantize_dynamically(const Term& x, Int first_axis, bool is_asymmetric);

/// What `formula` gives on `operands`, as one kernel. Its wide intermediates are freed at once, and never remembered.
Term at_once(const Terms& operands, const std::function<Term(const Terms&)>& formula);

}  // namespace passlens::kernels
