#pragma once

#include "tests/support/scratch.h"

namespace passlens::test {

/// What someone has whose converter is at fault:
///
///     before.pb      Pad, Conv2D at stride 2, Relu and one more Conv2D, on the NCHW input `image`
///     right.tflite   the same in NHWC and int8, with other names
///     after.tflite   with SAME in the place of that Pad, which shifts the windows. Its result is `t5`.
///     custom.tflite  like `right`, with an unknown op for the last convolution. Its result is `t8`.
///     sample.npz     an image, and the output `t8` of a device that ran `after` faithfully
void write_vendor_files(const Scratch& scratch);

}  // namespace passlens::test
