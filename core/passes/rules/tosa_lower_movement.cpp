// From canon's ops that move elements to TOSA's.

#include <numeric>

#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"
#include "core/kernels/strides.h"
#include "core/passes/rules/matching.h"
#include "core/passes/rules/tosa_builder.h"

namespace passlens::passes::build {
namespace {

namespace k = kernels;

Ints ints(Node node, std::size_t slot) { return constant_operand(node, slot).ints(); }

Value reversed(Value x, Int axis) {
  return make(tosa::reverse, {x}, {{"axis", normalize_axis(axis, x.type().rank())}});
}

Tensor counting(Int count, DType dtype) {
  const auto number = [&](Int n) { return Tensor::scalar(static_cast<double>(n), dtype); };
  return k::range(number(0), number(count), number(1)).value();
}

/// For the ops that only change a shape, or repeat their data to fill one.
Value reshaped(Node node) {
  for (std::size_t slot = 1; slot < node.input_count() && !node.type().is_static(); ++slot)
    constant_operand(node, slot);
  return reshape(node.input(0), node.type().dims());
}

Value filled(Node node, std::size_t data) { return broadcast(node.input(data), static_dims(node.output())); }

Value shape(Node node) {
  return constant(node.input(0), Tensor::indices(static_dims(node.input(0)), node.type().dtype));
}

Value range(Node node) {
  return constant(node.input(0),
                  k::range(constant_operand(node, 0), constant_operand(node, 1), constant_operand(node, 2)).value());
}

Value permuted(Node node) { return transpose(node.input(0), permutation_in(constant_operand(node, 1))); }

Value reverse(Node node) {
  const Ints axes = ints(node, 1);
  return std::accumulate(axes.begin(), axes.end(), node.input(0), reversed);
}

Value tile(Node node) {
  const Value x = node.input(0);
  return x.type().rank() == 0 ? x : make(tosa::tile, {x, constant(x, Tensor::indices(ints(node, 1), DType::i64))});
}

/// Where a slice begins may be computed, if its size is not.
Value box(Node node) {
  if (node.input(1).is_constant()) return slice(node.input(0), ints(node, 1), ints(node, 2));
  const Ints size = ints(node, 2);
  Value x = node.input(0);
  for (Int axis = 0; axis < std::ssize(size); ++axis) {
    if (size[axis] == unknown_dim) throw NotYetKnown();
    if (size[axis] == x.type().dim(axis)) continue;
    const Value first = slice(cast(node.input(1), DType::i32), 0, axis, 1);
    x = gather(x, first + constant(x, counting(size[axis], DType::i32)), axis);
  }
  return x;
}

/// The axis becomes rows of `step` elements, and the first column is kept.
Value every_nth(Value x, Int axis, Int step) {
  Ints dims = x.type().dims();
  Ints amounts(2 * dims.size(), 0);
  amounts[(2 * axis) + 1] = step - 1;
  dims[axis] = (dims[axis] + step - 1) / step;
  const Ints rows{k::extent(dims, 0, axis + 1), step, k::extent(dims, axis + 1, std::ssize(dims))};
  return reshape(slice(reshape(pad(x, amounts), rows), 1, 0, 1), dims);
}

Value strided_slice(Node node) {
  Value x = node.input(0);
  const k::SliceMasks masks{node.get("begin_mask").integer(), node.get("end_mask").integer(),
                            node.get("ellipsis_mask").integer(), node.get("new_axis_mask").integer(),
                            node.get("shrink_axis_mask").integer()};
  if (element_count(node.type().shape.value_or(Ints())) == 0)
    return constant(x, Tensor::filled(node.type().dtype, static_dims(node.output()), 0));
  // An axis of unknown size must be taken whole, as it is if that holds for the largest size.
  constexpr Int largest = std::numeric_limits<std::int32_t>::max();
  const Ints dims = x.type().dims();
  Ints probe = dims;
  std::ranges::replace(probe, unknown_dim, largest);
  const std::vector<k::Run> runs =
      k::strided_runs(Term(x.type().with_shape(probe)), ints(node, 1), ints(node, 2), ints(node, 3), masks).runs;
  Ints start;
  Ints size;
  for (const k::Run& run : runs) {
    const bool is_open = dims[run.axis] == unknown_dim;
    if (is_open && (run.size != largest || run.step != 1)) throw NotYetKnown();

    start.push_back(std::min(run.first, run.first + ((run.size - 1) * run.step)));
    size.push_back(is_open ? unknown_dim : ((run.size - 1) * std::abs(run.step)) + 1);
  }
  x = slice(x, start, size);
  for (const k::Run& run : runs) {
    if (run.size > 1 && std::abs(run.step) > 1) x = every_nth(x, run.axis, std::abs(run.step));
    if (run.size > 1 && run.step < 0) x = reversed(x, run.axis);
  }
  return reshape(x, node.type().dims());
}

/// The sizes of the parts are those of the results.
Values parts_of(Node node, Value x, Int axis) {
  axis = normalize_axis(axis, x.type().rank());
  Values parts;
  for (Int first = 0; parts.size() < node.output_count();) {
    const Type type = node.output(parts.size()).type();
    const Int size = type.rank() < x.type().rank() ? 1 : type.dim(axis);
    if (size == unknown_dim) throw NotYetKnown();
    parts.push_back(reshape(slice(x, axis, first, size), type.dims()));
    first += size;
  }
  return parts;
}

Value join(Node node, bool adds_axis) {
  const Int axis = node.get("axis").integer();
  Values parts;
  for (std::size_t slot = 0; slot < node.input_count(); ++slot) {
    const Value part = node.input(slot);
    parts.push_back(adds_axis ? reshape(part, k::expand_dims(Term(part.type()), axis).dims()) : part);
  }
  return concat(parts, axis);
}

Value one_hot(Node node) {
  const Value indices = cast(node.input(0), DType::i32);
  const Int axis = normalize_axis(node.get("axis").integer(), node.type().rank());
  Ints along(node.type().rank(), 1);
  along[axis] = ints(node, 1).at(0);
  const Value classes = constant(indices, counting(along[axis], DType::i32).reshaped(along));
  const Value column = reshape(indices, k::expand_dims(Term(indices.type()), axis).dims());
  return select(equal(column, classes), node.input(2), node.input(3));
}

Value mirror_pad(Node node) {
  const Ints amounts = ints(node, 1);
  const Int skipped = node.get("mode") == "REFLECT" ? 1 : 0;
  Value x = node.input(0);
  for (Int axis = 0; axis < x.type().rank(); ++axis) {
    const Int before = amounts[2 * axis];
    const Int after = amounts[(2 * axis) + 1];
    Values parts{x};
    if (before > 0) parts.insert(parts.begin(), reversed(slice(x, axis, skipped, before), axis));
    if (after > 0 && x.type().dim(axis) == unknown_dim) throw NotYetKnown();
    if (after > 0) parts.push_back(reversed(slice(x, axis, x.type().dim(axis) - skipped - after, after), axis));
    x = concat(parts, axis);
  }
  return x;
}

/// One spatial axis at a time, from the last: [batch, …, size, block, …] becomes [block, batch, …, size, …].
Value space_to_batch(Node node) {
  const Ints block = ints(node, 1);
  Ints amounts(2 * node.type().rank(), 0);
  std::ranges::copy(ints(node, 2), amounts.begin() + 2);
  Value x = pad(node.input(0), amounts);
  const Ints dims = x.type().dims();
  for (Int axis = std::ssize(block); axis > 0; --axis) {
    const Int inner = k::extent(node.type().dims(), axis + 1, std::ssize(dims));
    if (inner == unknown_dim || dims[axis] == unknown_dim) throw NotYetKnown();
    x = transpose(reshape(x, {unknown_dim, block[axis - 1], inner}), {1, 0, 2});
  }
  return reshape(x, node.type().dims());
}

Value batch_to_space(Node node) {
  const Ints block = ints(node, 1);
  const Ints crops = ints(node, 2);
  Value x = node.input(0);
  Ints dims = x.type().dims();
  Ints start(dims.size(), 0);
  for (Int axis = 1; axis <= std::ssize(block); ++axis) {
    const Int inner = k::extent(dims, axis + 1, std::ssize(dims));
    if (inner == unknown_dim || dims[axis] == unknown_dim) throw NotYetKnown();
    x = transpose(reshape(x, {block[axis - 1], unknown_dim, inner}), {1, 0, 2});
    dims[axis] *= block[axis - 1];
    start[axis] = crops[2 * (axis - 1)];
  }
  dims[0] = node.type().dim(0);
  return slice(reshape(x, dims), start, node.type().dims());
}

/// Both directions swap the columns of the coarser image with the rows within a block.
Value move_blocks(Node node, bool to_depth) {
  const Int block = node.get("block_size").integer();
  const Ints coarse = (to_depth ? node.type() : node.input(0).type()).dims();
  if (coarse[3] == unknown_dim) throw NotYetKnown();
  Ints dims{k::times(coarse[0], coarse[1]), coarse[2], block, coarse[3] / block};
  if (to_depth) std::swap(dims[1], dims[2]);
  return reshape(transpose(reshape(node.input(0), dims), {0, 2, 1, 3}), node.type().dims());
}

}  // namespace

std::vector<Rule> movement_lowerings() {
  constexpr std::string_view shape_known = "The shape of its result is known, but for one dimension.";
  constexpr std::string_view is_static = "The shape of its result is known.";
  constexpr std::string_view constants = "Its axes, sizes and borders are constant.";
  const auto split = [](std::size_t data, std::size_t axis) {
    return [=](Node node) { return parts_of(node, node.input(data), ints(node, axis).at(0)); };
  };
  return {
      conversion("canon.Identity", [](Node node) { return make(tosa::identity, {node.input(0)}); }),
      conversion("canon.Reshape", reshaped, shape_known),
      conversion("canon.Squeeze", reshaped, shape_known),
      conversion("canon.ExpandDims", reshaped, shape_known),
      conversion(
          "canon.Fill", [](Node node) { return filled(node, 1); }, is_static),
      conversion(
          "canon.BroadcastTo", [](Node node) { return filled(node, 0); }, is_static),
      conversion("canon.Shape", shape, "The shape is known."),
      conversion("canon.Range", range, "Its operands are constant."),
      conversion("canon.Transpose", permuted, constants),
      conversion("canon.Reverse", reverse, constants),
      conversion("canon.Tile", tile, constants),
      conversion("canon.Slice", box, "Its size is constant."),
      conversion("canon.StridedSlice", strided_slice, constants),
      conversion("canon.Split", split(1, 0), constants),
      conversion("canon.SplitBySizes", split(0, 2), constants),
      conversion(
          "canon.Unpack", [](Node node) { return parts_of(node, node.input(0), node.get("axis").integer()); },
          shape_known),
      conversion(
          "canon.Pack", [](Node node) { return join(node, true); }, shape_known),
      conversion("canon.Concat", [](Node node) { return join(node, false); }),
      conversion(
          "canon.Gather",
          [](Node node) {
            return gather(node.input(0), node.input(1), node.get("axis").integer(), node.get("batch_dims").integer());
          },
          shape_known),
      conversion("canon.OneHot", one_hot, "Its depth is constant."),
      conversion(
          "canon.Pad", [](Node node) { return pad(node.input(0), ints(node, 1), node.input(2)); }, constants),
      conversion("canon.MirrorPad", mirror_pad, constants),
      conversion("canon.SpaceToBatch", space_to_batch, constants),
      conversion("canon.BatchToSpace", batch_to_space, constants),
      conversion(
          "canon.SpaceToDepth", [](Node node) { return move_blocks(node, true); }, shape_known),
      conversion(
          "canon.DepthToSpace", [](Node node) { return move_blocks(node, false); }, shape_known),
  };
}

}  // namespace passlens::passes::build
