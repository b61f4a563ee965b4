#pragma once

#include "core/kernels/window.h"

// The arithmetic that is handed to oneDNN.
namespace passlens::kernels {

/// One product of an m×k matrix and a k×n matrix, either of which may be stored transposed.
struct Product {
  Int m = 0;
  Int n = 0;
  Int k = 0;
  Pair a_strides{};  ///< Between rows, and between columns.
  Pair b_strides{};
};

/// Calls `visit(product, a, b, result)` for each pair of matrices in a batched product, with where each one starts. The
/// calls may come on several threads.
void for_each_product(const Job& job, bool transpose_a, bool transpose_b,
                      const std::function<void(const Product&, Int, Int, Int)>& visit);

/// A convolution on NHWC images, with its padding spelled out.
struct Convolution {
  Int filter_size() const { return output[3] * window.size[0] * window.size[1] * (input[3] / groups); }
  Int multiplications() const { return output[0] * output[1] * output[2] * filter_size(); }

  Image input{};
  Image output{};
  std::array<Int, 4> filter_strides{};  ///< Along output channel, height, width and input channel.
  Int groups = 1;
  Window window;
};

namespace onednn {

void multiply(const Product& product, const float* a, const float* b, float* out);
/// Exact, on any processor. Each zero point is subtracted from every element of its matrix.
void multiply(const Product& product, const std::uint8_t* a, std::uint8_t a_zero, const std::int8_t* b,
              std::int8_t b_zero, std::int32_t* out);
void convolve(const Convolution& convolution, const float* input, const float* filter, float* out);

}  // namespace onednn
}  // namespace passlens::kernels
