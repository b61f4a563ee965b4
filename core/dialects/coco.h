#pragma once

#include "core/dialects/registry.h"

/// The dialect of storage. A bag is a buffer, and an object is a value that lies in one. Instructions write objects
/// one after the other, by position, and an Eval holds a tree of ops whose leaves are Loads.
namespace passlens::coco {

std::vector<Op> table();

inline constexpr OpName eval{"coco.Eval"};
inline constexpr OpName copy{"coco.Copy"};
inline constexpr OpName shuffle{"coco.Shuffle"};
inline constexpr OpName view{"coco.View"};
inline constexpr OpName load{"coco.Load"};

/// The op of a tree that means what the `canon` op does. Null if there is none.
const Op* tree_op_for(const Op& canon_op);

}  // namespace passlens::coco
