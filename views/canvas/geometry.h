#pragma once

#include <QPainterPath>
#include <functional>

#include "core/layout/scene.h"

// A scene's coordinates, in Qt's terms.
namespace passlens::views {

inline QRectF to_qt(const layout::Rect& rect) { return {rect.x, rect.y, rect.width, rect.height}; }
inline QPointF to_qt(const layout::Point& point) { return {point.x, point.y}; }

/// Grown about its centre, if it is smaller than `least`.
QRectF at_least(const QRectF& rect, QSizeF least);

QPainterPath path_of(const layout::Wire& wire);
/// A quick test, which errs towards yes.
bool may_cross(const layout::Wire& wire, const QRectF& area);

/// Visits the nodes that `side` shows inside `area`, each with its place in the scene.
void for_each_node(const layout::Scene& scene, layout::Side side, const QRectF& area,
                   const std::function<void(const layout::Face&, const QRectF&)>& visit);

struct WireHit {
  layout::Ends ends;
  NodeId far_end = no_node;  ///< The end that is further from the point.
};

/// The wire that passes within `reach` of a point.
std::optional<WireHit> wire_at(const layout::Scene& scene, layout::Side side, QPointF point, double reach);

}  // namespace passlens::views
