#include "core/kernels/scatter.h"

namespace passlens::kernels {
namespace {

Tensor compute_scatter(const Job& job, const std::string& complaint) {
  const Ints& dims = job.result.dims();
  const Ints indices = job[1].ints();
  const Int row_bytes = dims[2] * static_cast<Int>(size_of(job.result.dtype));
  std::vector<bool> is_written(dims[0] * dims[1]);
  return Tensor::build(job.result.dtype, dims, [&](std::byte* out) {
    std::ranges::copy(job[0].bytes(), out);
    for (Int i = 0; i < std::ssize(indices); ++i) {
      require(indices[i] >= 0 && indices[i] < dims[1], "{}: {}", complaint, indices[i]);
      const Int row = (i / job[1].dims()[1] * dims[1]) + indices[i];
      require(!is_written[row], "{}: {}", complaint, indices[i]);
      is_written[row] = true;
      std::copy_n(job[2].bytes().data() + (i * row_bytes), row_bytes, out + (row * row_bytes));
    }
  });
}

}  // namespace

Term scatter_rows(const Term& x, const Term& indices, const Term& updates, const std::string& complaint) {
  const bool fits = x.rank() == 3 && indices.rank() == 2 && merge(x.dim(0), indices.dim(0)) &&
                    merge(updates.type(), Type{x.dtype(), Ints{indices.dim(0), indices.dim(1), x.dim(2)}});
  require(fits, "{} cannot go into {} at {}", updates.type(), x.type(), indices.type());
  return derive(x.type(), {x, indices, updates}, compute_scatter, complaint);
}

}  // namespace passlens::kernels
