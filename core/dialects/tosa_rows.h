#pragma once

#include "core/dialects/tosa.h"
#include "core/kernels/elementwise.h"

// What the files of TOSA's table share.
namespace passlens::tosa {

std::vector<Op> layer_rows();
std::vector<Op> pool_rows();
std::vector<Op> elementwise_rows();
std::vector<Op> movement_rows();

AttributeSpec nan_mode();
inline bool ignores_nan(const Call& c) { return is_float(c[0].dtype()) && c("nan_mode") == "IGNORE"; }
inline Term is_number(const Term& x) { return kernels::binary(kernels::Binary::equal, x, x); }

/// The complaint for numbers with which the specification gives the op no result.
std::string unpredictable(const Call& c, std::string_view cause);
/// The int64 `x` as `dtype`, in which int64 stands for int48. If it does not fit, the result is unpredictable.
Term narrowed(const Call& c, const Term& x, DType dtype);
/// The int64 `x` as `dtype`, held within its range.
Term saturated(const Term& x, DType dtype);
/// An int8 that the node says is an int4.
Term as_int4(const Call& c, const Term& x);

/// Throws unless the operand is a vector of `size` elements of `dtype`.
void require_vector(const Call& c, std::size_t slot, DType dtype, Int size);
/// That operand as a scalar of `dtype`. It must be zero, unless that is int8.
Term zero_point(const Call& c, std::size_t slot, DType dtype);
/// Sums in float16 are computed more precisely, which the specification allows.
void require_accumulator(const Call& c, DType widest);
/// TOSA leaves nothing over: the last window ends where the padded image does.
kernels::Window exact_window(kernels::Window window, const kernels::Pair& image);
/// An attribute that must have `size` entries.
const Ints& list(const Attributes& attributes, std::string_view name, std::size_t size);
/// The attribute `axis`, which TOSA never counts from the end.
Int axis_of(const Call& c);

}  // namespace passlens::tosa
