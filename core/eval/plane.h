#pragma once

#include "core/eval/numbers.h"

namespace passlens {

/// Two axes of a tensor, as rows and columns, through one element.
struct Plane {
  static constexpr Int no_axis = -1;

  /// The one that a person would look at first: height by width for a batch of pictures, and otherwise the last two
  /// axes that are longer than 1.
  static Plane likely(const Ints& dims);

  /// From the origin to the end of the axis.
  Int rows() const { return row_axis == no_axis ? 1 : dims[row_axis] - origin[row_axis]; }
  Int columns() const { return column_axis == no_axis ? 1 : dims[column_axis] - origin[column_axis]; }
  /// The row-major position in the tensor.
  Int element(Int row, Int column) const;
  /// The row and the column at which an element lies, or would lie if the plane were moved to it.
  std::pair<Int, Int> place_of(Int element) const;

  bool operator==(const Plane&) const = default;

  Ints dims;
  Int row_axis = no_axis;
  Int column_axis = no_axis;
  Ints origin = {};
};

/// A plane at the size of a picture. A cell that covers several elements shows the one of largest magnitude, so that
/// a single outlier or NaN is never lost.
struct Thumbnail {
  struct Cell {
    double value = 0;
    Int element = -1;
  };

  const Cell& at(Int row, Int column) const { return cells[(row * columns) + column]; }
  /// The row and the column of the cell that covers a row and a column of the plane.
  std::pair<Int, Int> cell_of(Int row, Int column) const {
    return {static_cast<Int>((static_cast<double>(row) + 0.5) * row_scale),
            static_cast<Int>((static_cast<double>(column) + 0.5) * column_scale)};
  }

  Int rows = 0;
  Int columns = 0;
  double row_scale = 1;
  double column_scale = 1;
  std::vector<Cell> cells = {};
};

/// With `covers_all`, a cell also covers every position on the other axes.
Thumbnail thumbnail(const Numbers& numbers, const Plane& plane, bool covers_all, Int most_rows, Int most_columns,
                    const std::stop_token& stop = {});

}  // namespace passlens
