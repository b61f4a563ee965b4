#pragma once

#include "core/dialects/registry.h"
#include "core/kernels/window.h"

/// TensorFlow Lite's builtin operators, under the names that its schema gives them and their options.
namespace passlens::tfl {

std::vector<Op> table();

inline constexpr OpName conv_2d{"tfl.CONV_2D"};
inline constexpr OpName depthwise_conv_2d{"tfl.DEPTHWISE_CONV_2D"};
inline constexpr OpName transpose_conv{"tfl.TRANSPOSE_CONV"};
inline constexpr OpName fully_connected{"tfl.FULLY_CONNECTED"};
inline constexpr OpName max_pool_2d{"tfl.MAX_POOL_2D"};
inline constexpr OpName average_pool_2d{"tfl.AVERAGE_POOL_2D"};
inline constexpr OpName add{"tfl.ADD"};
inline constexpr OpName sub{"tfl.SUB"};
inline constexpr OpName mul{"tfl.MUL"};
inline constexpr OpName div{"tfl.DIV"};
inline constexpr OpName pow{"tfl.POW"};
inline constexpr OpName neg{"tfl.NEG"};
inline constexpr OpName square{"tfl.SQUARE"};
inline constexpr OpName sqrt{"tfl.SQRT"};
inline constexpr OpName rsqrt{"tfl.RSQRT"};
inline constexpr OpName tanh{"tfl.TANH"};
inline constexpr OpName floor{"tfl.FLOOR"};
inline constexpr OpName maximum{"tfl.MAXIMUM"};
inline constexpr OpName minimum{"tfl.MINIMUM"};
inline constexpr OpName squared_difference{"tfl.SQUARED_DIFFERENCE"};
inline constexpr OpName relu{"tfl.RELU"};
inline constexpr OpName relu6{"tfl.RELU6"};
inline constexpr OpName gelu{"tfl.GELU"};
inline constexpr OpName hard_swish{"tfl.HARD_SWISH"};
inline constexpr OpName fake_quant{"tfl.FAKE_QUANT"};
inline constexpr OpName cast{"tfl.CAST"};
inline constexpr OpName concatenation{"tfl.CONCATENATION"};
inline constexpr OpName pack{"tfl.PACK"};
inline constexpr OpName pad{"tfl.PAD"};
inline constexpr OpName padv2{"tfl.PADV2"};
inline constexpr OpName reverse_v2{"tfl.REVERSE_V2"};
inline constexpr OpName strided_slice{"tfl.STRIDED_SLICE"};
inline constexpr OpName reshape{"tfl.RESHAPE"};
inline constexpr OpName mean{"tfl.MEAN"};
inline constexpr OpName instance_norm{"tfl.INSTANCE_NORM"};
inline constexpr OpName quantize{"tfl.QUANTIZE"};
inline constexpr OpName dequantize{"tfl.DEQUANTIZE"};
inline constexpr OpName variable{"tfl.variable"};

inline constexpr std::string_view activation = "fused_activation_function";
/// What a file said about an operator. None changes a result.
inline constexpr std::string_view op_version = "op_version";
inline constexpr std::string_view result_names = "result_names";
inline constexpr std::string_view mutated_inputs = "mutating_variable_inputs";
/// How many of a node's last results only lend their quantisation to a step inside the op.
inline constexpr std::string_view intermediate_count = "intermediate_count";

/// The least and the most that a fused activation lets through.
std::pair<float, float> activation_range(std::string_view name);
/// Applies the node's fused activation to plain numbers.
Term activate(const Call& c, const Term& x);
/// The input of FULLY_CONNECTED, cut into rows as long as those of the weights unless it keeps its dimensions.
Term as_rows(const Term& x, const Term& weights, bool keeps_dims);
/// The window of a convolution or a pool. A convolution's size is left to its filter.
kernels::Window window_of(const Attributes& attributes);
/// The attributes that give `op` that window. Any padding becomes SAME, so the caller must know that it is.
Attributes attributes_of(const Op& op, kernels::Window window);
/// As the schema spells it, such as "INT32".
std::string type_name(DType dtype);

}  // namespace passlens::tfl
