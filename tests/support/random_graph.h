#pragma once

#include <cstdint>

#include "core/ir/snapshot.h"

namespace passlens::test {

/// A typed `tf` graph of 5 to 40 ops on one small image, whose batch may be unknown. It is rich in what the rules
/// rewrite and in what must stop them, such as second users. Its values stay moderate and change smoothly with its
/// input, so rounding cannot pass for a wrong rewrite.
Snapshot random_tf_graph(std::uint64_t seed);

}  // namespace passlens::test
