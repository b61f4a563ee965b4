#include "core/kernels/matmul.h"

#include "core/kernels/arithmetic.h"
#include "core/kernels/onednn.h"
#include "core/kernels/slicing.h"
#include "core/kernels/strides.h"

namespace passlens::kernels {
namespace {

/// Below this many multiplications, making a oneDNN primitive costs more than it saves.
constexpr Int large_product = Int{1} << 17U;

/// Eight running sums, which the compiler may keep in one vector register without reordering anything.
template <class T>
T dot(const T* a, Int a_step, const T* b, Int count) {
  constexpr Int lanes = 8;
  std::array<T, lanes> sums{};
  Int k = 0;
  for (; a_step == 1 && k + lanes <= count; k += lanes) {
    for (Int lane = 0; lane < lanes; ++lane) sums[lane] = add(sums[lane], multiply(a[k + lane], b[k + lane]));
  }
  T total{};
  for (; k < count; ++k) total = add(total, multiply(a[k * a_step], b[k]));
  for (const T sum : sums) total = add(total, sum);
  return total;
}

/// The columns of the result from `first` up to `last`.
template <class T>
void multiply_columns(const Product& p, const T* a, const T* b, T* out, Int first, Int last) {
  for (Int i = 0; i < p.m; ++i, a += p.a_strides[0], out += p.n) {
    if (p.b_strides[0] == 1) {
      for (Int j = first; j < last; ++j) out[j] = dot(a, p.a_strides[1], b + (j * p.b_strides[1]), p.k);
      continue;
    }
    std::fill(out + first, out + last, T{});
    for (Int k = 0; k < p.k; ++k) {
      std::transform(out + first, out + last, b + (k * p.n) + first, out + first,
                     [factor = a[k * p.a_strides[1]]](T sum, T x) { return add(sum, multiply(factor, x)); });
    }
  }
}

template <class T>
void multiply_plainly(const Product& p, const T* a, const T* b, T* out) {
  in_pieces(p.n, p.m * p.k,
            [&](Int first, Int last) { loop_over<T>([&] { multiply_columns(p, a, b, out, first, last); }); });
}

Ints batch_dims(const Ints& dims) { return {dims.begin(), dims.end() - 2}; }

Tensor compute_matmul(const Job& job, const bool& transpose_a, const bool& transpose_b) {
  return dispatch_arithmetic(job.result.dtype, [&]<class T>(T) {
    const T* const left = job[0].values<T>().data();
    const T* const right = job[1].values<T>().data();
    return Tensor::build<T>(job.result.dims(), [&](std::span<T> out) {
      for_each_product(job, transpose_a, transpose_b, [&](const Product& p, Int a, Int b, Int result) {
        if constexpr (std::is_same_v<T, float>) {
          // A matrix times a vector is bound by memory, and gains nothing from oneDNN.
          if (!job.reproducible && p.m > 1 && p.m * p.n * p.k >= large_product)
            return onednn::multiply(p, left + a, right + b, out.data() + result);
        }
        return multiply_plainly(p, left + a, right + b, out.data() + result);
      });
    });
  });
}

}  // namespace

void for_each_product(const Job& job, bool transpose_a, bool transpose_b,
                      const std::function<void(const Product&, Int, Int, Int)>& visit) {
  const Ints& dims = job.result.dims();
  Ints batch = batch_dims(dims);
  Product p{.m = dims[dims.size() - 2], .n = dims.back(), .k = job[0].dims()[job[0].rank() - (transpose_a ? 2 : 1)]};
  p.a_strides = transpose_a ? Pair{1, p.m} : Pair{p.k, 1};
  p.b_strides = transpose_b ? Pair{1, p.k} : Pair{p.n, 1};
  const Ints a_strides = broadcast_strides(batch_dims(job[0].dims()), batch.size());
  const Ints b_strides = broadcast_strides(batch_dims(job[1].dims()), batch.size());
  if (job[1].rank() == 2 && !transpose_a) p.m *= element_count(std::exchange(batch, Ints(batch.size(), 1)));
  std::vector<Pair> starts;
  for (Rows row(batch, {a_strides, b_strides}); row; ++row) {
    for (Int i = 0; i < row.length(); ++i)
      starts.push_back({row.offset(0) + (i * row.step(0)), row.offset(1) + (i * row.step(1))});
  }
  in_pieces(std::ssize(starts), (p.m * p.k) + (p.k * p.n) + (p.m * p.n), [&](Int first, Int last) {
    for (Int i = first; i < last; ++i) visit(p, starts[i][0] * p.m * p.k, starts[i][1] * p.k * p.n, i * p.m * p.n);
  });
}

Term matmul(const Term& a, const Term& b, bool transpose_a, bool transpose_b) {
  require_same_dtype(a, b);
  require(a.rank() >= 2 && b.rank() >= 2 && merge(a.dim(transpose_a ? -2 : -1), b.dim(transpose_b ? -1 : -2)),
          "{}{} cannot be multiplied by {}{}", a.type(), transpose_a ? " transposed" : "", b.type(),
          transpose_b ? " transposed" : "");
  Ints dims = broadcast_shape(batch_dims(a.dims()), batch_dims(b.dims())).value_or(Ints());
  dims.insert(dims.end(), {a.dim(transpose_a ? -1 : -2), b.dim(transpose_b ? -2 : -1)});
  const Type type{working_dtype(a.dtype()), dims};
  const auto by = [&, wide = widen(a)](const Term& right, bool is_transposed) {
    return derive(type, {wide, widen(right)}, compute_matmul, transpose_a, is_transposed);
  };
  Term result = by(b, transpose_b);
  // So a step that only transposes the weights needs no arithmetic.
  if (result.is_known() && b.rank() == 2 && !transpose_b) result = result.known_as(by(transpose(b, {1, 0}), true));
  return cast(result, a.dtype());
}

Term fully_connected(const Term& x, const Term& weights) {
  require(weights.rank() == 2, "its weights are {}, not a matrix", weights.type());
  return matmul(x, weights, false, true);
}

}  // namespace passlens::kernels
