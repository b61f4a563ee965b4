// Moving elements with TOSA's ops, which take shapes as constants, and gather only rows.

#include <numeric>

#include "core/kernels/slicing.h"
#include "core/kernels/strides.h"
#include "core/passes/rules/tosa_builder.h"

namespace passlens::passes::build {
namespace {

Value shape(Value beside, const Ints& dims) { return constant(beside, Tensor::indices(dims, DType::i64)); }

}  // namespace

const Ints& static_dims(Value x) {
  if (!x.type().is_static()) throw NotYetKnown();
  return x.type().dims();
}

Value reshape(Value x, const Ints& dims) {
  if (x.type().shape == dims) return x;
  if (std::ranges::count(dims, unknown_dim) > 1) throw NotYetKnown();
  if (x.is_constant() && element_count(dims) != unknown_dim) return constant(x, x.constant().reshaped(dims));
  return make(tosa::reshape, {x, shape(x, dims)});
}

Value transpose(Value x, const Ints& permutation) {
  if (std::ranges::is_sorted(permutation)) return x;
  Ints dims;
  Ints moved;
  for (const Int axis : permutation) {
    dims.push_back(x.type().dim(axis));
    if (dims.back() != 1) moved.push_back(axis);
  }
  if (std::ranges::is_sorted(moved) && std::ranges::count(dims, unknown_dim) <= 1) return reshape(x, dims);
  return make(tosa::transpose, {x}, {{"perms", permutation}});
}

Value broadcast(Value x, const Ints& dims) {
  Ints own = x.type().dims();
  own.insert(own.begin(), dims.size() - own.size(), 1);
  Ints multiples;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) multiples.push_back(own[axis] == 1 ? dims[axis] : 1);
  if (std::ranges::count(multiples, unknown_dim) > 0) throw NotYetKnown();
  x = reshape(x, own);
  return element_count(multiples) == 1 ? x : make(tosa::tile, {x, shape(x, multiples)});
}

Value slice(Value x, const Ints& start, Ints size) {
  const Ints dims = x.type().dims();
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (size[axis] == unknown_dim) size[axis] = kernels::plus(dims[axis], -start[axis]);
  }
  if (size == dims && std::ranges::count(start, 0) == std::ssize(start)) return x;
  if (std::ranges::min(size) == 0) return constant(x, Tensor::filled(x.type().dtype, size, 0));
  return make(tosa::slice, {x, shape(x, start), shape(x, size)});
}

Value slice(Value x, Int axis, Int first, Int size) {
  Ints start(x.type().rank(), 0);
  Ints sizes = x.type().dims();
  start[axis] = first;
  sizes[axis] = size;
  return slice(x, start, sizes);
}

Value pad(Value x, const Ints& amounts, Value border) {
  if (std::ranges::count(amounts, 0) == std::ssize(amounts)) return x;
  return make(tosa::pad, {x, shape(x, amounts), border ? reshape(border, {1}) : zero_like(x)});
}

Value concat(Values parts, Int axis) {
  constexpr std::ptrdiff_t longest_list = 64;
  axis = normalize_axis(axis, parts.front().type().rank());
  std::erase_if(parts, [&](Value part) { return part.type().dim(axis) == 0; });
  require(!parts.empty(), "TOSA has no empty tensors");
  while (parts.size() > 1) {
    Values joined;
    for (auto first = parts.begin(); first != parts.end();) {
      const auto last = first + std::min(longest_list, parts.end() - first);
      joined.push_back(last - first == 1 ? *first : make(tosa::concat, Values(first, last), {{"axis", axis}}));
      first = last;
    }
    parts = std::move(joined);
  }
  return parts.front();
}

// The axes before the chosen one move behind it, so that each index picks one row.
Value gather(Value x, Value indices, Int axis, Int batch_axes) {
  indices = cast(indices, DType::i32);
  const Ints dims = x.type().dims();
  const Ints result = kernels::gather(Term(x.type()), Term(indices.type()), axis, batch_axes).dims();
  axis = normalize_axis(axis, x.type().rank());
  if (batch_axes < 0) batch_axes += indices.type().rank();
  const Int batches = kernels::extent(dims, 0, batch_axes);
  const Int outer = kernels::extent(dims, batch_axes, axis);
  const Int inner = kernels::extent(dims, axis + 1, std::ssize(dims));
  const Int count = kernels::extent(indices.type().dims(), batch_axes, indices.type().rank());
  const auto swapped = [&](Value y, Int a, Int b) {
    return outer == 1 ? y : transpose(reshape(y, {batches, a, b, inner}), {0, 2, 1, 3});
  };
  const Value rows = reshape(swapped(x, outer, dims[axis]), {batches, dims[axis], kernels::times(outer, inner)});
  const Value picked = make(tosa::gather, {rows, reshape(indices, {batches, count})});
  return reshape(swapped(picked, count, outer), result);
}

}  // namespace passlens::passes::build
