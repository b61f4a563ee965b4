#include "core/passes/rules/coco_bags.h"

namespace passlens::passes {

const coco::Bag& bag_of(Node object) { return storage_of(object.graph()).bag(object.get("bag").integer()); }

bool is_first_writer(Node instruction) { return bag_of(instruction).writes.begin()->instruction == instruction.id(); }

bool is_rewritten_from(Node instruction, Node object) {
  const std::set<coco::Moment>& writes = bag_of(object).writes;
  return writes.lower_bound(storage_of(object.graph()).moment(instruction.id())) != writes.end();
}

void move_bag_of(Node object, Int target, Int shift, Source where) {
  for (const NodeId id : bag_of(object).objects) {
    const Node moved(object.graph(), id);
    const Int elements = shift / static_cast<Int>(size_of(moved.type().dtype));
    if (moved.get("bag") != target) moved.set("bag", target, where);
    if (elements != 0) moved.set("offset", moved.get("offset").integer() + elements, where);
  }
}

}  // namespace passlens::passes
