#include "core/kernels/shaping.h"

#include <fmt/ranges.h>

#include <cmath>

#include "core/kernels/arithmetic.h"

namespace passlens::kernels {

Term with_dims(const Term& x, Ints dims) {
  if (x.type().shape == dims) return x;
  if (x.type().shape && !merge(element_count(x.dims()), element_count(dims))) {
    fail("{} cannot take the shape {}", x.type(), shape_text(dims));
  }
  Type type = x.type().with_shape(std::move(dims));
  if (!type.is_static()) return Term(std::move(type));
  return derive(std::move(type), {x}, [](const Job& job) { return job[0].reshaped(job.result.dims()); });
}

Term reshape(const Term& x, const Term& shape) {
  if (!shape.is_known()) return Term(x.type().with_shape(dims_from(shape)));
  Ints dims = shape.ints();
  const bool is_valid = std::ranges::count(dims, -1) <= 1 && std::ranges::none_of(dims, [](Int d) { return d < -1; });
  require(is_valid, "{} is not a shape", dims);
  const auto wildcard = std::ranges::find(dims, -1);
  if (wildcard != dims.end() && x.type().is_static()) {
    *wildcard = 1;
    const Int others = element_count(dims);
    *wildcard = -1;
    require(others > 0 && element_count(x.dims()) % others == 0, "{} cannot take the shape {}", x.type(), dims);
    *wildcard = element_count(x.dims()) / others;
  }
  return with_dims(x, std::move(dims));
}

Term squeeze(const Term& x, const Ints& axes) {
  if (axes.empty() && !x.type().is_static()) throw NotYetKnown();
  std::vector<bool> dropped(x.rank());
  for (const Int axis : axes) {
    require(merge(x.dim(axis), 1).has_value(), "axis {} of {} does not have size 1", axis, x.type());
    dropped[normalize_axis(axis, x.rank())] = true;
  }
  Ints dims;
  for (Int axis = 0; axis < x.rank(); ++axis) {
    if (axes.empty() ? x.dim(axis) != 1 : !dropped[axis]) dims.push_back(x.dim(axis));
  }
  return with_dims(x, std::move(dims));
}

Term expand_dims(const Term& x, Int axis) {
  Ints dims = x.dims();
  dims.insert(dims.begin() + normalize_axis(axis, x.rank() + 1), 1);
  return with_dims(x, std::move(dims));
}

Ints dims_from(const Term& shape) {
  constexpr Int highest_rank = 254;
  require(is_integer(shape.dtype()) && shape.rank() <= 1 && element_count(shape.dims()) <= highest_rank,
          "{} is not a shape", shape.type());
  if (!shape.type().is_static()) throw NotYetKnown();
  Ints dims = shape.is_known() ? shape.ints() : Ints(element_count(shape.dims()), unknown_dim);
  require(!shape.is_known() || std::ranges::all_of(dims, [](Int dim) { return dim >= 0; }), "{} is not a shape", dims);
  return dims;
}

Term shape_of(const Term& x, DType dtype) {
  if (x.type().is_static()) return Tensor::indices(x.dims(), dtype);
  return Term(Type{dtype, Ints{x.type().shape ? x.rank() : unknown_dim}});
}

Term range(const Term& start, const Term& limit, const Term& delta) {
  require_same_dtype(start, limit);
  require_same_dtype(start, delta);
  if (!start.is_known() || !limit.is_known() || !delta.is_known()) return Term(Type{start.dtype(), Ints{unknown_dim}});
  // The division is done in the element type, because its rounding decides the length.
  const double steps =
      is_float(start.dtype()) ? ((limit - start) / delta).real() : (limit - start).real() / delta.real();
  require(delta.real() != 0 && steps >= 0, "steps of {} never lead from {} to {}", delta.real(), start.real(),
          limit.real());
  return derive({start.dtype(), Ints{convert<Int>(std::ceil(steps))}}, {start, delta}, [](const Job& job) {
    return dispatch_arithmetic(job.result.dtype, [&]<class T>(T) {
      return Tensor::build<T>(job.result.dims(), [&](std::span<T> out) {
        const T first = job[0].values<T>()[0];
        const T step = job[1].values<T>()[0];
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = add(first, multiply(static_cast<T>(i), step));
      });
    });
  });
}

}  // namespace passlens::kernels
