#pragma once

#include "core/dialects/coco.h"
#include "core/passes/rule.h"
#include "core/passes/storage_watch.h"

// What the rules of `coco` ask about bags, and do to them.
namespace passlens::passes {

inline const Roots instructions{coco::eval, coco::copy, coco::shuffle};

const coco::Bag& bag_of(Node object);
bool is_first_writer(Node instruction);
/// Whether anything writes to the object's bag during `instruction` or after it.
bool is_rewritten_from(Node instruction, Node object);

/// Moves every object of one bag to another, `shift` bytes further on.
void move_bag_of(Node object, Int target, Int shift = 0, Source where = Here::current());

}  // namespace passlens::passes
