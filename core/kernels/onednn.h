#pragma once

#include "core/kernels/window.h"

// The float32 arithmetic that is handed to oneDNN.
namespace passlens::kernels {

/// One product of an m×k matrix and a k×n matrix, either of which may be stored transposed.
struct Product {
  Int m = 0;
  Int n = 0;
  Int k = 0;
  Pair a_strides{};  ///< Between rows, and between columns.
  Pair b_strides{};
};

/// A convolution on NHWC images, with its padding spelled out.
struct Convolution {
  Image input{};
  Image output{};
  std::array<Int, 4> filter_strides{};  ///< Along output channel, height, width and input channel.
  Int groups = 1;
  Window window;
};

namespace onednn {

void multiply(const Product& product, const float* a, const float* b, float* out);
void convolve(const Convolution& convolution, const float* input, const float* filter, float* out);

}  // namespace onednn
}  // namespace passlens::kernels
