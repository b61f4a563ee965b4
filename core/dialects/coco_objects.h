#pragma once

#include "core/ir/snapshot.h"

// Where an object lies in its bag, and how its elements get there and back.
namespace passlens::coco {

/// An Eval, a Copy or a Shuffle: it has a position, and writes its object then.
bool is_instruction(const NodeData& node);
bool is_view(const NodeData& node);
inline bool is_object(const NodeData& node) { return is_instruction(node) || is_view(node); }

/// Bytes of a bag, from `begin` up to `end`.
struct Extent {
  /// The end of an object whose size is settled only when the model runs.
  static constexpr Int open = std::numeric_limits<Int>::max();

  bool overlaps(const Extent& other) const { return std::max(begin, other.begin) < std::min(end, other.end); }
  bool operator==(const Extent&) const = default;

  Int begin = 0;
  Int end = 0;
};

Int bag_of(const NodeData& object);
Extent extent_of(const NodeData& object);
/// Whether it is an object's bag or position, or an offset or a layout other than the usual one.
bool tells_place(const NodeData& node, const AttributeSpec& attribute);

/// The axes in the order in which they are stored, outermost first. Empty for row-major, as is all outside a bag.
Ints layout_of(const NodeData& node);
/// Whether two layouts store the elements of this type in the same order.
bool is_same_order(const Type& type, const Ints& a, const Ints& b);

Ints stored_dims(const Ints& dims, const Ints& layout);
/// The tensor whose row-major order is the order in which `layout` stores `x`.
Term as_stored(const Term& x, const Ints& layout);
Term from_stored(const Term& stored, const Ints& layout);

/// Elements as they lie in a bag.
struct Written {
  Term stored;
  Int first_byte = 0;
};

Written written_by(const NodeData& object, const Term& value);
/// The object that is found at `offset` in a poisoned bag, after `contents` were written to it in that order.
Term read_from(const std::vector<Written>& contents, const Type& type, Int offset, const Ints& layout);

/// The instructions that write what `object` stands for: itself, or those under a View.
std::vector<NodeId> writers_of(const Snapshot& graph, NodeId object);

}  // namespace passlens::coco
