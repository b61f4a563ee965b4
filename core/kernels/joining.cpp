#include "core/kernels/joining.h"

#include <fmt/ranges.h>

#include "core/kernels/elementwise.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"
#include "core/kernels/strides.h"

namespace passlens::kernels {
namespace {

Tensor compute_concat(const Job& job, const Int& axis) {
  return Tensor::build(job.result.dtype, job.result.dims(), [&](std::byte* out) {
    Placement to{.strides = strides_of(job.result.dims())};
    for (const Tensor& part : job.operands) {
      copy_box(part.dims(), part, {.strides = strides_of(part.dims())}, out, to);
      to.offset += part.dims()[axis] * to.strides[axis];
    }
  });
}

Tensor compute_pad(const Job& job, const Ints& amounts) {
  const Ints& dims = job.result.dims();
  return dispatch_any(job.result.dtype, [&]<class T>(T) {
    return Tensor::build<T>(dims, [&](std::span<T> out) {
      std::ranges::fill(out, job[1].values<T>()[0]);
      Placement to{.strides = strides_of(dims)};
      for (std::size_t axis = 0; axis < dims.size(); ++axis) to.offset += amounts[2 * axis] * to.strides[axis];
      copy_box(job[0].dims(), job[0], {.strides = strides_of(job[0].dims())}, std::as_writable_bytes(out).data(), to);
    });
  });
}

Ints padded_dims(const Term& x, const Ints& amounts) {
  const bool in_range = std::ranges::all_of(amounts, [](Int n) { return n >= 0 && std::in_range<std::int32_t>(n); });
  require(std::ssize(amounts) == 2 * x.rank() && in_range, "{} cannot be padded by {}", x.type(), amounts);
  Ints dims = x.dims();
  for (std::size_t axis = 0; axis < dims.size(); ++axis)
    dims[axis] = plus(dims[axis], amounts[2 * axis] + amounts[(2 * axis) + 1]);
  return dims;
}

Int divided(Int dim, Int block) {
  require(block > 0 && (dim == unknown_dim || dim % block == 0), "{} does not divide into blocks of {}", dim, block);
  return dim == unknown_dim ? dim : dim / block;
}

Int check_blocks(const Term& x, const Ints& block, const Ints& amounts) {
  const bool in_range = std::ranges::all_of(block, [](Int size) { return size > 0; }) &&
                        std::ranges::all_of(amounts, [](Int amount) { return amount >= 0; });
  require(std::ssize(block) < x.rank() && amounts.size() == 2 * block.size() && in_range,
          "the blocks {} and borders {} do not fit {}", block, amounts, x.type());
  return std::ssize(block);
}

/// Splits the axes of `x`, reorders them, and joins them again.
Term regroup(const Term& x, const Ints& split_dims, const Ints& order, const Ints& joined_dims) {
  return with_dims(transpose(with_dims(x, split_dims), order), joined_dims);
}

}  // namespace

Term concat(std::span<const Term> parts, Int axis) {
  axis = normalize_axis(axis, parts.front().rank());
  Type type{parts.front().dtype(), Ints(parts.front().rank(), unknown_dim)};
  Int total = 0;
  for (const Term& part : parts) {
    Ints others = part.dims();
    if (axis < part.rank()) others[axis] = unknown_dim;
    const std::optional<Type> merged = merge(type, Type{part.dtype(), std::move(others)});
    if (!merged) fail("{} and {} cannot be joined along axis {}", parts.front().type(), part.type(), axis);
    type = *merged;
    total = part.dim(axis) == unknown_dim ? unknown_dim : plus(total, part.dim(axis));
  }
  Ints dims = type.dims();
  dims[axis] = total;
  return derive(type.with_shape(dims), {parts.begin(), parts.end()}, compute_concat, axis);
}

Term pack(std::span<const Term> parts, Int axis) {
  Terms layers;
  for (const Term& part : parts) layers.push_back(expand_dims(part, axis));
  return concat(layers, axis);
}

Term pad(const Term& x, const Ints& amounts, const Term& value) {
  const Term border = value ? value : scalar(0, x);
  require_same_dtype(x, border);
  require(merge(element_count(border.dims()), 1).has_value(), "it pads with {}, not with one value", border.type());
  return derive(x.type().with_shape(padded_dims(x, amounts)), {x, border}, compute_pad, amounts);
}

Term mirror_pad(const Term& x, const Ints& amounts, bool repeat_edge) {
  const Ints dims = padded_dims(x, amounts);
  if (!x.type().is_static()) return Term(x.type().with_shape(dims));
  const Int skipped = repeat_edge ? 0 : 1;
  Term result = x;
  for (Int axis = 0; axis < x.rank(); ++axis) {
    const Int size = x.dim(axis);
    const Int before = amounts[2 * axis];
    const Int after = amounts[(2 * axis) + 1];
    if (dims[axis] == size) continue;
    require(std::max(before, after) <= size - skipped, "{} is too small to mirror by {}", x.type(), amounts);
    const auto mirrored = [&](Int first, Int count) {
      Ints begin(x.rank(), 0);
      Ints sizes(x.rank(), -1);
      begin[axis] = first;
      sizes[axis] = count;
      return reverse(slice(result, begin, sizes), {axis});
    };
    result = concat(Terms{mirrored(skipped, before), result, mirrored(size - skipped - after, after)}, axis);
  }
  return result;
}

Term space_to_batch(const Term& x, const Ints& block, const Ints& amounts) {
  const Int spatial = check_blocks(x, block, amounts);
  Ints all_amounts(2 * x.rank(), 0);
  std::ranges::copy(amounts, all_amounts.begin() + 2);
  const Term padded = pad(x, all_amounts);
  Ints split_dims{x.dim(0)};
  Ints order((2 * spatial) + 2);
  Ints joined = padded.dims();
  for (Int i = 0; i < spatial; ++i) {
    joined[0] = times(joined[0], block[i]);
    joined[i + 1] = divided(joined[i + 1], block[i]);
    split_dims.insert(split_dims.end(), {joined[i + 1], block[i]});
    order[i] = (2 * i) + 2;
    order[spatial + 1 + i] = (2 * i) + 1;
  }
  split_dims.push_back(extent(x.dims(), spatial + 1, x.rank()));
  order.back() = (2 * spatial) + 1;
  return regroup(padded, split_dims, order, joined);
}

Term batch_to_space(const Term& x, const Ints& block, const Ints& crops) {
  const Int spatial = check_blocks(x, block, crops);
  Ints joined = x.dims();
  joined[0] = divided(joined[0], element_count(block));
  Ints split_dims = block;
  split_dims.push_back(joined[0]);
  Ints order{spatial};
  Ints begin(x.rank(), 0);
  Ints size(x.rank(), -1);
  for (Int i = 0; i < spatial; ++i) {
    split_dims.push_back(joined[i + 1]);
    order.insert(order.end(), {spatial + 1 + i, i});
    joined[i + 1] = times(joined[i + 1], block[i]);
    begin[i + 1] = crops[2 * i];
    size[i + 1] = plus(joined[i + 1], -crops[2 * i] - crops[(2 * i) + 1]);
    require(size[i + 1] >= 0 || joined[i + 1] == unknown_dim, "the crops {} leave nothing of {}", crops, x.type());
  }
  split_dims.push_back(extent(x.dims(), spatial + 1, x.rank()));
  order.push_back((2 * spatial) + 1);
  return slice(regroup(x, split_dims, order, joined), begin, size);
}

Term space_to_depth(const Term& x, Int block) {
  require(x.rank() == 4, "it needs an image of rank 4, not {}", x.type());
  const Int height = divided(x.dim(1), block);
  const Int width = divided(x.dim(2), block);
  return regroup(x, {x.dim(0), height, block, width, block, x.dim(3)}, {0, 1, 3, 2, 4, 5},
                 {x.dim(0), height, width, times(x.dim(3), times(block, block))});
}

Term depth_to_space(const Term& x, Int block) {
  require(x.rank() == 4, "it needs an image of rank 4, not {}", x.type());
  const Int depth = divided(divided(x.dim(3), block), block);
  return regroup(x, {x.dim(0), x.dim(1), x.dim(2), block, block, depth}, {0, 1, 3, 2, 4, 5},
                 {x.dim(0), times(x.dim(1), block), times(x.dim(2), block), depth});
}

}  // namespace passlens::kernels
