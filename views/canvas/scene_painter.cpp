#include "views/canvas/scene_painter.h"

#include "views/style/appearance.h"

namespace passlens::views {
namespace {

using namespace layout;
using namespace layout::metrics;

constexpr double arrow_length = 7;

QFont sized(QFont font, int pixels, QFont::Weight weight = QFont::Normal) {
  font.setPixelSize(pixels);
  font.setWeight(weight);
  font.setHintingPreference(QFont::PreferNoHinting);  // Text then keeps its width at every zoom.
  return font;
}

}  // namespace

ScenePainter::ScenePainter(QPainter& painter, Lettering& lettering, const Theme& theme, Side side, double zoom,
                           const Overlay& overlay)
    : painter_(painter),
      lettering_(lettering),
      theme_(theme),
      side_(side),
      zoom_(zoom),
      overlay_(overlay),
      title_font_(sized(painter.font(), 11, QFont::DemiBold)),
      small_font_(sized(painter.font(), 10)),
      badge_font_(sized(painter.font(), 9, QFont::Bold)) {}

void ScenePainter::paint(const Scene& scene, const QRectF& visible) {
  painter_.setRenderHint(QPainter::Antialiasing, zoom_ >= zoom_for_titles);
  const std::size_t last = std::min(scene.strip_at(visible.bottom()) + 1, scene.strips.size() - 1);
  for (std::size_t index = scene.strip_at(visible.top()); index <= last; ++index) {
    const Scene::Strip& strip = scene.strips[index];
    if (!strip.piece || zoom_ < zoom_for_boxes) {
      painter_.fillRect(at_least(to_qt(strip.rect), QSizeF(6, 1) / zoom_),
                        strip.piece ? theme_.silhouette : theme_.body);
      continue;
    }
    if (index > 0 && zoom_ >= zoom_for_wires) paint_joins(scene.strips[index - 1], strip);
    const QPointF origin = to_qt(strip.rect).topLeft();
    painter_.translate(origin);
    paint_piece(*strip.piece, visible.translated(-origin));
    painter_.translate(-origin);
  }
  if (zoom_ < zoom_for_small_text) paint_distant_annotations(scene, visible);
  if (zoom_ >= zoom_for_boxes || scene.is_beginning) return;
  // No node can be seen from here, and so a ring says where the rewrite is.
  painter_.setRenderHint(QPainter::Antialiasing);
  painter_.setPen(QPen(Theme::selection, 2 / zoom_));
  painter_.setBrush(Qt::NoBrush);
  painter_.drawEllipse(to_qt(scene.anchor).center(), 8 / zoom_, 8 / zoom_);
}

void ScenePainter::paint_distant_annotations(const Scene& scene, const QRectF& visible) {
  const QTransform to_device = painter_.transform();
  const PlacedAnnotations placed(overlay_.annotations, scene, side_, to_device, to_device.mapRect(visible));
  painter_.resetTransform();
  if (zoom_ < zoom_for_titles) placed.paint_tints(painter_, {zoom_ < zoom_for_wires ? 40.0 : 0.0, 2});
  painter_.setRenderHint(QPainter::Antialiasing);
  painter_.setFont(sized(badge_font_, qRound(10 * text_scale()), QFont::Bold));
  placed.paint_badges(painter_);
  painter_.setTransform(to_device);
}

void ScenePainter::paint_piece(const Piece& piece, const QRectF& visible) {
  for (const Wire& wire : piece.wires) {
    if (zoom_ >= zoom_for_wires && may_cross(wire, visible)) paint_wire(wire);
  }
  const QRectF near = visible.adjusted(-node_width, -5 * line_height, node_width, line_height);
  for (const Box& box : piece.boxes) {
    const Face& face = box.faces[side_];
    if (!face.node || !near.intersects(to_qt(box.rect))) continue;
    if (box.is_stub) {
      paint_stub(to_qt(box.rect), face);
    } else {
      paint_node(to_qt(box.rect), face);
      paint_caption(to_qt(box.rect), face);
    }
  }
}

void ScenePainter::paint_joins(const Scene::Strip& upper, const Scene::Strip& lower) {
  if (!upper.piece) return;
  for (const Port& entry : lower.piece->entries) {
    const auto exit = std::ranges::find(upper.piece->exits, entry.key, &Port::key);
    if (exit == upper.piece->exits.end()) continue;
    const Point from{upper.rect.x + exit->at.x, upper.rect.y + exit->at.y};
    const Point to{lower.rect.x + entry.at.x, lower.rect.y + entry.at.y};
    const double middle = (from.y + to.y) / 2;
    Wire join{{from, {from.x, middle}, {to.x, middle}, to}, entry.is_shown, false};
    for (const Wire& next : lower.piece->wires) {
      if (to_qt(next.curve.front()) == to_qt(entry.at) && stands_out(next)) join.ends = next.ends;
    }
    paint_wire(join);
  }
}

bool ScenePainter::stands_out(const Wire& wire) const {
  const Ends& ends = wire.ends[side_];
  return ends.producer != no_node &&
         (ends == overlay_.pointed_at || ends.producer == overlay_.selected || ends.user == overlay_.selected);
}

void ScenePainter::paint_wire(const Wire& wire) {
  const bool is_here = wire.is_shown[side_];
  if (!is_here && side_ == before) return;
  const bool is_changed = wire.is_shown[before] != wire.is_shown[after];
  QColor color = !is_changed ? theme_.wire
                             : Theme::outline(!is_here          ? Mark::ghost
                                              : side_ == before ? Mark::replaced
                                                                : Mark::rewired);
  if (!is_here) color.setAlphaF(0.8F);
  const Qt::PenStyle style = !is_here ? Qt::DotLine : is_changed && side_ == before ? Qt::DashLine : Qt::SolidLine;
  const QPainterPath path = path_of(wire);
  if (stands_out(wire)) {
    const double opacity = wire.ends[side_] == overlay_.pointed_at ? 0.7 : 0.25;
    painter_.strokePath(path, QPen(Theme::faded(Theme::selection, opacity), 6, Qt::SolidLine, Qt::FlatCap));
  }
  painter_.strokePath(
      path, QPen(color, zoom_ < zoom_for_titles ? 0 : (is_changed && is_here ? 2 : 1) * std::max(1.0, 0.8 / zoom_),
                 style, Qt::FlatCap));
  if (!wire.has_arrow || !is_here || zoom_ < zoom_for_titles) return;
  const QPointF tip = to_qt(wire.curve.back());
  QLineF shaft(tip, to_qt(wire.curve[wire.curve.size() - 3]));
  shaft.setLength(arrow_length);
  const QPointF wing = QPointF(shaft.dy(), -shaft.dx()) * 0.45;
  painter_.setPen(Qt::NoPen);
  painter_.setBrush(color);
  painter_.drawPolygon(QPolygonF({tip, shaft.p2() + wing, shaft.p2() - wing}));
}

}  // namespace passlens::views
