#include "core/layout/scene.h"

namespace passlens::layout {

Rect Rect::united(const Rect& other) const {
  const double left = std::min(x, other.x);
  const double top = std::min(y, other.y);
  return {left, top, std::max(x + width, other.x + other.width) - left,
          std::max(y + height, other.y + other.height) - top};
}

double Face::height() const {
  constexpr double padding = 3;
  return metrics::header_height + (metrics::line_height * static_cast<double>(rows.size() + 1)) + padding;
}

const Box* Piece::box_of(NodeId id) const {
  const auto shows_it = [&](const Face& face) { return face.node && face.node->id == id; };
  const auto found = std::ranges::find_if(
      boxes, [&](const Box& box) { return !box.is_stub && std::ranges::any_of(box.faces, shows_it); });
  return found != boxes.end() ? &*found : nullptr;
}

std::size_t Scene::strip_at(double y) const {
  const auto next = std::ranges::upper_bound(strips, y, {}, [](const Strip& strip) { return strip.rect.y; });
  return next == strips.begin() ? 0 : next - strips.begin() - 1;
}

const Box* Scene::box_at(Point point, Side side) const {
  const Strip& strip = strips[strip_at(point.y)];
  if (!strip.piece) return nullptr;
  for (const Box& box : strip.piece->boxes) {
    const Rect rect = box.rect.moved({strip.rect.x, strip.rect.y});
    const bool is_inside =
        point.x >= rect.x && point.x <= rect.x + rect.width && point.y >= rect.y && point.y <= rect.y + rect.height;
    if (is_inside && box.faces[side].node) return &box;
  }
  return nullptr;
}

}  // namespace passlens::layout
