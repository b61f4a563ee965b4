// Gives every value a bag of its own and a position. Nodes come here operands first, so "after all the instructions so
// far" is a position at which the operands have been written.

#include "core/dialects/canon.h"
#include "core/kernels/strides.h"
#include "core/passes/rules/coco_bags.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

Objection why_not_lowered(Node node) {
  if (node.data().region != RegionId()) return decline("it is inside a region");
  if (storage_of(node.graph()).moment(node.id()).instruction != no_node) return decline("it is part of a tree already");
  if (node.graph().snapshot().uses(node.id()).empty()) return decline("nothing reads it");
  return {};
}

/// A Copy, a Shuffle or a View takes the numbers as they are, and must know where each of them lies.
Objection why_not_moved(Node node) {
  if (Objection objection = why_not_lowered(node)) return objection;
  for (std::size_t slot = 0; slot <= node.input_count(); ++slot) {
    const Type& type = slot < node.input_count() ? node.input(slot).type() : node.type();
    if (!type.is_static()) return decline("a size is not known");
    if (type.quantization) return decline("it is quantised");
  }
  if (element_count(node.type().dims()) == 0) return decline("it has no elements");
  return {};
}

/// The `index`th new bag, written after everything else.
Attributes in_new_bag(Node node, Attributes attributes = {}, Int index = 0) {
  const coco::Storage& storage = storage_of(node.graph());
  attributes.set("bag", storage.unused_bag() + index);
  attributes.set("position", storage.next_position());
  return attributes;
}

void store_results(Node tree) {
  for (std::size_t i = 0; i < tree.output_count(); ++i) {
    const Value result = tree.output(i);
    if (result.use_count() > 0)
      replace(result).with(create(coco::eval, {result}, in_new_bag(tree, {}, static_cast<Int>(i))));
  }
}

//     op(a, b)   →   Eval(op(Load(a), Load(b)))
//
// Filters, axes and the like are not streamed through the op, and stay its operands.
Outcome lower_to_tree(Node node, const Op& op) {
  if (const Objection objection = why_not_lowered(node)) return *objection;
  NodeData data{.op = &op, .name = {}, .attributes = node.attributes(), .results = node.data().results};
  for (std::size_t slot = 0; slot < node.input_count(); ++slot) {
    const Value operand = node.input(slot);
    const bool is_loaded = operand && (op.is_elementwise || !operand.is_constant());
    data.operands.push_back(is_loaded ? create(coco::load, {operand}).output().id() : operand.id());
  }
  const Node tree(node.graph(), node.graph().create(std::move(data), Here::current()));
  replace(node).with(tree);
  store_results(tree);
  return applied();
}

Outcome store_other_op(Node node) {
  if (node.op().region_count == 0) return lower_to_tree(node, node.op());
  if (const Objection objection = why_not_lowered(node)) return *objection;
  store_results(node);
  return applied();
}

/// Stores the input with its axes in the order `layout`, and reads those elements as the node's result.
Outcome copy_and_view(Node node, const Ints& layout) {
  const Node copy = create(coco::copy, {node.input(0)}, in_new_bag(node, {{"layout", layout}}));
  replace(node).with(create(coco::view, {copy}, {{"bag", copy.get("bag")}, {"shape", node.type().dims()}}));
  return applied();
}

Outcome lower_reshape(Node reshape) {
  if (const Objection objection = why_not_moved(reshape)) return *objection;
  return copy_and_view(reshape, {});
}

Outcome lower_transpose(Node transpose) {
  if (!transpose.input(1).is_constant()) return decline("the permutation is not a constant");
  if (const Objection objection = why_not_moved(transpose)) return *objection;
  return copy_and_view(transpose, permutation_in(transpose.input(1).constant()));
}

/// A Shuffle counts elements as they are stored, and the runs below count them in row-major order.
Outcome shuffle_runs(Node node, std::size_t source_count, const Ints& starts, const Ints& lengths, const Ints& steps) {
  Operands sources;
  for (std::size_t slot = 0; slot < source_count; ++slot) {
    const Value source = node.input(slot);
    if (!coco::is_same_order(source.type(), coco::layout_of(source.producer().data()), {}))
      return decline("an operand is not stored in row-major order", source.producer());
    sources.emplace_back(source);
  }
  const Attributes runs{{"shape", node.type().dims()}, {"starts", starts}, {"lengths", lengths}, {"steps", steps}};
  replace(node).with(create(coco::shuffle, sources, in_new_bag(node, runs)));
  return applied();
}

/// How many elements follow each other from `axis` on.
Int run_length(const Type& type, Int axis) { return kernels::extent(type.dims(), axis, type.rank()); }

Outcome lower_concat(Node concat) {
  if (const Objection objection = why_not_moved(concat)) return *objection;
  const Int axis = normalize_axis(concat.get("axis").integer(), concat.type().rank());
  Ints lengths;
  for (std::size_t slot = 0; slot < concat.input_count(); ++slot)
    lengths.push_back(run_length(concat.input(slot).type(), axis));
  return shuffle_runs(concat, lengths.size(), Ints(lengths.size(), 0), lengths, lengths);
}

Outcome lower_slice(Node slice) {
  if (const Objection objection = why_not_moved(slice)) return *objection;
  if (!slice.input(1).is_constant()) return decline("where it begins is not a constant");
  const Type& whole = slice.input(0).type();
  Ints cut_axes;
  for (Int axis = 0; axis < whole.rank(); ++axis) {
    if (whole.dim(axis) != slice.type().dim(axis)) cut_axes.push_back(axis);
  }
  if (cut_axes.size() != 1) return decline("it does not cut along one axis");
  const Int axis = cut_axes.front();
  const Int start = slice.input(1).constant().ints().at(axis) * run_length(whole, axis + 1);
  return shuffle_runs(slice, 1, {start}, {run_length(slice.type(), axis)}, {run_length(whole, axis)});
}

}  // namespace

Pass lower_to_coco() {
  constexpr std::string_view same_order = "The sizes are known: a row-major copy has the elements in the right order.";
  std::vector<Rule> rules{
      {"ConvertReshape", canon::reshape, lower_reshape, same_order},
      {"ConvertSqueeze", canon::squeeze, lower_reshape, same_order},
      {"ConvertExpandDims", canon::expand_dims, lower_reshape, same_order},
      {"ConvertTranspose", canon::transpose, lower_transpose, "The sizes and the permutation are known."},
      {"ConvertConcat", canon::concat, lower_concat, "The sizes are known."},
      {"ConvertSlice", canon::slice, lower_slice, "The sizes are known, and one axis is cut at a known place."},
  };
  Roots others;
  for (const Op& op : all_ops()) {
    if (op.dialect() == "coco" || op.category == Category::input || op.category == Category::output) continue;
    others.ops.push_back(&op);
    const Op* tree_op = coco::tree_op_for(op);
    if (tree_op == nullptr) continue;
    rules.push_back({intern(fmt::format("Convert{}", op.short_name())), OpName{op.name},
                     [tree_op](Node node) { return lower_to_tree(node, *tree_op); },
                     intern(fmt::format("Always: {} means the same.", tree_op->name))});
  }
  rules.push_back({"StoreOtherOp", others, store_other_op, "Always: the op stays as it is, in a tree."});
  return {"LowerToCocoPass", std::move(rules), Pass::Switch::each_rule};
}

}  // namespace passlens::passes
