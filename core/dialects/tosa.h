#pragma once

#include "core/dialects/registry.h"
#include "core/kernels/window.h"

/// The operators of TOSA 1.0, under the names that its schema gives them and their attributes.
///
/// An int48 or a shape is held as int64, and an int4 as int8. A zero point is an operand, so no op reads quantisation.
namespace passlens::tosa {

std::vector<Op> table();

inline constexpr OpName argmax{"tosa.ARGMAX"};
inline constexpr OpName avg_pool2d{"tosa.AVG_POOL2D"};
inline constexpr OpName conv2d{"tosa.CONV2D"};
inline constexpr OpName conv3d{"tosa.CONV3D"};
inline constexpr OpName depthwise_conv2d{"tosa.DEPTHWISE_CONV2D"};
inline constexpr OpName matmul{"tosa.MATMUL"};
inline constexpr OpName max_pool2d{"tosa.MAX_POOL2D"};
inline constexpr OpName transpose_conv2d{"tosa.TRANSPOSE_CONV2D"};
inline constexpr OpName clamp{"tosa.CLAMP"};
inline constexpr OpName erf{"tosa.ERF"};
inline constexpr OpName tanh{"tosa.TANH"};
inline constexpr OpName add{"tosa.ADD"};
inline constexpr OpName arithmetic_right_shift{"tosa.ARITHMETIC_RIGHT_SHIFT"};
inline constexpr OpName bitwise_and{"tosa.BITWISE_AND"};
inline constexpr OpName intdiv{"tosa.INTDIV"};
inline constexpr OpName logical_and{"tosa.LOGICAL_AND"};
inline constexpr OpName logical_left_shift{"tosa.LOGICAL_LEFT_SHIFT"};
inline constexpr OpName logical_or{"tosa.LOGICAL_OR"};
inline constexpr OpName logical_xor{"tosa.LOGICAL_XOR"};
inline constexpr OpName maximum{"tosa.MAXIMUM"};
inline constexpr OpName minimum{"tosa.MINIMUM"};
inline constexpr OpName mul{"tosa.MUL"};
inline constexpr OpName pow{"tosa.POW"};
inline constexpr OpName sub{"tosa.SUB"};
inline constexpr OpName lookup{"tosa.TABLE"};
inline constexpr OpName abs{"tosa.ABS"};
inline constexpr OpName bitwise_not{"tosa.BITWISE_NOT"};
inline constexpr OpName ceil{"tosa.CEIL"};
inline constexpr OpName clz{"tosa.CLZ"};
inline constexpr OpName exp{"tosa.EXP"};
inline constexpr OpName floor{"tosa.FLOOR"};
inline constexpr OpName log{"tosa.LOG"};
inline constexpr OpName logical_not{"tosa.LOGICAL_NOT"};
inline constexpr OpName negate{"tosa.NEGATE"};
inline constexpr OpName reciprocal{"tosa.RECIPROCAL"};
inline constexpr OpName rsqrt{"tosa.RSQRT"};
inline constexpr OpName select{"tosa.SELECT"};
inline constexpr OpName equal{"tosa.EQUAL"};
inline constexpr OpName greater{"tosa.GREATER"};
inline constexpr OpName greater_equal{"tosa.GREATER_EQUAL"};
inline constexpr OpName reduce_max{"tosa.REDUCE_MAX"};
inline constexpr OpName reduce_sum{"tosa.REDUCE_SUM"};
inline constexpr OpName concat{"tosa.CONCAT"};
inline constexpr OpName pad{"tosa.PAD"};
inline constexpr OpName reshape{"tosa.RESHAPE"};
inline constexpr OpName reverse{"tosa.REVERSE"};
inline constexpr OpName slice{"tosa.SLICE"};
inline constexpr OpName tile{"tosa.TILE"};
inline constexpr OpName transpose{"tosa.TRANSPOSE"};
inline constexpr OpName gather{"tosa.GATHER"};
inline constexpr OpName resize{"tosa.RESIZE"};
inline constexpr OpName cast{"tosa.CAST"};
inline constexpr OpName rescale{"tosa.RESCALE"};
inline constexpr OpName identity{"tosa.IDENTITY"};
inline constexpr OpName cond_if{"tosa.COND_IF"};
inline constexpr OpName while_loop{"tosa.WHILE_LOOP"};
inline constexpr OpName variable{"tosa.VARIABLE"};
inline constexpr OpName variable_read{"tosa.VARIABLE_READ"};
inline constexpr OpName variable_write{"tosa.VARIABLE_WRITE"};

/// Attributes that a file says through the types of its tensors.
inline constexpr std::string_view out_type = "out_type";
inline constexpr std::string_view int4 = "int4";
/// What a file said about an operator. Neither changes a result.
inline constexpr std::string_view location = "location";
inline constexpr std::string_view result_names = "result_names";

/// Whether the specification has `op` for data of that type.
bool takes(const Op& op, DType dtype);
/// Whether one CAST leads from the one type to the other.
bool can_cast(DType from, DType to);
/// The widest type in which a convolution or a product of such data may be summed.
DType accumulator_of(DType dtype);
/// Whether the operand is one of TOSA's shapes, and no tensor.
bool is_shape_operand(const Op& op, std::size_t slot);

/// The window of a convolution or a pool. A convolution's size is left to its filter.
kernels::Window window_of(const Attributes& attributes);
/// The attributes that give the convolution or pool `op` that window.
Attributes attributes_of(const Op& op, const kernels::Window& window);

}  // namespace passlens::tosa
