#pragma once

#include <QPainter>

#include "views/canvas/annotations.h"
#include "views/canvas/geometry.h"
#include "views/canvas/lettering.h"
#include "views/style/theme.h"

namespace passlens::views {

/// The numbers that a node's first result holds, in short lines.
using EdgeValues = std::unordered_map<NodeId, std::vector<std::string>>;

/// What is painted over a scene, and is no part of its layout.
struct Overlay {
  NodeId selected = no_node;
  std::vector<NodeId> highlighted = {};
  layout::Ends pointed_at = {};  ///< The edge under the mouse.
  Annotations annotations = {};
  EdgeValues values = {};
  bool titles_are_names = false;
};

/// Paints one side of a scene: only what is visible, and with less detail the smaller it appears.
class ScenePainter {
 public:
  ScenePainter(QPainter& painter, Lettering& lettering, const Theme& theme, layout::Side side, double zoom,
               const Overlay& overlay);

  void paint(const layout::Scene& scene, const QRectF& visible);

 private:
  // The zoom below which each kind of detail is too small to make out.
  static constexpr double zoom_for_small_text = 0.5;
  static constexpr double zoom_for_titles = 0.22;
  static constexpr double zoom_for_wires = 0.08;
  static constexpr double zoom_for_boxes = 0.012;

  // scene_painter.cpp: pieces and edges.
  void paint_piece(const layout::Piece& piece, const QRectF& visible);
  void paint_joins(const layout::Scene::Strip& upper, const layout::Scene::Strip& lower);
  bool stands_out(const layout::Wire& wire) const;
  void paint_wire(const layout::Wire& wire);
  void paint_distant_annotations(const layout::Scene& scene, const QRectF& visible);

  // scene_painter_nodes.cpp: boxes and text.
  void paint_stub(const QRectF& rect, const layout::Face& face);
  void paint_node(const QRectF& rect, const layout::Face& face);
  void paint_large_title(const QRectF& rect, const layout::Face& face, const QColor& fill);
  void paint_lines(const QRectF& rect, const layout::Face& face);
  void paint_badges(const QRectF& rect, const layout::Face& face, const Annotation& annotation);
  void paint_caption(const QRectF& node, const layout::Face& face);
  void paint_values(const QRectF& node, const std::vector<std::string>& lines);
  void paint_numbers(const QRectF& rect, const QString& text);
  QFont shrunk_to_fit(QFont font, const QString& text, double width, int fewest_pixels);
  void paint_text(const QRectF& rect, const QString& text, const QFont& font, const QColor& color,
                  Qt::Alignment alignment, Qt::TextElideMode elide = Qt::ElideRight);

  QPainter& painter_;
  Lettering& lettering_;
  const Theme& theme_;
  layout::Side side_;
  double zoom_;
  const Overlay& overlay_;
  QFont title_font_;
  QFont small_font_;
  QFont badge_font_;
};

}  // namespace passlens::views
