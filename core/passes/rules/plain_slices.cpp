// TFLite's strided slice loses track of its masks around an ellipsis or a new axis, and under XNNPACK it fails if it
// is empty or begins before its axis does. It is given none of these.

#include "core/dialects/tfl.h"
#include "core/kernels/joining.h"
#include "core/kernels/slicing.h"
#include "core/passes/rules/passes.h"

namespace passlens::passes {
namespace {

/// The same slice with one entry for each axis of its input, and the axes to insert afterwards.
struct PlainSlice {
  explicit PlainSlice(Node slice) {
    const Int count = slice.input(1).type().dim(0);
    const auto has = [&](std::string_view mask, Int entry) { return ((slice.get(mask).integer() >> entry) & 1) != 0; };
    const auto is_named = [&](Int entry) { return !has("ellipsis_mask", entry) && !has("new_axis_mask", entry); };
    Int unnamed = slice.input(0).type().rank();
    for (Int entry = 0; entry < count; ++entry) unnamed -= is_named(entry) ? 1 : 0;
    for (Int entry = 0; entry < count; ++entry) {
      if (is_named(entry)) {
        add(entry, has("begin_mask", entry), has("end_mask", entry), has("shrink_axis_mask", entry));
      } else if (has("ellipsis_mask", entry)) {
        for (; unnamed > 0; --unnamed) add(count, true, true, false);
      } else {
        new_axes.push_back(result_rank++);
      }
    }
  }

  void add(Int entry, bool from_start, bool to_end, bool shrinks) {
    const Int bit = Int{1} << entries.size();
    masks.begin |= from_start && !shrinks ? bit : 0;
    masks.end |= to_end && !shrinks ? bit : 0;
    masks.shrink_axis |= shrinks ? bit : 0;
    result_rank += shrinks ? 0 : 1;
    entries.push_back(entry);
  }

  /// The entries of `vector`, and a 1 for each axis of the ellipsis.
  Operand pick_from(Value vector) const {
    const Tensor one = Tensor::indices({1}, vector.type().dtype);
    const Tensor indices = Tensor::indices(entries);
    if (vector.is_constant()) return kernels::gather(kernels::concat(Terms{vector.constant(), one}, 0), indices, 0, 0);
    return create(OpName{"tfl.GATHER"}, {create(tfl::concatenation, {vector, one}), indices});
  }

  bool has_bounds() const { return (masks.begin & masks.end) != (Int{1} << entries.size()) - 1; }

  Ints entries;  ///< Of the old slice. One past its last stands for an axis of the ellipsis.
  kernels::SliceMasks masks;
  Ints new_axes;
  Int result_rank = 0;
};

Outcome spell_out_slice(Node slice) {
  constexpr Int mask_bits = 31;
  if (slice.get("ellipsis_mask") == 0 && slice.get("new_axis_mask") == 0)
    return decline("it has neither an ellipsis nor a new axis");
  const Int count = slice.input(1).type().dim(0);
  if (count == unknown_dim || std::max(count, slice.input(0).type().rank()) > mask_bits)
    return decline("its entries cannot be counted");

  const PlainSlice plain(slice);
  Value x = slice.input(0);
  if (!plain.entries.empty() && (plain.has_bounds() || !slice.input(3).is_all(1))) {
    x = create(tfl::strided_slice,
               {x, plain.pick_from(slice.input(1)), plain.pick_from(slice.input(2)), plain.pick_from(slice.input(3))},
               {{"begin_mask", plain.masks.begin},
                {"end_mask", plain.masks.end},
                {"shrink_axis_mask", plain.masks.shrink_axis}})
            .output();
  }
  for (const Int axis : plain.new_axes) x = create(OpName{"tfl.EXPAND_DIMS"}, {x, Tensor::indices({axis})}).output();
  replace(slice).with(x);
  return applied();
}

Outcome begin_within_axes(Node slice) {
  if (slice.get("ellipsis_mask") != 0 || slice.get("new_axis_mask") != 0)
    return decline("its entries do not follow the axes yet");
  if (!slice.input(1).is_constant() || !slice.input(3).is_all(1)) return decline("XNNPACK does not take it over");
  const Ints old_begin = slice.input(1).constant().ints();
  Ints begin = old_begin;
  for (Int axis = 0; axis < std::ssize(begin); ++axis) {
    const Int size = slice.input(0).type().dim(axis);
    if (size != unknown_dim && begin[axis] < -size) begin[axis] = 0;
  }
  if (begin == old_begin) return decline("it begins within every axis of known size");
  slice.set_input(1, Tensor::indices(begin, slice.input(1).type().dtype));
  return applied();
}

Outcome fold_empty_slice(Node slice) {
  const Type& type = slice.type();
  if (!type.is_static() || element_count(type.dims()) > 0) return decline("it may have elements");
  replace(slice).with(Tensor::filled(type.dtype, type.dims(), 0));
  return applied();
}

}  // namespace

std::vector<Rule> plain_slices() {
  return {
      {"FoldEmptySlice", tfl::strided_slice, fold_empty_slice, "It is certain to have no elements."},
      {"PlainStridedSlice", tfl::strided_slice, spell_out_slice, "The rank of its input is known."},
      {"ClampSliceBegin", tfl::strided_slice, begin_within_axes, "It steps by 1 along axes of known size."},
  };
}

}  // namespace passlens::passes
