#include "core/dialects/common_rows.h"
#include "core/dialects/tfl.h"
#include "core/dialects/tfl_rows.h"
#include "core/kernels/indexing.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::tfl {
namespace {

namespace k = kernels;
constexpr Category movement = Category::shape;

Term broadcast_dims(const Call& c) {
  if (c[0].is_known() && c[1].is_known())
    return Tensor::indices(k::broadcast_shape(k::dims_from(c[0]), k::dims_from(c[1])).value_or(Ints()), c[0].dtype());
  const auto [shorter, longer] = std::minmax({c[0].dim(0), c[1].dim(0)});
  return Term(Type{c[0].dtype(), Ints{shorter == unknown_dim ? unknown_dim : longer}});
}

Term sum_segments(const Call& c) {
  Ints dims = c[0].dims();
  require(!dims.empty() && c[1].rank() == 1, "it needs a vector of ids for the first axis of {}", c[0].type());
  dims[0] = unknown_dim;
  if (c[1].is_known()) {
    const Ints ids = c[1].ints();
    require(std::ranges::is_sorted(ids) && (ids.empty() || ids[0] >= 0), "its ids must rise from 0 or more");
    dims[0] = ids.empty() ? 0 : ids.back() + 1;
  }
  return k::scatter_nd(k::expand_dims(c[1], 1), c[0], dims);
}

Term densify(const Call& c) {
  const Term positions = c[0].rank() == 2 ? c[0] : k::reshape(c[0], Tensor::indices({-1, 1}));
  const auto spread = [&](const Term& values) {
    return k::scatter_nd(positions, k::broadcast_to(values, {positions.dim(0)}), k::dims_from(c[1]));
  };
  return k::select(k::cast(spread(Tensor::scalar(1, DType::i32)), DType::boolean), spread(c[2]), c[3]);
}

}  // namespace

std::vector<Op> indexing_rows() {
  return {
      rows::rank("tfl.RANK"),
      {"tfl.BROADCAST_ARGS",
       movement,
       "shape other_shape",
       {},
       "The shape to which two shapes broadcast.",
       broadcast_dims},
      rows::filled_like("tfl.ZEROS_LIKE", "Zeros, with the type of its input.", 0),
      rows::with_data_in(1, {"tfl.EMBEDDING_LOOKUP",
                             movement,
                             "ids table",
                             {},
                             "Picks rows of a table by index.",
                             [](const Call& c) { return k::gather(c[1], c[0], 0, 0); }}),
      {"tfl.GATHER_ND",
       movement,
       "input indices",
       {},
       "Picks slices by their positions on the first axes.",
       [](const Call& c) { return k::gather_nd(c[0], c[1]); }},
      rows::with_data_in(1, {"tfl.SCATTER_ND",
                             movement,
                             "indices updates shape",
                             {},
                             "Adds slices to zeros, at positions on the first axes.",
                             [](const Call& c) { return k::scatter_nd(c[0], c[1], k::dims_from(c[2])); }}),
      rows::with_data_in(2, {"tfl.SPARSE_TO_DENSE",
                             movement,
                             "indices shape values default",
                             {{"validate_indices", false}},
                             "The given values at the given positions, and a default elsewhere.",
                             densify}),
      {"tfl.DYNAMIC_UPDATE_SLICE",
       movement,
       "input update start",
       {},
       "Overwrites a box of its input.",
       [](const Call& c) { return k::overwrite_box(c[0], c[1], c[2]); }},
      {"tfl.REVERSE_SEQUENCE",
       movement,
       "input lengths",
       {{"seq_dim", 0}, {"batch_dim", 0}},
       "Reverses each sequence of a batch, up to its length.",
       [](const Call& c) { return k::reverse_prefixes(c[0], c[1], c("seq_dim").integer(), c("batch_dim").integer()); }},
      {"tfl.WHERE",
       movement,
       "condition",
       {},
       "The positions of the elements that are true, or not zero.",
       [](const Call& c) { return k::positions_of_nonzero(c[0]); }},
      rows::top_k("tfl.TOPK_V2"),
      {"tfl.CUMSUM",
       Category::pool,
       "input axis",
       {{"exclusive", false}, {"reverse", false}},
       "Running totals along an axis.",
       [](const Call& c) {
         return k::cumulative_sum(c[0], c[1].integer(), c("exclusive").flag(), c("reverse").flag());
       }},
      {"tfl.SEGMENT_SUM", Category::pool, "input ids", {}, "Adds up the rows that have the same id.", sum_segments},
  };
}

}  // namespace passlens::tfl
