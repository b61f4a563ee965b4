// Rules that make the bags fewer and smaller.
//
// An object that loses its last use goes in that very step, as any node does, and a bag goes with its last object. What
// is left for a pass is an object that is still named, although none of its elements is read through that name.

#include "core/passes/rules/coco_bags.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

/// A View needs only the instructions that write its elements: not the Views in between, nor their other sources.
Outcome drop_unseen_sources(Node view) {
  const coco::Extent seen = coco::extent_of(view.data());
  Operands needed;
  const auto keep_if_seen = [&](Node source) {
    const bool is_seen = coco::extent_of(source.data()).overlaps(seen);
    if (is_seen) needed.emplace_back(source);
    return is_seen;
  };
  bool needs_all = true;
  for (std::size_t slot = 0; slot < view.input_count(); ++slot) {
    const Node source = view.input(slot).producer();
    if (!coco::is_object(source.data())) continue;
    needs_all &= !source.is(coco::view) && keep_if_seen(source);
    for (std::size_t i = 0; source.is(coco::view) && i < source.input_count(); ++i)
      keep_if_seen(source.input(i).producer());
  }
  if (needs_all || needed.empty()) return decline("it sees each of its sources");
  replace(view).with(create(coco::view, needed, view.attributes()));
  return applied();
}

Outcome drop_unread_sources(Node shuffle) {
  const Ints& lengths = shuffle.get("lengths").ints();
  if (std::ranges::count(lengths, 0) == 0) return decline("it reads each of its sources");
  Operands sources;
  std::map<std::string_view, Ints> runs{{"starts", {}}, {"lengths", {}}, {"steps", {}}};
  for (std::size_t slot = 0; slot < lengths.size(); ++slot) {
    if (lengths[slot] == 0) continue;
    sources.emplace_back(shuffle.input(slot));
    for (auto& [name, list] : runs) list.push_back(shuffle.get(name).ints()[slot]);
  }
  Attributes attributes = shuffle.attributes();
  for (const auto& [name, list] : runs) attributes.set(name, list);
  replace(shuffle).with(create(coco::shuffle, sources, std::move(attributes)));
  return applied();
}

/// A bag ends with its furthest object by itself, so only its beginning can be dead.
Outcome trim_bag(Node instruction) {
  if (!is_first_writer(instruction)) return decline("it is not the first to write its bag");
  Int dead = coco::Extent::open;
  Int widest = 1;
  for (const NodeId id : bag_of(instruction).objects) {
    const Node object(instruction.graph(), id);
    dead = std::min(dead, coco::extent_of(object.data()).begin);
    widest = std::max(widest, static_cast<Int>(size_of(object.type().dtype)));
  }
  if (dead < widest) return decline("its bag is used from the beginning");
  move_bag_of(instruction, instruction.get("bag").integer(), -(dead / widest) * widest);
  return applied();
}

//     bag 1:  a a a a                      bag 1:  a a a a . c c c c
//     bag 2:        b b b          →       bag 2:        b b b
//     bag 3:            c c c c
Outcome share_bag(Node instruction) {
  if (!is_first_writer(instruction)) return decline("it is not the first to write its bag");
  const coco::Storage& storage = storage_of(instruction.graph());
  const coco::Bag& own = bag_of(instruction);
  const Ints free = storage.free_bags(own.first());
  if (free.empty()) return decline("every earlier bag is still in use");

  // Best is the bag that has to grow least, and of those that need not grow the smallest.
  const auto cost = [&](Int number) {
    const Int bytes = storage.bag(number).bytes();
    return std::pair(std::max<Int>(own.bytes() - bytes, 0), bytes);
  };
  move_bag_of(instruction, std::ranges::min(free, {}, cost));
  return applied();
}

}  // namespace

Pass eliminate_dead_objects() {
  return {"DeadObjectEliminationPass",
          {
              {"DropUnseenSources", coco::view, drop_unseen_sources, "The View keeps all that writes its elements."},
              {"DropUnreadSources", coco::shuffle, drop_unread_sources, "The Shuffle takes no element from them."},
          }};
}

Pass eliminate_dead_bags() {
  return {"DeadBagEliminationPass",
          {{"TrimBag", instructions, trim_bag, "No object lies in the part of the bag that is cut off."}}};
}

Pass share_bags() {
  return {"ShareBagPass",
          {{"ShareBag", instructions, share_bag, "The other bag is last used before this one is first written."}}};
}

}  // namespace passlens::passes
