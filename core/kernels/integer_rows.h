#pragma once

#include "core/ir/term.h"

// Integer kernels that work along the last axis, as TensorFlow Lite's reference kernels do. Each fixes the quantisation
// of its result.
namespace passlens::kernels {

/// `step` is what one step of `x` adds to a logit. The whole range of `dtype` stands for 0 to 1, or if `x` is int16,
/// its upper half does.
Term integer_softmax(const Term& x, double step, DType dtype);
/// For eight bits. The result has a scale of 1/16, and zero at the top of its range.
Term integer_log_softmax(const Term& x, double step);
/// For eight bits. The result has a scale of 1/128, and zero in the middle of its range.
Term integer_l2_normalize(const Term& x, Int zero);

/// For int16: (x − its mean) / its deviation × `gain` + `bias` / 1024, as int32. `least_variance` stands in for none.
Term integer_layer_norm(const Term& x, const Term& gain, const Term& bias, std::int32_t least_variance);

/// `fixed::sigmoid` of each element in Q3, and `fixed::tanh` of each.
Term integer_sigmoid(const Term& x);
Term integer_tanh(const Term& x, int integer_bits);

/// The table for `interpolate_in_table` that follows `function` from `first` to `last`, in steps of 1 / `gain`. Each
/// entry is moved by half the error at the middle of its segment. `Real` is float or double, whose rounding shows.
template <class Real>
Tensor sample_for_int16(const std::function<Real(Real)>& function, Real first, Real last, Real gain);

}  // namespace passlens::kernels
