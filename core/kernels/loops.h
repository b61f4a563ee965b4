#pragma once

#include <algorithm>

#include "core/ir/threads.h"

// How a loop gets the whole of the processor. Neither way changes a bit of its results.
namespace passlens::kernels {

/// Runs `loop` with the widest vectors that this processor has: it is compiled once for each, and the loader picks.
template <class Loop>
#if defined(__x86_64__) && defined(__linux__) && defined(__GNUC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
__attribute__((flatten, target_clones("arch=x86-64-v4", "avx2", "default")))
#endif
void vectorised(const Loop& loop) {
  loop();
}

/// Into how many pieces to cut a job that reads and writes about this many elements.
inline Int piece_count(Int elements) {
  constexpr Int worth_a_thread = Int{1} << 14U;
  return std::clamp<Int>(elements / worth_a_thread, 1, thread_count());
}

/// Shares out the range from 0 up to `count` as calls of `work(first, last)`.
template <class Work>
void in_pieces(Int count, Int elements_each, const Work& work) {
  const Int pieces = std::min(count, piece_count(count * elements_each));
  if (pieces == 1) work(Int{0}, count);
  if (pieces > 1) share(pieces, [&](Int piece) { work(count * piece / pieces, count * (piece + 1) / pieces); });
}

}  // namespace passlens::kernels
