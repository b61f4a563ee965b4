#include "core/kernels/indexing.h"

#include <numeric>

#include "core/kernels/arithmetic.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"
#include "core/kernels/strides.h"

namespace passlens::kernels {
namespace {

/// The row-major place in `dims` of each position in the last axis of job[0].
Tensor compute_places(const Job& job, const Ints& dims) {
  const Ints positions = job[0].ints();
  return Tensor::build<Int>(job.result.dims(), [&](std::span<Int> out) {
    auto position = positions.begin();
    for (Int& place : out) {
      place = 0;
      for (const Int dim : dims) {
        require(*position >= 0 && *position < dim, "the index {} is outside 0 to {}", *position, dim - 1);
        place = (place * dim) + *position++;
      }
    }
  });
}

/// A tensor seen as a list of slices, and the places in that list that some positions name.
struct Slices {
  Slices(const Ints& dims, const Term& indices) {
    const Int depth = indices.dim(-1);
    if (depth == unknown_dim) throw NotYetKnown();
    require(is_integer(indices.dtype()) && depth <= std::ssize(dims), "{} cannot index {}", indices.type(),
            shape_text(dims));
    list.assign(dims.begin() + depth, dims.end());
    list.insert(list.begin(), extent(dims, 0, depth));
    places = derive({DType::i64, Ints(indices.dims().begin(), indices.dims().end() - 1)}, {indices}, compute_places,
                    Ints(dims.begin(), dims.begin() + depth));
  }

  Ints list;
  Term places;
};

Tensor compute_scatter(const Job& job) {
  const std::span<const Int> places = job[0].values<Int>();
  const Int length = extent(job.result.dims(), 1, job.result.rank());
  return dispatch_arithmetic(job.result.dtype, [&]<class T>(T) {
    return Tensor::build<T>(job.result.dims(), [&](std::span<T> out) {
      std::ranges::fill(out, T{});
      for (Int i = 0; i < std::ssize(places); ++i) {
        T* const sums = out.data() + (places[i] * length);
        std::transform(sums, sums + length, job[1].values<T>().data() + (i * length), sums,
                       [](T a, T b) { return add(a, b); });
      }
    });
  });
}

Tensor compute_overwrite(const Job& job) {
  const Ints& dims = job.result.dims();
  const Ints& box = job[1].dims();
  const Ints start = job[2].ints();
  Placement to{.strides = strides_of(dims)};
  for (std::size_t axis = 0; axis < dims.size(); ++axis)
    to.offset += std::clamp<Int>(start[axis], 0, dims[axis] - box[axis]) * to.strides[axis];
  return Tensor::build(job.result.dtype, dims, [&](std::byte* out) {
    std::ranges::copy(job[0].bytes(), out);
    copy_box(box, job[1], {.strides = strides_of(box)}, out, to);
  });
}

Tensor compute_mirrored_places(const Job& job, const Int& axis, const Int& batch_axis) {
  const Ints& dims = job.result.dims();
  const Ints strides = strides_of(dims);
  const Ints lengths = job[0].ints();
  for (const Int length : lengths)
    require(length >= 0 && length <= dims[axis], "the length {} is outside 0 to {}", length, dims[axis]);
  return Tensor::build<Int>(dims, [&](std::span<Int> out) {
    for (Int place = 0; place < std::ssize(out); ++place) {
      const Int index = place / strides[axis] % dims[axis];
      const Int length = lengths[place / strides[batch_axis] % dims[batch_axis]];
      out[place] = index < length ? place + ((length - 1 - (2 * index)) * strides[axis]) : place;
    }
  });
}

Tensor compute_ranking(const Job& job) {
  const Int length = job[0].dims().back();
  const Int count = job.result.dims().back();
  std::vector<std::int32_t> order(length);
  return dispatch_arithmetic(job[0].dtype(), [&]<class T>(T) {
    return Tensor::build<std::int32_t>(job.result.dims(), [&](std::span<std::int32_t> out) {
      for (Int row = 0; row * count < std::ssize(out); ++row) {
        const T* const x = job[0].values<T>().data() + (row * length);
        // NaN comes last, so that the order is a strict one.
        const auto rank = [x](std::int32_t i) {
          return std::tuple(!std::isnan(x[i]), std::isnan(x[i]) ? T{} : x[i], -i);
        };
        std::iota(order.begin(), order.end(), 0);
        std::ranges::partial_sort(order, order.begin() + count, std::greater(), rank);
        std::copy_n(order.begin(), count, out.begin() + (row * count));
      }
    });
  });
}

Tensor compute_cumulative_sum(const Job& job, const Int& axis, const bool& is_exclusive) {
  const Ints& dims = job.result.dims();
  const Int stride = strides_of(dims)[axis];
  return dispatch_arithmetic(job.result.dtype, [&]<class T>(T) {
    const std::span<const T> x = job[0].values<T>();
    return Tensor::build<T>(dims, [&](std::span<T> out) {
      for (Int i = 0; i < std::ssize(out); ++i) {
        if (i / stride % dims[axis] == 0) {
          out[i] = is_exclusive ? T{} : x[i];
        } else {
          out[i] = add(out[i - stride], x[is_exclusive ? i - stride : i]);
        }
      }
    });
  });
}

}  // namespace

Term gather_nd(const Term& x, const Term& indices) {
  const Slices slices(x.dims(), indices);
  return gather(with_dims(x, slices.list), slices.places, 0, 0);
}

Term scatter_nd(const Term& indices, const Term& updates, const Ints& dims) {
  const Slices slices(dims, indices);
  const Type wanted = gather(Term(Type{updates.dtype(), slices.list}), slices.places, 0, 0).type();
  require(merge(wanted, updates.type()).has_value(), "its updates are {}, and not {}", updates.type(), wanted);
  const Type type{working_dtype(updates.dtype()), slices.list};
  if (!type.is_static()) return Term(Type{updates.dtype(), dims});
  return with_dims(cast(derive(type, {slices.places, widen(updates)}, compute_scatter), updates.dtype()), dims);
}

Term overwrite_box(const Term& x, const Term& update, const Term& start) {
  require_same_dtype(x, update);
  const auto fits = [](Int part, Int whole) { return whole == unknown_dim || part <= whole; };
  require(std::ranges::equal(update.dims(), x.dims(), fits), "{} does not fit in {}", update.type(), x.type());
  require(is_integer(start.dtype()) && merge(element_count(start.dims()), x.rank()), "{} is not a position in {}",
          start.type(), x.type());
  return derive(x.type(), {x, update, start}, compute_overwrite);
}

Term reverse_prefixes(const Term& x, const Term& lengths, Int axis, Int batch_axis) {
  axis = normalize_axis(axis, x.rank());
  batch_axis = normalize_axis(batch_axis, x.rank());
  require(axis != batch_axis, "it cannot reverse along the batch");
  require(is_integer(lengths.dtype()) && merge(element_count(lengths.dims()), x.dim(batch_axis)),
          "{} does not have a length for each sequence of {}", lengths.type(), x.type());
  if (!x.is_known()) return x;
  const Term places = derive({DType::i64, x.dims()}, {lengths}, compute_mirrored_places, axis, batch_axis);
  return gather(with_dims(x, {element_count(x.dims())}), places, 0, 0);
}

Term positions_of_nonzero(const Term& x) {
  if (!x.is_known()) return Term(Type{DType::i64, Ints{unknown_dim, x.type().shape ? x.rank() : unknown_dim}});
  // The shape depends on the numbers, so they are needed at once.
  const Tensor flags = cast(x, DType::boolean).value();
  Ints positions;
  Int count = 0;
  for (Int i = 0; i < flags.size(); ++i) {
    if (!flags.values<bool>()[i]) continue;
    std::ranges::copy(unravel(i, x.dims()), std::back_inserter(positions));
    ++count;
  }
  return Tensor::indices(positions, DType::i64).reshaped({count, x.rank()});
}

Terms top_k(const Term& x, Int count) {
  require(x.dim(-1) == unknown_dim || count <= x.dim(-1), "{} has fewer than {} in its last axis", x.type(), count);
  Ints dims = x.dims();
  dims.back() = count;
  const Term indices = derive({DType::i32, dims}, {widen(x)}, compute_ranking);
  return {gather(x, indices, -1, x.rank() - 1), indices};
}

Term cumulative_sum(const Term& x, Int axis, bool is_exclusive, bool is_reversed) {
  if (is_reversed) return reverse(cumulative_sum(reverse(x, {axis}), axis, is_exclusive, false), {axis});
  const Term wide = widen(x);
  return cast(derive(wide.type(), {wide}, compute_cumulative_sum, normalize_axis(axis, x.rank()), is_exclusive),
              x.dtype());
}

}  // namespace passlens::kernels
