#pragma once

#include "core/passes/rules/tosa_builder.h"

// Layers for floats and for quantised integers alike.
namespace passlens::passes::build {

/// The operands of a layer. Without a bias it has one of zeros.
struct Layer {
  Value input;
  Value weights;
  Value bias = {};
  Int input_zero = 0;
  Int weight_zero = 0;
  std::function<Value(Value)> finish = std::identity();  ///< Is given the sums, with the channels on the last axis.
};

/// The weights are laid out as in canon. Integers give their sums.
Value convolution(const Layer& layer, kernels::Window window);
Value depthwise_convolution(const Layer& layer, kernels::Window window);
Value transposed_convolution(const Layer& layer, kernels::Window window, const Type& result);
Value fully_connected(const Layer& layer);
Value matmul(const Layer& layer, bool transpose_a, bool transpose_b);

/// A mean of integers rounds halves away from zero.
Value pool(const Op& op, Value x, kernels::Window window);
/// How many elements go into each result of a reduction.
Int reduced_count(const Type& type, const Ints& axes);
/// Keeps the axes, with size 1.
Value reduce(const Op& op, Value x, const Ints& axes);

}  // namespace passlens::passes::build
