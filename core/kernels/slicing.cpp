#include "core/kernels/slicing.h"

#include <fmt/ranges.h>

#include <bit>
#include <numeric>

#include "core/kernels/elementwise.h"
#include "core/kernels/shaping.h"
#include "core/kernels/strides.h"

namespace passlens::kernels {
namespace {

/// The one piece of arithmetic behind transposing, slicing, reversing and broadcasting.
Term pick(const Term& x, const std::vector<Run>& runs) {
  Ints dims;
  for (const Run& run : runs) dims.push_back(run.size);
  const auto copy = [](const Job& job, const std::vector<Run>& axes) {
    const Ints strides = strides_of(job[0].dims());
    Placement from;
    for (const Run& run : axes) {
      from.offset += run.first * strides[run.axis];
      from.strides.push_back(run.size > 1 ? run.step * strides[run.axis] : 0);
    }
    const Ints& shape = job.result.dims();
    return Tensor::build(job.result.dtype, shape,
                         [&](std::byte* out) { copy_box(shape, job[0], from, out, {.strides = strides_of(shape)}); });
  };
  Type type = x.type().with_shape(std::move(dims));
  return type.is_static() ? derive(std::move(type), {x}, copy, runs) : Term(std::move(type));
}

std::vector<Run> whole(const Term& x) {
  std::vector<Run> runs;
  for (Int axis = 0; axis < x.rank(); ++axis) runs.push_back({.axis = axis, .size = x.dim(axis)});
  return runs;
}

/// Narrows a whole axis to `begin:end:step`, where an absent bound is as far as the axis goes.
void narrow(Run& run, std::optional<Int> begin, std::optional<Int> end, Int step) {
  require(step != 0, "a stride is zero");
  const Int dim = run.size;
  if (dim == unknown_dim) return;
  const Int low = step > 0 ? 0 : -1;
  const Int high = low + dim;
  const auto position = [&](Int index) { return std::clamp(index < 0 ? index + dim : index, low, high); };
  run.step = std::clamp(step, -dim - 1, dim + 1);
  run.first = begin ? position(*begin) : (step > 0 ? low : high);
  const Int last = end ? position(*end) : (step > 0 ? high : low);
  run.size = std::max<Int>(0, (last - run.first + run.step + (step > 0 ? -1 : 1)) / run.step);
}

Tensor compute_gather(const Job& job, const Int& axis, const Int& batch_axes) {
  const Ints& dims = job[0].dims();
  const Ints indices = job[1].ints();
  const Int batches = extent(dims, 0, batch_axes);
  const Int outer = extent(dims, batch_axes, axis);
  const Int per_batch = std::ssize(indices) / batches;
  const Int row_bytes = extent(dims, axis + 1, job[0].rank()) * static_cast<Int>(size_of(job.result.dtype));
  return Tensor::build(job.result.dtype, job.result.dims(), [&](std::byte* out) {
    for (Int block = 0; block < batches * outer; ++block) {
      for (const Int index : std::span(indices).subspan(block / outer * per_batch, per_batch)) {
        require(index >= 0 && index < dims[axis], "the index {} is outside 0 to {}", index, dims[axis] - 1);
        out = std::copy_n(job[0].bytes().data() + (((block * dims[axis]) + index) * row_bytes), row_bytes, out);
      }
    }
  });
}

}  // namespace

Term transpose(const Term& x, const Ints& permutation) {
  if (!x.type().shape) return Term(x.type().with_shape(Ints(permutation.size(), unknown_dim)));
  std::vector<Run> runs;
  std::vector<bool> taken(x.rank());
  for (const Int entry : permutation) {
    const Int axis = normalize_axis(entry, x.rank());
    runs.push_back({.axis = axis, .size = x.dim(axis)});
    taken[axis] = true;
  }
  require(runs.size() == taken.size() && std::count(taken.begin(), taken.end(), false) == 0,
          "{} does not permute the axes of {}", permutation, x.type());
  return pick(x, runs);
}

Term reverse(const Term& x, const Ints& axes) {
  std::vector<Run> runs = whole(x);
  for (const Int axis : axes) narrow(runs[normalize_axis(axis, x.rank())], {}, {}, -1);
  return pick(x, runs);
}

Term broadcast_to(const Term& x, const Ints& dims) {
  const Type wanted = x.type().with_shape(dims);
  require(merge(wanted, x.type().with_shape(broadcast_shape(x.dims(), dims))).has_value(),
          "{} does not broadcast to {}", x.type(), wanted);
  if (!wanted.is_static()) return Term(wanted);
  Ints aligned = x.dims();
  aligned.insert(aligned.begin(), dims.size() - aligned.size(), 1);
  const Term source = with_dims(x, aligned);
  std::vector<Run> runs = whole(source);
  for (Run& run : runs) run = {.axis = run.axis, .step = run.size == 1 ? 0 : 1, .size = dims[run.axis]};
  return pick(source, runs);
}

Term tile(const Term& x, const Ints& multiples) {
  require(std::ssize(multiples) == x.rank() && std::ranges::all_of(multiples, [](Int count) { return count >= 0; }),
          "{} cannot be tiled {} times", x.type(), multiples);
  std::vector<Run> runs;
  Ints dims;
  for (const Run& run : whole(x)) {
    runs.push_back({.axis = run.axis, .step = 0, .size = multiples[run.axis]});
    runs.push_back(run);
    dims.push_back(times(run.size, multiples[run.axis]));
  }
  return with_dims(pick(x, runs), dims);
}

Term slice(const Term& x, const Ints& begin, const Ints& size) {
  std::vector<Run> runs = whole(x);
  const auto check = [&](bool fits) { require(fits, "{} has no slice of size {} at {}", x.type(), size, begin); };
  check(begin.size() == runs.size() && size.size() == runs.size());
  for (Run& run : runs) {
    run.first = begin[run.axis];
    const Int wanted = size[run.axis];
    check(run.first >= 0 && wanted >= -1 &&
          (run.size == unknown_dim || std::max<Int>(wanted, 0) <= run.size - run.first));
    run.size = wanted == -1 ? plus(run.size, -run.first) : wanted;
  }
  return pick(x, runs);
}

StridedRuns strided_runs(const Term& x, const Ints& begin, const Ints& end, const Ints& strides,
                         const SliceMasks& masks) {
  constexpr std::size_t mask_bits = 32;
  require(begin.size() == end.size() && begin.size() == strides.size() && begin.size() <= mask_bits,
          "begin, end and strides differ in length");
  require(std::popcount(static_cast<std::uint32_t>(masks.ellipsis)) <= 1, "there is more than one ellipsis");
  const auto has = [](Int mask, std::size_t entry) { return ((static_cast<std::uint64_t>(mask) >> entry) & 1U) != 0; };
  Int unnamed_axes = x.rank();
  for (std::size_t i = 0; i < begin.size(); ++i)
    unnamed_axes -= has(masks.ellipsis, i) || has(masks.new_axis, i) ? 0 : 1;
  require(unnamed_axes >= 0, "{} has fewer axes than are sliced", x.type());

  std::vector<Run> runs = whole(x);
  Ints dims;
  auto run = runs.begin();
  for (std::size_t i = 0; i < begin.size(); ++i) {
    if (has(masks.ellipsis, i)) {
      for (Int n = 0; n < unnamed_axes; ++n) dims.push_back((run++)->size);
    } else if (has(masks.new_axis, i)) {
      dims.push_back(1);
    } else if (has(masks.shrink_axis, i)) {
      const bool fits = run->size == unknown_dim || (begin[i] >= -run->size && begin[i] < run->size);
      require(fits, "the index {} is outside axis {} of {}", begin[i], run->axis, x.type());
      run->first = begin[i] < 0 ? begin[i] + run->size : begin[i];
      (run++)->size = 1;
    } else {
      const auto bound = [&](Int mask, const Ints& bounds) { return has(mask, i) ? std::optional<Int>() : bounds[i]; };
      narrow(*run, bound(masks.begin, begin), bound(masks.end, end), strides[i]);
      dims.push_back((run++)->size);
    }
  }
  while (run != runs.end()) dims.push_back((run++)->size);
  return {std::move(runs), std::move(dims)};
}

Term strided_slice(const Term& x, const Ints& begin, const Ints& end, const Ints& strides, const SliceMasks& masks) {
  const auto [runs, dims] = strided_runs(x, begin, end, strides, masks);
  return with_dims(pick(x, runs), dims);
}

Terms split(const Term& x, Int axis, Ints sizes) {
  const Int dim = x.dim(axis);
  if (dim != unknown_dim) {
    const auto check = [&](bool fits) { require(fits, "axis {} of {} does not split into {}", axis, x.type(), sizes); };
    check(std::ranges::count(sizes, -1) <= 1 &&
          std::ranges::all_of(sizes, [&](Int size) { return size >= -1 && size <= dim; }));
    const Int spare = dim - std::reduce(sizes.begin(), sizes.end());
    const auto rest = std::ranges::find(sizes, -1);
    check(rest == sizes.end() ? spare == 0 : spare >= 1);
    if (rest != sizes.end()) *rest += spare;
  }
  std::vector<Run> runs = whole(x);
  Run& run = runs[normalize_axis(axis, x.rank())];
  Terms parts;
  for (const Int size : sizes) {
    run.size = size;
    parts.push_back(pick(x, runs));
    run.first += size;
  }
  return parts;
}

Terms split_evenly(const Term& x, Int axis, Int count) {
  const Int dim = x.dim(axis);
  require(count > 0 && (dim == unknown_dim || dim % count == 0), "axis {} of {} does not split into {} equal parts",
          axis, x.type(), count);
  return split(x, axis, Ints(count, dim == unknown_dim ? dim : dim / count));
}

Terms unpack(const Term& x, Int axis, Int count) {
  require(count >= 0, "it cannot have {} results", count);
  Terms parts = split(x, axis, Ints(count, 1));
  for (Term& part : parts) part = squeeze(part, {axis});
  return parts;
}

Term gather(const Term& x, const Term& indices, Int axis, Int batch_axes) {
  require(is_integer(indices.dtype()), "its indices are {}", indices.dtype());
  axis = normalize_axis(axis, x.rank());
  if (batch_axes < 0) batch_axes += indices.rank();
  require(batch_axes >= 0 && batch_axes <= std::min(axis, indices.rank()), "it cannot have {} batch axes", batch_axes);
  for (Int i = 0; i < batch_axes; ++i) {
    require(merge(x.dim(i), indices.dim(i)).has_value(), "the batches of {} and {} differ", x.type(), indices.type());
  }
  Ints dims = x.dims();
  dims.insert(dims.erase(dims.begin() + axis), indices.dims().begin() + batch_axes, indices.dims().end());
  return derive(x.type().with_shape(dims), {x, indices}, compute_gather, axis, batch_axes);
}

Term one_hot(const Term& indices, Int depth, const Term& on, const Term& off, Int axis) {
  const Term column = cast(expand_dims(indices, axis), DType::i64);
  Ints dims(column.rank(), 1);
  dims[normalize_axis(axis, column.rank())] = depth;
  const Term classes = range(scalar(0, column), scalar(static_cast<double>(depth), column), scalar(1, column));
  return select(binary(Binary::equal, column, with_dims(classes, dims)), on, off);
}

}  // namespace passlens::kernels
