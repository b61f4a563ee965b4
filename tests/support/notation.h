#pragma once

#include <string_view>

#include "core/eval/inputs.h"
#include "core/ir/snapshot.h"

namespace passlens::test {

/// A graph written in one line, so that a test can be a row of a table:
///
///     c = CONV_2D(f32[1,?,4,3], f32[2,1,1,3]{~}, f32[2]{0}, padding='VALID'); ADD(c, 1.5); c
///
/// A statement either gives a value a name or makes it the next output. An op in capitals is `tfl`'s, and one in
/// mixed case `canon`'s, unless it spells its dialect. `s#1` is another result of the node `s`,
/// and `!` before an op marks it as one that cannot be evaluated.
///
///     f32[1,?]       an input; `f32[*]` has no rank       1.5           a float32 scalar
///     i32[2]{4,5}    a constant; one value fills it       {0,3,1,2}     an int32 vector
///     $f32[2]{4,5}   an input, with these values          {~} {+} {..}  random, random above zero, or 1, 2, 3, …
///
/// A new value is quantised by `@(scale, zero point)` after it, as in `RELU(i8[4]@(0.5,3))@(0.25,-128)`.
///
/// Regions follow their node in braces, and `%0` is a region's first argument:
///
///     While(i32[]{0}, f32[2]){Less(%0, i32[]{3})}{Add(%0, i32[]{1}); Tanh(%1)}
struct Written {
  explicit Written(std::string_view text);

  /// The node called `root`, or else the producer of the first output.
  NodeId root() const {
    return named.contains("root") ? (*this)["root"] : graph[graph.outputs().front()].operands[0].node;
  }
  /// The node that a statement named.
  NodeId operator[](std::string_view name) const { return named.find(name)->second.node; }

  Snapshot graph;
  NamedTensors given;
  std::map<std::string, ValueId, std::less<>> named;
};

/// Constants in that notation, with semicolons between.
std::vector<Tensor> tensors(std::string_view text);

}  // namespace passlens::test
