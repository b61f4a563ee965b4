#pragma once

#include "core/dialects/registry.h"
#include "core/kernels/window.h"

/// TensorFlow's ops, as a GraphDef spells them.
namespace passlens::tf {

std::vector<Op> table();

inline constexpr OpName placeholder{"tf.Placeholder"};
inline constexpr OpName push{"tf.Push"};

inline constexpr double selu_scale = 1.0507009873554805;
inline constexpr double selu_alpha = 1.6732632423543772;

bool is_nchw(const Attributes& attributes);
/// The window of a convolution or a pool. A convolution's size is left to its filter.
kernels::Window window_of(const Attributes& attributes);

}  // namespace passlens::tf
