#pragma once

#include <QFontMetricsF>
#include <QPainter>

#include "views/theme.h"

namespace passlens::views {

inline QRectF to_qt(const layout::Rect& rect) { return {rect.x, rect.y, rect.width, rect.height}; }
inline QPointF to_qt(const layout::Point& point) { return {point.x, point.y}; }

/// Paints one side of a scene: only what is visible, and with less detail the smaller it appears.
class ScenePainter {
 public:
  ScenePainter(QPainter& painter, const Theme& theme, layout::Side side, double zoom, NodeId selected,
               std::span<const NodeId> highlighted);

  void paint(const layout::Scene& scene, const QRectF& visible);

 private:
  void paint_piece(const layout::Piece& piece, const QRectF& visible);
  void paint_joins(const layout::Scene::Strip& upper, const layout::Scene::Strip& lower);
  void paint_wire(const layout::Wire& wire);
  void paint_stub(const QRectF& rect, const layout::Face& face);
  void paint_node(const QRectF& rect, const layout::Face& face);
  void paint_lines(const QRectF& rect, const layout::Face& face);
  void paint_badge(const QRectF& rect, const QString& text, const QColor& color);
  void paint_caption(const layout::Face& face);
  void paint_text(const QRectF& rect, const QString& text, const QFont& font, const QColor& color,
                  Qt::Alignment alignment, Qt::TextElideMode elide = Qt::ElideRight);

  QPainter& painter_;
  const Theme& theme_;
  layout::Side side_;
  double zoom_;
  NodeId selected_;
  std::span<const NodeId> highlighted_;
  QFont title_font_;
  QFont small_font_;
  QFont badge_font_;
};

}  // namespace passlens::views
