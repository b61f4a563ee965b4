#include "core/eval/plane.h"

#include "core/eval/statistics.h"

namespace passlens {

Plane Plane::likely(const Ints& dims) {
  Plane plane{.dims = dims, .origin = Ints(dims.size())};
  Ints long_axes;
  for (Int axis = 0; axis < std::ssize(dims); ++axis) {
    if (dims[axis] != 1) long_axes.push_back(axis);
  }
  if (dims.size() == 4 && dims[1] > 1 && dims[2] > 1)
    long_axes = dims[2] == dims[3] && dims[1] != dims[2] ? Ints{2, 3} : Ints{1, 2};
  if (long_axes.size() > 1) {
    plane.column_axis = long_axes.back();
    long_axes.pop_back();
  }
  if (!long_axes.empty()) plane.row_axis = long_axes.back();
  return plane;
}

Int Plane::element(Int row, Int column) const {
  Int position = 0;
  for (Int axis = 0; axis < std::ssize(dims); ++axis)
    position =
        (position * dims[axis]) + origin[axis] + (axis == row_axis ? row : 0) + (axis == column_axis ? column : 0);
  return position;
}

std::pair<Int, Int> Plane::place_of(Int element) const {
  const Ints position = unravel(element, dims);
  const auto along = [&](Int axis) { return axis == no_axis ? 0 : position[axis] - origin[axis]; };
  return {along(row_axis), along(column_axis)};
}

Thumbnail thumbnail(const Numbers& numbers, const Plane& plane, bool covers_all, Int most_rows, Int most_columns,
                    const std::stop_token& stop) {
  if (numbers.size() == 0) return {};
  const Int rows = plane.rows();
  const Int columns = plane.columns();
  Thumbnail picture{std::min(rows, most_rows), std::min(columns, most_columns)};
  picture.row_scale = static_cast<double>(picture.rows) / static_cast<double>(rows);
  picture.column_scale = static_cast<double>(picture.columns) / static_cast<double>(columns);
  picture.cells.resize(picture.rows * picture.columns);
  const auto offer = [&](Int row, Int column, Int element, double value) {
    const auto [cell_row, cell_column] = picture.cell_of(row, column);
    Thumbnail::Cell& cell = picture.cells[(cell_row * picture.columns) + cell_column];
    if (cell.element < 0 || magnitude(value) > magnitude(cell.value)) cell = {value, element};
  };
  // Reading in runs is so much quicker that it pays for all but a thin slice.
  if (!covers_all && rows * columns < numbers.size() / 8) {
    for (Int i = 0; i < rows * columns; ++i) {
      stop_if_requested(stop);
      const Int element = plane.element(i / columns, i % columns);
      offer(i / columns, i % columns, element, numbers.at(element));
    }
    return picture;
  }
  const Int rank = std::ssize(plane.dims);
  Ints position(rank);
  const auto along = [&](Int axis) { return axis == Plane::no_axis ? 0 : position[axis] - plane.origin[axis]; };
  const auto add_run = [&](Int element, std::span<const double> run) {
    for (const double value : run) {
      bool is_covered = true;
      for (Int axis = 0; axis < rank; ++axis) {
        const bool is_shown = axis == plane.row_axis || axis == plane.column_axis;
        is_covered &= is_shown ? along(axis) >= 0 : covers_all || along(axis) == 0;
      }
      if (is_covered) offer(along(plane.row_axis), along(plane.column_axis), element, value);
      ++element;
      for (Int axis = rank - 1; axis >= 0; --axis) {
        if (++position[axis] < plane.dims[axis]) break;
        position[axis] = 0;
      }
    }
  };
  numbers.scan(add_run, stop);
  return picture;
}

}  // namespace passlens
