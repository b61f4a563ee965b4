#pragma once

#include "core/eval/inputs.h"
#include "core/formats/files.h"

/// NumPy's `.npy` (one array) and `.npz` (a zip of them). Errors name the file.
namespace passlens::numpy {

Tensor read_npy(const Path& path);
NamedTensors read_npz(const Path& path);

/// bfloat16, which NumPy lacks, is widened to float32.
void write_npy(const Path& path, const Tensor& tensor);
void write_npz(const Path& path, std::span<const std::pair<std::string, Tensor>> tensors);

}  // namespace passlens::numpy
