#pragma once

#include <QPainter>
#include <unordered_map>

#include "core/layout/scene.h"

namespace passlens::views {

/// A remark on a node, such as its error, that stays visible however far out the view is.
struct Annotation {
  QColor tint = {};    ///< None if it is invalid.
  QString badge = {};  ///< A few characters that say what the colour says.
  double weight = 0;   ///< Where remarks crowd, the heaviest shows.
};

using Annotations = std::unordered_map<NodeId, Annotation>;

/// The annotated nodes that fall inside `area` once `to_area` has mapped the scene there.
class PlacedAnnotations {
 public:
  PlacedAnnotations(const Annotations& annotations, const layout::Scene& scene, layout::Side side,
                    const QTransform& to_area, const QRectF& area);

  /// A patch of colour for each node, and none smaller than `least`.
  void paint_tints(QPainter& painter, QSizeF least) const;
  /// Beside their nodes, as many as do not overlap.
  void paint_badges(QPainter& painter) const;

 private:
  struct Placed {
    QRectF rect;
    const Annotation* annotation;
  };

  std::vector<Placed> lightest_first_;
};

/// A rounded label in the painter's font, with text that contrasts with `color`.
void paint_pill(QPainter& painter, const QRectF& rect, const QString& text, const QColor& color);

}  // namespace passlens::views
