#include "core/kernels/einsum.h"

#include <cctype>

#include "core/kernels/matmul.h"
#include "core/kernels/reduction.h"
#include "core/kernels/shaping.h"
#include "core/kernels/slicing.h"

namespace passlens::kernels {
namespace {

constexpr std::string_view ellipsis = "...";

/// The axes of an ellipsis get digits, which count from its end because that is how they broadcast.
std::string spell_out(std::string labels, Int hidden) {
  constexpr std::string_view digits = "9876543210";
  const std::size_t at = labels.find(ellipsis);
  if (at != std::string::npos) labels.erase(at, ellipsis.size());
  require(std::ranges::all_of(labels, [](unsigned char c) { return std::isalpha(c) != 0; }),
          "'{}' has a label that is not a letter", labels);
  require(hidden >= 0 && hidden <= std::ssize(digits) && (hidden == 0 || at != std::string::npos),
          "the labels '{}' do not fit the rank", labels);
  if (hidden > 0) labels.insert(at, digits.substr(digits.size() - hidden));
  for (const char label : labels) {
    require(std::ranges::count(labels, label) == 1, "a diagonal, as in '{}', is not implemented", labels);
  }
  return labels;
}

std::string shared(const std::string& labels, std::string_view others) {
  return without(labels, without(labels, others));
}

Ints sizes_of(std::string_view wanted, std::string_view labels, const Term& x) {
  Ints sizes = axes_of(wanted, labels);
  for (Int& size : sizes) size = x.dim(size);
  return sizes;
}

/// `x` as a batch of matrices, each axis of which joins several of its own.
Term as_matrices(const Term& x, const std::string& labels, const std::string& batch, const std::string& down,
                 const std::string& across) {
  const std::string kept = batch + down + across;
  const Term summed = reduce(Reduction::sum, x, axes_of(without(labels, kept), labels), false);
  Ints dims = sizes_of(batch, labels, x);
  dims.insert(dims.end(), {element_count(sizes_of(down, labels, x)), element_count(sizes_of(across, labels, x))});
  return with_dims(transpose(summed, axes_of(kept, shared(labels, kept))), dims);
}

}  // namespace

Contraction::Contraction(std::string_view equation, Int left_rank, Int right_rank) {
  const std::size_t comma = equation.find(',');
  const std::size_t arrow = equation.find("->");
  require(comma < arrow && arrow != std::string_view::npos, "'{}' is not an equation of two operands", equation);
  const auto hidden = [](const std::string& labels, Int rank) { return rank - std::ssize(without(labels, ".")); };
  left = equation.substr(0, comma);
  right = equation.substr(comma + 1, arrow - comma - 1);
  result =
      spell_out(std::string(equation.substr(arrow + 2)), std::max(hidden(left, left_rank), hidden(right, right_rank)));
  left = spell_out(left, hidden(left, left_rank));
  right = spell_out(right, hidden(right, right_rank));
  require(without(result, left + right).empty(), "the result of '{}' has a label that no operand has", equation);
  batch = shared(shared(left, right), result);
  inner = without(shared(left, right), result);
  rows = shared(without(left, right), result);
  columns = shared(without(right, left), result);
}

Ints axes_of(std::string_view wanted, std::string_view labels) {
  Ints axes;
  for (const char label : wanted) axes.push_back(static_cast<Int>(labels.find(label)));
  return axes;
}

std::string without(std::string labels, std::string_view unwanted) {
  std::erase_if(labels, [&](char label) { return unwanted.find(label) != std::string_view::npos; });
  return labels;
}

Term einsum(std::string_view equation, const Term& left, const Term& right) {
  const Contraction c(equation, left.rank(), right.rank());
  require(merge(Type{.shape = sizes_of(c.inner, c.left, left)}, Type{.shape = sizes_of(c.inner, c.right, right)})
              .has_value(),
          "{} and {} do not fit '{}'", left.type(), right.type(), equation);
  const Term product = matmul(as_matrices(left, c.left, c.batch, c.rows, c.inner),
                              as_matrices(right, c.right, c.batch, c.inner, c.columns), false, false);
  Ints dims(product.dims().begin(), product.dims().end() - 2);
  std::ranges::copy(sizes_of(c.rows, c.left, left), std::back_inserter(dims));
  std::ranges::copy(sizes_of(c.columns, c.right, right), std::back_inserter(dims));
  return transpose(with_dims(product, dims), axes_of(c.result, c.batch + c.rows + c.columns));
}

}  // namespace passlens::kernels
