#pragma once

#include "core/dialects/registry.h"
#include "core/kernels/window.h"

/// The dialect between front ends and back ends: one layout (NHWC and OHWI), explicit padding, and neither a bias nor
/// an activation inside another op.
namespace passlens::canon {

std::vector<Op> table();

inline constexpr OpName pull{"canon.Pull"};
inline constexpr OpName push{"canon.Push"};
inline constexpr OpName identity{"canon.Identity"};
inline constexpr OpName conv2d{"canon.Conv2D"};
inline constexpr OpName depthwise_conv2d{"canon.DepthwiseConv2D"};
inline constexpr OpName transpose_conv2d{"canon.TransposeConv2D"};
inline constexpr OpName fully_connected{"canon.FullyConnected"};
inline constexpr OpName matmul{"canon.MatMul"};
inline constexpr OpName max_pool2d{"canon.MaxPool2D"};
inline constexpr OpName avg_pool2d{"canon.AvgPool2D"};
inline constexpr OpName batch_norm{"canon.BatchNorm"};
inline constexpr OpName mean{"canon.Mean"};
inline constexpr OpName prod{"canon.Prod"};
inline constexpr OpName fake_quant{"canon.FakeQuant"};
inline constexpr OpName abs{"canon.Abs"};
inline constexpr OpName elu{"canon.Elu"};
inline constexpr OpName erf{"canon.Erf"};
inline constexpr OpName erfc{"canon.Erfc"};
inline constexpr OpName exp{"canon.Exp"};
inline constexpr OpName floor{"canon.Floor"};
inline constexpr OpName log{"canon.Log"};
inline constexpr OpName rsqrt{"canon.Rsqrt"};
inline constexpr OpName tanh{"canon.Tanh"};
inline constexpr OpName relu{"canon.Relu"};
inline constexpr OpName relu6{"canon.Relu6"};
inline constexpr OpName add{"canon.Add"};
inline constexpr OpName sub{"canon.Sub"};
inline constexpr OpName mul{"canon.Mul"};
inline constexpr OpName div{"canon.Div"};
inline constexpr OpName pow{"canon.Pow"};
inline constexpr OpName maximum{"canon.Maximum"};
inline constexpr OpName minimum{"canon.Minimum"};
inline constexpr OpName squared_difference{"canon.SquaredDifference"};
inline constexpr OpName neg{"canon.Neg"};
inline constexpr OpName less{"canon.Less"};
inline constexpr OpName equal{"canon.Equal"};
inline constexpr OpName select{"canon.Select"};
inline constexpr OpName cast{"canon.Cast"};
inline constexpr OpName reshape{"canon.Reshape"};
inline constexpr OpName squeeze{"canon.Squeeze"};
inline constexpr OpName expand_dims{"canon.ExpandDims"};
inline constexpr OpName shape{"canon.Shape"};
inline constexpr OpName broadcast_to{"canon.BroadcastTo"};
inline constexpr OpName transpose{"canon.Transpose"};
inline constexpr OpName strided_slice{"canon.StridedSlice"};
inline constexpr OpName slice{"canon.Slice"};
inline constexpr OpName tile{"canon.Tile"};
inline constexpr OpName pack{"canon.Pack"};
inline constexpr OpName concat{"canon.Concat"};
inline constexpr OpName gather{"canon.Gather"};
inline constexpr OpName pad{"canon.Pad"};
inline constexpr OpName space_to_batch{"canon.SpaceToBatch"};
inline constexpr OpName batch_to_space{"canon.BatchToSpace"};

/// The window of a convolution or a pool. A convolution's size is left to its filter.
kernels::Window window_of(const Attributes& attributes);
/// The attributes that give the convolution or pool `op` that window.
Attributes attributes_of(const Op& op, const kernels::Window& window);

}  // namespace passlens::canon
