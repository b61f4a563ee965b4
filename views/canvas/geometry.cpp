#include "views/canvas/geometry.h"

#include <QLineF>

namespace passlens::views {

using namespace layout;

QRectF at_least(const QRectF& rect, QSizeF least) {
  QRectF grown({}, rect.size().expandedTo(least));
  grown.moveCenter(rect.center());
  return grown;
}

QPainterPath path_of(const Wire& wire) {
  QPainterPath path(to_qt(wire.curve[0]));
  for (std::size_t i = 1; i + 2 < wire.curve.size(); i += 3) {
    path.cubicTo(to_qt(wire.curve[i]), to_qt(wire.curve[i + 1]), to_qt(wire.curve[i + 2]));
  }
  return path;
}

bool may_cross(const Wire& wire, const QRectF& area) {
  const auto [left, right] = std::ranges::minmax(wire.curve, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(wire.curve, {}, &Point::y);
  return right.x >= area.left() && left.x <= area.right() && bottom.y >= area.top() && top.y <= area.bottom();
}

void for_each_node(const Scene& scene, Side side, const QRectF& area,
                   const std::function<void(const Face&, const QRectF&)>& visit) {
  for (std::size_t index = scene.strip_at(area.top()); index <= scene.strip_at(area.bottom()); ++index) {
    const auto& [piece, origin] = scene.strips[index];
    if (!piece) continue;
    for (const Box& box : piece->boxes) {
      const QRectF rect = to_qt(box.rect.moved({origin.x, origin.y}));
      if (!box.is_stub && box.faces[side].node && area.intersects(rect)) visit(box.faces[side], rect);
    }
  }
}

std::optional<WireHit> wire_at(const Scene& scene, Side side, QPointF point, double reach) {
  const auto& [piece, origin] = scene.strips[scene.strip_at(point.y())];
  if (!piece) return std::nullopt;
  point -= to_qt(origin).topLeft();
  QPainterPathStroker stroker;
  stroker.setWidth(2 * reach);
  for (const Wire& wire : piece->wires) {
    if (!wire.is_shown[side] || !may_cross(wire, at_least({point, point}, {2 * reach, 2 * reach}))) continue;
    if (!stroker.createStroke(path_of(wire)).contains(point)) continue;
    const auto distance = [&](const Point& end) { return QLineF(point, to_qt(end)).length(); };
    const auto is_start = [&](const Port& entry) { return to_qt(entry.at) == to_qt(wire.curve.front()); };
    // An edge that crosses into another piece has its far end there.
    const bool leads_down = !wire.has_arrow || (std::ranges::none_of(piece->entries, is_start) &&
                                                distance(wire.curve.front()) < distance(wire.curve.back()));
    const Ends& ends = wire.ends[side];
    return WireHit{ends, leads_down ? ends.user : ends.producer};
  }
  return std::nullopt;
}

}  // namespace passlens::views
