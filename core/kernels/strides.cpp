#include "core/kernels/strides.h"

#include "core/kernels/loops.h"

namespace passlens::kernels {
namespace {

constexpr std::size_t read_side = 0;
constexpr std::size_t write_side = 1;

/// A transposition reads down columns. Going tile by tile uses each cache line fully before it is evicted.
template <class Word>
void copy_tiles(Rows& rows, const Rows::Axis& across, const Word* source, Word* target) {
  constexpr Int tile = 16;
  const Int from_step = rows.step(read_side);
  const Int to_step = rows.step(write_side);
  for (; rows; ++rows) {
    for (Int j0 = 0; j0 < rows.length(); j0 += tile) {
      const Int width = std::min(tile, rows.length() - j0);
      for (Int i = 0; i < across.size; ++i) {
        const Word* from = source + rows.offset(read_side) + i + (j0 * from_step);
        Word* to = target + rows.offset(write_side) + (i * across.strides[write_side]) + (j0 * to_step);
        for (Int j = 0; j < width; ++j) to[j * to_step] = from[j * from_step];
      }
    }
  }
}

template <class Word>
void copy_rows(Rows& rows, const Word* source, Word* target) {
  const Int from_step = rows.step(read_side);
  const Int to_step = rows.step(write_side);
  if (from_step > 1) {
    if (const auto across = rows.take_contiguous_axis(read_side)) {
      copy_tiles(rows, *across, source, target);
      return;
    }
  }
  for (; rows; ++rows) {
    const Word* from = source + rows.offset(read_side);
    Word* to = target + rows.offset(write_side);
    if (from_step == 1 && to_step == 1) {
      std::copy_n(from, rows.length(), to);
    } else {
      for (Int j = 0; j < rows.length(); ++j) to[j * to_step] = from[j * from_step];
    }
  }
}

}  // namespace

Ints strides_of(const Ints& dims) {
  Ints strides(dims.size(), 1);
  for (std::size_t axis = dims.size(); axis > 1; --axis) strides[axis - 2] = strides[axis - 1] * dims[axis - 1];
  return strides;
}

Ints broadcast_strides(const Ints& dims, std::size_t rank) {
  Ints strides = strides_of(dims);
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis] == 1) strides[axis] = 0;
  }
  strides.insert(strides.begin(), rank - dims.size(), 0);
  return strides;
}

Int extent(const Ints& dims, Int first, Int last) { return element_count({dims.begin() + first, dims.begin() + last}); }

Rows::Rows(const Ints& dims, std::initializer_list<Ints> strides) : done_(element_count(dims) == 0) {
  for (std::size_t index = dims.size(); index-- > 0;) {
    if (dims[index] == 1) continue;
    Axis axis{.size = dims[index]};
    std::ranges::transform(strides, axis.strides.begin(), [&](const Ints& tensor) { return tensor[index]; });
    const auto continues = [&](Int outer, Int inner) { return outer == inner * outer_.back().size; };
    if (!outer_.empty() && std::ranges::equal(axis.strides, outer_.back().strides, continues)) {
      outer_.back().size *= axis.size;
    } else {
      outer_.push_back(axis);
    }
  }
  if (outer_.empty()) return;
  row_ = outer_.front();
  outer_.erase(outer_.begin());
}

std::optional<Rows::Axis> Rows::take_contiguous_axis(std::size_t tensor) {
  const auto found = std::ranges::find_if(outer_, [&](const Axis& axis) { return axis.strides[tensor] == 1; });
  if (found == outer_.end()) return std::nullopt;
  const Axis axis = *found;
  outer_.erase(found);
  return axis;
}

void Rows::in_pieces(const std::function<void(Rows&)>& walk) {
  Int elements = done_ ? 0 : row_.size;
  for (const Axis& axis : outer_) elements *= axis.size;
  if (piece_count(elements) == 1) {
    walk(*this);
    return;
  }
  const auto outermost = [](Rows& rows) -> Axis& { return rows.outer_.empty() ? rows.row_ : rows.outer_.back(); };
  const Int elements_each = elements / outermost(*this).size;
  kernels::in_pieces(outermost(*this).size, elements_each, [&](Int first, Int last) {
    Rows part = *this;
    Axis& axis = outermost(part);
    axis.size = last - first;
    for (std::size_t t = 0; t < most_tensors; ++t) part.offsets_[t] = first * axis.strides[t];
    part.position_ = first * elements_each;
    walk(part);
  });
}

void copy_box(const Ints& dims, const Tensor& source, const Placement& from, std::byte* target, const Placement& to) {
  const auto copy_as = [&]<std::size_t size>(std::array<std::byte, size> word) {
    using Word = decltype(word);
    Rows(dims, {from.strides, to.strides}).in_pieces([&](Rows& rows) {
      copy_rows(rows, reinterpret_cast<const Word*>(source.bytes().data()) + from.offset,
                reinterpret_cast<Word*>(target) + to.offset);
    });
  };
  switch (size_of(source.dtype())) {
    case 1: copy_as(std::array<std::byte, 1>{}); break;
    case 2: copy_as(std::array<std::byte, 2>{}); break;
    case 4: copy_as(std::array<std::byte, 4>{}); break;
    default: copy_as(std::array<std::byte, 8>{});
  }
}

}  // namespace passlens::kernels
