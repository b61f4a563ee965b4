#include "core/layout/number_lines.h"

namespace passlens::layout {

std::vector<std::string> number_lines(const Tensor& tensor) {
  constexpr Int most = 4;
  if (tensor.size() == 0 || tensor.size() > most_numbers_shown) return {};
  // A line is a row of the innermost axis that has rows, if that fits.
  Int row = 1;
  for (const Int dim : tensor.dims()) row = dim > 1 ? dim : row;
  if (row > most || tensor.size() > row * most) row = most;

  std::vector<std::string> lines;
  for (Int i = 0; i < tensor.size(); ++i) {
    std::string& line = i % row == 0 ? lines.emplace_back() : lines.back().append("   ");
    line +=
        is_float(tensor.dtype()) ? fmt::format("{:.{}g}", tensor.at(i), row == most ? 3 : 4) : element_text(tensor, i);
  }
  return lines;
}

}  // namespace passlens::layout
