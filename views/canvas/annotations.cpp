#include "views/canvas/annotations.h"

#include <ranges>

#include "views/canvas/geometry.h"
#include "views/style/theme.h"

namespace passlens::views {

PlacedAnnotations::PlacedAnnotations(const Annotations& annotations, const layout::Scene& scene, layout::Side side,
                                     const QTransform& to_area, const QRectF& area) {
  if (annotations.empty()) return;
  for_each_node(scene, side, to_area.inverted().mapRect(area), [&](const layout::Face& face, const QRectF& rect) {
    const auto found = annotations.find(face.node->id);
    if (found != annotations.end()) lightest_first_.push_back({to_area.mapRect(rect), &found->second});
  });
  std::ranges::stable_sort(lightest_first_, {}, [](const Placed& placed) { return placed.annotation->weight; });
}

void PlacedAnnotations::paint_tints(QPainter& painter, QSizeF least) const {
  for (const auto& [rect, annotation] : lightest_first_) {
    if (annotation->tint.isValid()) painter.fillRect(at_least(rect, least), annotation->tint);
  }
}

void PlacedAnnotations::paint_badges(QPainter& painter) const {
  const QFontMetricsF metrics(painter.font());
  const double height = metrics.height() + 2;
  std::vector<QRectF> taken;
  for (const auto& [rect, annotation] : std::views::reverse(lightest_first_)) {
    if (annotation->badge.isEmpty()) continue;
    // Measuring is slow, and in a crowd most badges are out before that.
    const QPointF end(std::min(rect.left(), rect.center().x() - (2 * height)) - 3, rect.center().y());
    const auto overlaps = [&](const QRectF& badge) {
      return std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(badge); });
    };
    QRectF badge(end.x() - height, end.y() - (height / 2), height, height);
    if (overlaps(badge)) continue;
    badge.setLeft(badge.left() - metrics.horizontalAdvance(annotation->badge));
    if (overlaps(badge)) continue;
    taken.push_back(badge.adjusted(0, -1, 0, 1));
    paint_pill(painter, badge, annotation->badge, annotation->tint);
  }
}

void paint_pill(QPainter& painter, const QRectF& rect, const QString& text, const QColor& color) {
  const QColor fill = color.isValid() ? color : Theme::outline(layout::Mark::none);
  painter.setPen(Qt::NoPen);
  painter.setBrush(fill);
  painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2);
  painter.setPen(Theme::text_on(fill));
  painter.drawText(rect, Qt::AlignCenter | Qt::TextSingleLine | Qt::TextDontClip, text);
}

}  // namespace passlens::views
