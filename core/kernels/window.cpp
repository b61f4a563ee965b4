#include "core/kernels/window.h"

#include <fmt/ranges.h>

#include "core/kernels/loops.h"

namespace passlens::kernels {
namespace {

void verify(const Window& window) {
  const auto at_least = [](const Pair& pair, Int least) {
    return std::ranges::all_of(pair, [&](Int n) { return n >= least && std::in_range<std::int32_t>(n); });
  };
  require(at_least(window.size, 1), "the window's size {} is not positive", window.size);
  require(at_least(window.strides, 1), "the strides {} are not positive", window.strides);
  require(at_least(window.dilations, 1), "the dilations {} are not positive", window.dilations);
  require(at_least(window.before, 0) && at_least(window.after, 0), "the padding is negative");
}

}  // namespace

Window Window::spelled_out(const Pair& image) const {
  verify(*this);
  if (padding == Padding::given) return *this;
  Window spelled = *this;
  spelled.padding = Padding::given;
  for (const std::size_t axis : {0, 1}) {
    const bool size_matters = strides[axis] > 1 && reach(axis) > 1;
    if (size_matters && image[axis] == unknown_dim) return *this;
    const Int room_for_last_window = size_matters ? ((image[axis] + strides[axis] - 1) % strides[axis]) + 1 : 1;
    const Int total = std::max<Int>(reach(axis) - room_for_last_window, 0);
    spelled.before[axis] = total / 2;
    spelled.after[axis] = total - (total / 2);
  }
  return spelled;
}

bool Window::is_same_on(const Pair& image) const {
  Window same = *this;
  same.padding = Padding::same;
  return same.spelled_out(image) == spelled_out(image);
}

Pair Window::output_size(const Pair& image) const {
  const Window spelled = spelled_out(image);
  Pair output{unknown_dim, unknown_dim};
  for (const std::size_t axis : {0, 1}) {
    if (image[axis] == unknown_dim) continue;
    const Int padded = image[axis] + spelled.before[axis] + spelled.after[axis];
    const Int travel = spelled.padding == Padding::same ? image[axis] - 1 : padded - reach(axis);
    require(travel >= 0 || image[axis] == 0, "a window of {} does not fit in an image of {}", size, image);
    output[axis] = travel < 0 ? 0 : (travel / strides[axis]) + 1;
  }
  return output;
}

Band::Band(const Window& whole, Int image_height, Int first_window, Int last_window) : window(whole) {
  const Int start = (first_window * whole.strides[0]) - whole.before[0];
  const Int end = start + ((last_window - first_window - 1) * whole.strides[0]) + whole.reach(0);
  window.before[0] = std::max<Int>(-start, 0);
  window.after[0] = std::max<Int>(end - image_height, 0);
  top = start + window.before[0];
  height = end - window.after[0] - top;
}

void in_strips(const Window& window, const Image& image, const Image& windows, Int elements,
               const std::function<void(const Strip&)>& work) {
  const bool is_by_image = image[0] > 1 || piece_count(elements) == 1 || !window.always_meets_image();
  const Int count = is_by_image ? image[0] : windows[1];
  in_pieces(count, elements / count, [&](Int first, Int last) {
    Strip strip{window, image, windows};
    if (is_by_image) {
      strip.image[0] = strip.windows[0] = last - first;
      strip.first_pixel = first * image[1] * image[2];
      strip.first_window = first * windows[1] * windows[2];
    } else {
      const Band band(window, image[1], first, last);
      strip.window = band.window;
      strip.image[1] = band.height;
      strip.windows[1] = last - first;
      strip.first_pixel = band.top * image[2];
      strip.first_window = first * windows[2];
    }
    work(strip);
  });
}

Ints image_dims(const Type& image) {
  require(!image.shape || image.has_rank(4), "it needs an image of rank 4, not {}", image);
  return image.shape.value_or(Ints(4, unknown_dim));
}

}  // namespace passlens::kernels
