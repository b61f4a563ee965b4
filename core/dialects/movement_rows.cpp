#include "core/dialects/common_rows.h"
#include "core/ir/limits.h"
#include "core/kernels/joining.h"
#include "core/kernels/sampling.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::rows {
namespace {

namespace k = kernels;
constexpr Category movement = Category::shape;

/// Makes the number of results follow an attribute.
Op with_result_count(Op op, std::string_view attribute) {
  op.result_count = [attribute](const Attributes& attributes, std::size_t) {
    const Int count = attributes.get(attribute).integer();
    require(count >= 1, "it cannot have {} results", count);
    require(count <= limits().results, "its {} results are over the limit of {}", count, limits().results);
    return static_cast<std::size_t>(count);
  };
  return op;
}

Op resize(std::string_view name, std::string_view summary, Term (*kernel)(const Term&, const Term&, k::ResizeGrid)) {
  return {name,
          movement,
          "input size",
          {{"align_corners", false}, {"half_pixel_centers", false}},
          summary,
          [kernel](const Call& c) {
            return kernel(c[0], c[1], {c("align_corners").flag(), c("half_pixel_centers").flag()});
          }};
}

/// Borders that are computed leave open the sizes of the axes that the blocks touch, but not of the later ones.
Op::Meaning by_blocks(Term (*kernel)(const Term&, const Ints&, const Ints&)) {
  return [kernel](const Call& c) {
    if (c[1].is_known() && c[2].is_known()) return kernel(c[0], c[1].ints(), c[2].ints());
    Ints dims = c[0].dims();
    const Int blocks = element_count(c[1].dims());
    std::fill_n(dims.begin(), blocks == unknown_dim ? c[0].rank() : std::min(blocks + 1, c[0].rank()), unknown_dim);
    return Term(c[0].type().with_shape(dims));
  };
}

/// In a loop, where a slice begins is often open while its shape is not.
Term slice_meaning(const Call& c) {
  if (c[1].is_known()) return k::slice(c[0], c[1].ints(), c[2].ints());
  const Ints size = c[2].is_known() ? c[2].ints() : Ints(c[0].rank(), unknown_dim);
  k::slice(c[0], Ints(size.size(), 0), size);  // Throws if it fits nowhere.
  return Term(c[0].type().with_shape(size));
}

Term strided_slice_meaning(const Call& c) {
  const k::SliceMasks masks{c("begin_mask").integer(), c("end_mask").integer(), c("ellipsis_mask").integer(),
                            c("new_axis_mask").integer(), c("shrink_axis_mask").integer()};
  if (c[1].is_known() && c[2].is_known()) return k::strided_slice(c[0], c[1].ints(), c[2].ints(), c[3].ints(), masks);
  // An index, or an axis with both bounds masked, gives one size whatever the bounds are. Another gives none or all.
  const Ints strides = c[3].ints();
  const Term x(c[0].type());
  if (element_count(x.dims()) == 0) throw NotYetKnown();
  const auto type_with = [&](bool is_empty) {
    constexpr Int far = std::numeric_limits<std::int32_t>::max();
    Ints begin;
    Ints end;
    for (std::uint64_t bit = 1; const Int stride : strides) {
      const Int beyond = (stride > 0) == is_empty ? far : -far;
      begin.push_back((static_cast<std::uint64_t>(masks.shrink_axis) & std::exchange(bit, bit << 1U)) != 0 ? 0
                                                                                                           : beyond);
      end.push_back(-beyond);
    }
    return k::strided_slice(x, begin, end, strides, masks).type();
  };
  return Term(either(type_with(true), type_with(false)));
}

}  // namespace

Op input(std::string_view name) {
  return {name, Category::input, "", {{"index", 0}}, "An input of the model, or an argument of a region.", {}};
}

Op output(std::string_view name) {
  return {
      name, Category::output, "value", {{"index", 0}}, "Makes a value an output of the model, or a result of a region.",
      {}};
}

Op identity(std::string_view name, std::string_view summary) {
  return {name, Category::control, "input", {}, summary, [](const Call& c) { return c[0]; }};
}

Op reshape(std::string_view name) {
  return {name,
          movement,
          "input shape",
          {},
          "The same elements in another shape, where -1 stands for what is left.",
          [](const Call& c) { return k::reshape(c[0], c[1]); }};
}

Op squeeze(std::string_view name) {
  return {name,
          movement,
          "input",
          {{"squeeze_dims", Ints{}}},
          "Drops the given axes of size 1, or all of them.",
          [](const Call& c) { return k::squeeze(c[0], c("squeeze_dims").ints()); }};
}

Op expand_dims(std::string_view name) {
  return {name, movement, "input axis", {}, "Inserts an axis of size 1.", [](const Call& c) {
            return k::expand_dims(c[0], c[1].integer());
          }};
}

Op shape(std::string_view name, AttributeSpec out_type) {
  return {
      name, movement, "input", {std::move(out_type)}, "The dimensions of its input, as a vector.", [](const Call& c) {
        return k::shape_of(c[0], dtype_from(c("out_type")));
      }};
}

Op rank(std::string_view name) {
  const auto meaning = [](const Call& c) {
    return c[0].type().shape ? Term(Tensor::scalar(static_cast<double>(c[0].rank()), DType::i32))
                             : Term(Type{DType::i32, Ints()});
  };
  return {name, movement, "input", {}, "The number of axes of its input.", meaning};
}

Op filled_like(std::string_view name, std::string_view summary, double value) {
  const auto meaning = [value](const Call& c) {
    return c[0].type().is_static() ? k::broadcast_to(k::scalar(value, c[0]), c[0].dims()) : c[0];
  };
  return {name, movement, "input", {}, summary, meaning};
}

Op range(std::string_view name) {
  return {name, movement, "start limit delta", {}, "Evenly spaced numbers, short of a limit.", [](const Call& c) {
            return k::range(c[0], c[1], c[2]);
          }};
}

Op fill(std::string_view name) {
  return with_data_in(
      1, {name, movement, "shape value", {}, "A tensor with one value in every element.", [](const Call& c) {
            return k::broadcast_to(c[1], k::dims_from(c[0]));
          }});
}

Op broadcast_to(std::string_view name) {
  return {name, movement, "input shape", {}, "Repeats its input to fill a larger shape.", [](const Call& c) {
            return k::broadcast_to(c[0], k::dims_from(c[1]));
          }};
}

Op transpose(std::string_view name) {
  return {name,
          movement,
          "input perm",
          {},
          "Reorders axes: axis i of the result is axis perm[i] of the input.",
          [](const Call& c) { return k::transpose(c[0], c[1].ints()); }};
}

Op reverse(std::string_view name) {
  return {name, movement, "input axes", {}, "Reverses the order along the given axes.", [](const Call& c) {
            return k::reverse(c[0], c[1].ints());
          }};
}

Op tile(std::string_view name) {
  return {name, movement, "input multiples", {}, "Repeats the whole input along each axis.", [](const Call& c) {
            return k::tile(c[0], c[1].ints());
          }};
}

Op slice(std::string_view name) {
  return {name,         movement, "input begin size", {}, "A box out of its input; a size of -1 takes the rest.",
          slice_meaning};
}

Op strided_slice(std::string_view name) {
  return {name,
          movement,
          "input begin end strides",
          {{"begin_mask", 0}, {"end_mask", 0}, {"ellipsis_mask", 0}, {"new_axis_mask", 0}, {"shrink_axis_mask", 0}},
          "NumPy's x[begin:end:strides].",
          strided_slice_meaning};
}

Op split(std::string_view name, std::string_view count) {
  Op op{name, movement, "axis input", {{count, 1}}, "Cuts an axis into equal parts.", [count](const Call& c) {
          return k::split_evenly(c[1], c[0].integer(), c(count).integer());
        }};
  return with_data_in(1, with_result_count(std::move(op), count));
}

Op split_by_sizes(std::string_view name, std::string_view count) {
  return with_result_count({name,
                            movement,
                            "input sizes axis",
                            {{count, 1}},
                            "Cuts an axis into parts of given sizes.",
                            [](const Call& c) { return k::split(c[0], c[2].integer(), c[1].ints()); }},
                           count);
}

Op concat(std::string_view name) {
  return {name, movement, "values...", {{"axis", 0}}, "Joins tensors along an axis.", [](const Call& c) {
            return k::concat(c.operands, c("axis").integer());
          }};
}

Op pack(std::string_view name) {
  return {name, movement, "values...", {{"axis", 0}}, "Stacks tensors along a new axis.", [](const Call& c) {
            return k::pack(c.operands, c("axis").integer());
          }};
}

Op unpack(std::string_view name) {
  return with_result_count({name,
                            movement,
                            "input",
                            {{"axis", 0}, {"num", 1}},
                            "One result for each index of an axis.",
                            [](const Call& c) { return k::unpack(c[0], c("axis").integer(), c("num").integer()); }},
                           "num");
}

Op gather(std::string_view name) {
  return {name,
          movement,
          "input indices",
          {{"axis", 0}, {"batch_dims", 0}},
          "Picks slices along an axis by index.",
          [](const Call& c) { return k::gather(c[0], c[1], c("axis").integer(), c("batch_dims").integer()); }};
}

Op one_hot(std::string_view name) {
  return with_data_in(
      2, {name,
          movement,
          "indices depth on off",
          {{"axis", -1}},
          "Adds an axis that is on at each index, and off elsewhere.",
          [](const Call& c) { return k::one_hot(c[0], c[1].integer(), c[2], c[3], c("axis").integer()); }});
}

Op pad(std::string_view name, const char* operands) {
  return {name, movement, operands, {}, "Adds a border of one value, zero unless it is given.", [](const Call& c) {
            return k::pad(c[0], c[1].ints(), c[2]);
          }};
}

Op mirror_pad(std::string_view name) {
  return {name,
          movement,
          "input paddings",
          {{"mode", "REFLECT", {"REFLECT", "SYMMETRIC"}}},
          "Adds a border that mirrors the input.",
          [](const Call& c) { return k::mirror_pad(c[0], c[1].ints(), c("mode") == "SYMMETRIC"); }};
}

Op space_to_batch(std::string_view name) {
  return {name,
          movement,
          "input block_shape paddings",
          {},
          "Pads an image, and moves blocks of it into the batch.",
          by_blocks(k::space_to_batch)};
}

Op batch_to_space(std::string_view name) {
  return {name,
          movement,
          "input block_shape crops",
          {},
          "Moves blocks from the batch into the image, and crops it.",
          by_blocks(k::batch_to_space)};
}

Op space_to_depth(std::string_view name) {
  return {name,
          movement,
          "input",
          {{"block_size", 0}},
          "Moves square blocks of pixels into the channels.",
          [](const Call& c) { return k::space_to_depth(c[0], c("block_size").integer()); }};
}

Op depth_to_space(std::string_view name) {
  return {
      name, movement, "input", {{"block_size", 0}}, "Moves channels into square blocks of pixels.", [](const Call& c) {
        return k::depth_to_space(c[0], c("block_size").integer());
      }};
}

Op resize_bilinear(std::string_view name) {
  return resize(name, "Resizes an image by interpolation.", k::resize_bilinear);
}

Op resize_nearest(std::string_view name) {
  return resize(name, "Resizes an image by copying pixels.", k::resize_nearest);
}

}  // namespace passlens::rows
