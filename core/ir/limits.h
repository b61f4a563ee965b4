#pragma once

#include "core/ir/type.h"

// How large anything may be. A file of a few bytes can ask for far more than a machine has, so whatever is sized by
// a file is held against these before it is made.
namespace passlens {

inline constexpr Int mebibyte = Int{1} << 20U;
inline constexpr Int gibibyte = Int{1} << 30U;

/// As in TensorFlow.
inline constexpr std::size_t highest_rank = 254;
/// Of regions and of calls. Whatever walks them may therefore recurse.
inline constexpr std::size_t deepest_nesting = 64;

struct SizeLimits {
  Int file_bytes = 16 * gibibyte;
  Int tensor_bytes = 8 * gibibyte;
  Int nodes = 4'000'000;    ///< With a copy of a function or a subgraph for each use.
  Int results = 1'000'000;  ///< Of one node.
  Int attributes = 1'000;   ///< Of one node.
  /// The constants that a file spells as one value, and what it keeps in functions, for each use.
  Int unfolded_bytes = 8 * gibibyte;
  /// The names, shapes and attributes that a file repeats by pointing at them again.
  Int repeated_bytes = 512 * mebibyte;
};

/// Fuzzers and tests lower them, before anything else runs.
SizeLimits& limits();

/// As "8 GiB".
std::string size_text(Int bytes);

/// Throws unless each dimension is a size or unknown, and the rank and the number of elements can be worked with.
void verify_shape(const Ints& dims);
/// The bytes that a tensor takes. Throws if there can be no such tensor.
std::size_t tensor_bytes(DType dtype, const Ints& dims);

}  // namespace passlens
