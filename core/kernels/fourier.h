#pragma once

#include "core/ir/term.h"

namespace passlens::kernels {

/// The real and the imaginary part of the discrete Fourier transform over the last two of three axes, whose sizes must
/// be powers of two. Neither direction divides by the size.
Terms fourier2d(const Term& real, const Term& imaginary, bool is_inverse);

}  // namespace passlens::kernels
