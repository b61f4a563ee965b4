// Rules that save a Copy or a Shuffle, by reading the elements where they are or by writing them where they are needed.

#include <numeric>

#include "core/passes/rules/coco_bags.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

Int first_byte(Node object) { return coco::extent_of(object.data()).begin; }

Int bytes_of(Int elements, Node object) { return elements * static_cast<Int>(size_of(object.type().dtype)); }

/// The readers of `instruction` can go to `source` only if its elements stay there for them.
Objection why_not_read_directly(Node instruction, Node source) {
  if (!coco::is_object(source.data())) return decline("its source is not in a bag", source);
  if (is_rewritten_from(instruction, source)) return decline("the bag of its source is written again", source);
  if (bag_of(instruction).writes.size() > 1) return decline("its bag is shared");
  return {};
}

Outcome remove_copy(Node copy) {
  const Node source = copy.input(0).producer();
  if (const Objection objection = why_not_read_directly(copy, source)) return *objection;
  if (!coco::is_same_order(copy.type(), copy.get("layout").ints(), source.get("layout").ints()))
    return decline("it converts the layout");
  move_bag_of(copy, source.get("bag").integer(), first_byte(source) - first_byte(copy));  // For the Views of it.
  replace(copy).with(source);
  return applied();
}

//     Copy(Copy(x))   →   Copy(x)
Outcome copy_from_origin(Node copy) {
  const Node earlier = copy.input(0).producer();
  if (!earlier.is(coco::copy)) return decline("its source is not a Copy", earlier);
  const Node origin = earlier.input(0).producer();
  if (coco::is_object(origin.data()) && is_rewritten_from(earlier, origin))
    return decline("the bag of the origin is written again", origin);
  copy.set_input(0, earlier.input(0));
  return applied();
}

bool takes_one_round(Node shuffle) {
  const Ints& lengths = shuffle.get("lengths").ints();
  return std::reduce(lengths.begin(), lengths.end()) == element_count(shuffle.type().dims());
}

Node view_in_place_of(Node shuffle) {
  Attributes attributes;
  for (const std::string_view name : {"bag", "offset", "layout", "shape"}) attributes.set(name, shuffle.get(name));
  return shuffle.as(coco::view, std::move(attributes));
}

//     bag 1: | . . . a b c . . |
//     bag 2: | a b c |                →        a View of bag 1, at offset 3
Outcome slice_in_place(Node shuffle) {
  if (shuffle.input_count() > 1 || !takes_one_round(shuffle)) return decline("it takes more than one run");
  const Node source = shuffle.input(0).producer();
  if (const Objection objection = why_not_read_directly(shuffle, source)) return *objection;
  const Int run = first_byte(source) + bytes_of(shuffle.get("starts").ints().front(), source);
  move_bag_of(shuffle, source.get("bag").integer(), run - first_byte(shuffle));
  replace(shuffle).with(view_in_place_of(shuffle));
  return applied();
}

//     bag 1: | a a a |   bag 2: | b b |
//     bag 3: | a a a b b |            →        a and b are written straight to bag 3
Outcome concatenate_in_place(Node shuffle) {
  if (!takes_one_round(shuffle)) return decline("its sources are interleaved");
  if (bag_of(shuffle).writes.size() > 1) return decline("its bag is shared");
  const Int target = shuffle.get("bag").integer();
  Int filled = first_byte(shuffle);
  for (std::size_t slot = 0; slot < shuffle.input_count(); ++slot) {
    const Node source = shuffle.input(slot).producer();
    if (!coco::is_object(source.data())) return decline("its source is not in a bag", source);
    const Int length = bytes_of(shuffle.get("lengths").ints()[slot], source);
    if (source.get("bag") == target || bag_of(source).writes.size() > 1 || bag_of(source).bytes() != length)
      return decline("a source is not a whole bag of its own", source);
    move_bag_of(source, target, filled);
    filled += length;
  }
  replace(shuffle).with(view_in_place_of(shuffle));
  return applied();
}

}  // namespace

Pass eliminate_copies() {
  return {"CopyEliminationPass",
          {
              {"RemoveCopy", coco::copy, remove_copy, "The layouts agree, and the source is not overwritten."},
              {"CopyFromOrigin", coco::copy, copy_from_origin, "The first Copy's source is not overwritten."},
              {"SliceInPlace", coco::shuffle, slice_in_place, "It takes one run of a source that is not overwritten."},
              {"ConcatenateInPlace", coco::shuffle, concatenate_in_place,
               "It puts whole bags end to end, each of which has one writer."},
          }};
}

}  // namespace passlens::passes
