#include "core/dialects/coco.h"

#include <fmt/ranges.h>

#include "core/dialects/canon.h"
#include "core/dialects/coco_objects.h"
#include "core/ir/source.h"
#include "core/ir/text.h"
#include "core/kernels/storage.h"

namespace passlens::coco {
namespace {

/// These rows of `canon` stand in trees with nothing but their dialect changed.
constexpr std::array<std::string_view, 24> tree_ops{"Conv2D",
                                                    "DepthwiseConv2D",
                                                    "TransposeConv2D",
                                                    "FullyConnected",
                                                    "MatMul",
                                                    "MaxPool2D",
                                                    "AvgPool2D",
                                                    "Mean",
                                                    "Softmax",
                                                    "Pad",
                                                    "StridedSlice",
                                                    "Relu",
                                                    "Relu6",
                                                    "LeakyRelu",
                                                    "Sigmoid",
                                                    "Tanh",
                                                    "Sqrt",
                                                    "Rsqrt",
                                                    "Add",
                                                    "Sub",
                                                    "Mul",
                                                    "Div",
                                                    "Maximum",
                                                    "Minimum"};

std::string tree_name(const Op& canon_op) { return fmt::format("coco.{}", canon_op.short_name()); }

Op moving(Op op) {
  op.keeps_quantization = true;
  return op;
}

std::vector<AttributeSpec> object_specs(std::initializer_list<AttributeSpec> more) {
  std::vector<AttributeSpec> specs{{"bag", 0}, {"offset", 0}, {"layout", Ints{}}};
  specs.insert(specs.end(), more);
  return specs;
}

/// Refuses an object that no bag could hold. The bounds keep sums of offsets and of positions from overflowing.
void verify_place(const Call& c, const Type& type) {
  constexpr Int limit = Int{1} << 40U;
  require(c.node.region == RegionId(), "an object cannot lie inside a region");
  for (const std::string_view name : {"bag", "offset", "position"}) {
    const Attribute* number = c.attributes.find(name);
    if (number != nullptr && (number->integer() < 0 || number->integer() > limit))
      fail("its {} is {}, and must be from 0 to 2^40", name, number->integer());
  }
  const Ints& layout = c("layout").ints();
  require(layout.empty() || (type.shape && std::ranges::is_permutation(layout, std::views::iota(Int{0}, type.rank()))),
          "the layout {} does not order the axes of {}", layout, type);
}

/// For the ops that say the shape of their object themselves.
Type stated_type(const Call& c) {
  const Ints& dims = c("shape").ints();
  require(std::ranges::all_of(dims, [](Int dim) { return dim >= 0; }), "{} is not a shape", dims);
  const Type type{c[0].dtype(), dims};
  verify_place(c, type);
  return type;
}

const NodeData& source_of(const Call& c, std::size_t slot) { return c.graph[c.node.operands[slot].node]; }

Term written(const Call& c) {
  verify_place(c, c[0].type());
  return c[0];
}

Term shuffled(const Call& c) {
  const Type type = stated_type(c);
  Terms sources;
  for (std::size_t slot = 0; slot < c.operands.size(); ++slot)
    sources.push_back(as_stored(c[slot], layout_of(source_of(c, slot))));
  const kernels::Runs runs{c("starts").ints(), c("lengths").ints(), c("steps").ints()};
  return from_stored(kernels::shuffle(sources, runs, stored_dims(type.dims(), c("layout").ints())), c("layout").ints());
}

Term viewed(const Call& c) {
  const Type type = stated_type(c);
  std::vector<Written> contents;
  for (std::size_t slot = 0; slot < c.operands.size(); ++slot) {
    const NodeData& source = source_of(c, slot);
    // Another bag is a fault of the values, not of the types, so that later steps are not invalid because of it.
    if (!is_object(source) || (c[slot].is_known() && source.attributes.get("bag") != c("bag")))
      fail("it looks at bag {}, and {} is not there", c("bag").integer(), describe(source));
    contents.push_back(written_by(source, c[slot]));
  }
  return read_from(contents, type, c("offset").integer(), c("layout").ints());
}

}  // namespace

std::vector<Op> table() {
  const AttributeSpec position{"position", 0};
  const AttributeSpec shape{"shape", Ints{}};
  std::vector<Op> rows{
      moving({eval.name, Category::control, "tree", object_specs({position}),
              "Computes a tree of ops, and writes the result to an object.", written}),
      moving({copy.name, Category::shape, "source", object_specs({position}),
              "Copies an object index by index, and so converts its layout.", written}),
      moving({shuffle.name, Category::shape, "sources...",
              object_specs({position, shape, {"starts", Ints{}}, {"lengths", Ints{}}, {"steps", Ints{}}}),
              "Fills an object with runs of stored elements, taken from each source in turn.", shuffled}),
      moving({view.name, Category::shape, "sources...", object_specs({shape}),
              "An object over elements that its sources have written to the same bag.", viewed}),
      moving({load.name,
              Category::control,
              "object",
              {},
              "Reads an object, an input or a constant when its tree is computed.",
              [](const Call& c) { return c[0]; }}),
  };
  for (Op& row : canon::table()) {
    if (std::ranges::count(tree_ops, row.short_name()) == 0) continue;
    row.name = intern(tree_name(row));
    rows.push_back(std::move(row));
  }
  return rows;
}

const Op* tree_op_for(const Op& canon_op) {
  return canon_op.dialect() == "canon" ? find_op(tree_name(canon_op)) : nullptr;
}

}  // namespace passlens::coco
