#include "views/scene_painter.h"

#include "views/appearance.h"
#include "views/text.h"

namespace passlens::views {
namespace {

using namespace layout;
using namespace layout::metrics;

// The zoom below which each kind of detail is too small to make out.
constexpr double zoom_for_small_text = 0.5;
constexpr double zoom_for_titles = 0.3;
constexpr double zoom_for_wires = 0.08;
constexpr double zoom_for_boxes = 0.012;

constexpr double corner = 5;
constexpr double inset = 6;
constexpr double arrow_length = 7;

QFont sized(QFont font, int pixels, QFont::Weight weight = QFont::Normal) {
  font.setPixelSize(pixels);
  font.setWeight(weight);
  font.setHintingPreference(QFont::PreferNoHinting);  // Text then keeps its width at every zoom.
  return font;
}

}  // namespace

ScenePainter::ScenePainter(QPainter& painter, const Theme& theme, Side side, double zoom, const Overlay& overlay)
    : painter_(painter),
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
  painter_.strokePath(path, QPen(color,
                                 zoom_ < zoom_for_titles ? 0
                                 : is_changed && is_here ? 2
                                                         : 1,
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

void ScenePainter::paint_stub(const QRectF& rect, const Face& face) {
  if (zoom_ < zoom_for_wires) return;
  painter_.setPen(QPen(theme_.faint_text, 0));
  painter_.setBrush(theme_.canvas);
  painter_.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2);
  if (zoom_ < zoom_for_small_text) return;
  paint_text(rect.adjusted(inset, 0, -inset, 0), qt(face.caption), small_font_, theme_.text, Qt::AlignHCenter,
             Qt::ElideMiddle);
}

void ScenePainter::paint_node(const QRectF& rect, const Face& face) {
  const NodeData& node = *face.node;
  const bool is_marked = face.mark != Mark::none && face.mark != Mark::ghost;
  const QColor header = theme_.header(node.op->category);
  if (zoom_ < zoom_for_titles) {
    const bool is_notable = is_marked || !node.problem.empty() || node.id == overlay_.selected;
    const QColor halo = is_marked              ? Theme::outline(face.mark)
                        : node.problem.empty() ? Theme::selection
                                               : Theme::problem;
    if (is_notable) painter_.fillRect(rect + QMarginsF(3, 3, 3, 3) / zoom_, halo);
    if (face.mark != Mark::ghost) painter_.fillRect(rect, header);
    return;
  }
  if (node.id == overlay_.selected) {
    painter_.setPen(QPen(Theme::selection, 1.5));
    painter_.setBrush(Theme::faded(Theme::selection, 0.35));
    painter_.drawRoundedRect(rect + QMarginsF(5, 5, 5, 5), corner + 4, corner + 4);
  }
  if (std::ranges::count(overlay_.highlighted, node.id) > 0) {
    painter_.setPen(QPen(Theme::selection, 2, Qt::DotLine));
    painter_.setBrush(Qt::NoBrush);
    painter_.drawRoundedRect(rect + QMarginsF(5, 5, 5, 5), corner + 4, corner + 4);
  }
  painter_.setPen(Qt::NoPen);
  painter_.setBrush(header);
  painter_.drawRoundedRect(rect, corner, corner);
  painter_.setBrush(theme_.body);
  const QRectF body = rect.adjusted(0, header_height, 0, 0);
  painter_.drawRoundedRect(body, corner, corner);
  painter_.drawRect(QRectF(body.topLeft(), QSizeF(body.width(), corner)));
  const auto annotated = overlay_.annotations.find(node.id);
  const Annotation annotation = annotated != overlay_.annotations.end() ? annotated->second : Annotation();
  if (annotation.tint.isValid()) {
    painter_.setBrush(Theme::faded(annotation.tint, theme_.is_dark ? 0.35 : 0.45));
    painter_.drawRect(body.adjusted(0, 0, 0, -1));
  }
  paint_lines(rect, face);

  const bool is_going = face.mark == Mark::dead || face.mark == Mark::replaced || face.mark == Mark::ghost;
  const QColor outline = is_marked ? Theme::outline(face.mark) : node.problem.empty() ? theme_.border : Theme::problem;
  painter_.setPen(QPen(outline, is_marked || !node.problem.empty() ? 2.5 : 1, is_going ? Qt::DashLine : Qt::SolidLine));
  painter_.setBrush(face.mark == Mark::ghost ? QBrush(Theme::faded(theme_.canvas, 0.6)) : QBrush());
  painter_.drawRoundedRect(rect, corner, corner);
  paint_badges(rect, face, annotation);
}

void ScenePainter::paint_lines(const QRectF& rect, const Face& face) {
  const NodeData& node = *face.node;
  QRectF line(rect.left() + inset, rect.top(), rect.width() - (2 * inset), header_height);
  // The dialect goes first if the whole name does not fit.
  const QString op = qt(node.op->name);
  const bool fits = QFontMetricsF(title_font_).horizontalAdvance(op) <= line.width();
  const QString short_op = fits ? op : qt(node.op->short_name());
  const bool is_named = overlay_.titles_are_names && !node.name.empty();
  paint_text(line, is_named ? qt(node.name) : short_op, title_font_, Theme::text_on(theme_.header(node.op->category)),
             Qt::AlignLeft, is_named ? Qt::ElideLeft : Qt::ElideRight);
  if (zoom_ < zoom_for_small_text) return;

  const auto paint_pair = [&](const QString& left, const QColor& left_color, const QString& right,
                              Qt::TextElideMode elide) {
    const double used = std::min(QFontMetricsF(small_font_).horizontalAdvance(left) + 1, line.width() * 0.6);
    paint_text(QRectF(line.topLeft(), QSizeF(used, line.height())), left, small_font_, left_color, Qt::AlignLeft);
    paint_text(line.adjusted(used + inset, 0, 0, 0), right, small_font_,
               elide == Qt::ElideLeft ? theme_.faint_text : theme_.text, Qt::AlignRight, elide);
    line.translate(0, line_height);
  };
  line = QRectF(line.left(), line.bottom() + 1, line.width(), line_height);
  paint_pair(QString("#%1").arg(node.id), theme_.faint_text, is_named ? op : qt(node.name), Qt::ElideLeft);
  for (const Row& row : face.rows) {
    if (row.name.empty()) {
      paint_numbers(line, qt(row.value));
      line.translate(0, line_height);
      continue;
    }
    if (row.is_changed) painter_.fillRect(line.adjusted(-inset, 0, inset, 0), theme_.changed_background);
    paint_pair((row.is_changed ? "✎ " : "") + qt(row.name), theme_.text, qt(row.value), Qt::ElideRight);
  }
}

void ScenePainter::paint_badges(const QRectF& rect, const Face& face, const Annotation& annotation) {
  const auto paint_badge = [&](const QString& text, const QColor& color, bool is_at_left) {
    constexpr double height = 13;
    const double width = QFontMetricsF(badge_font_).horizontalAdvance(text) + 10;
    painter_.setFont(badge_font_);
    paint_pill(painter_,
               {is_at_left ? rect.left() - 4 : rect.right() - width + 4, rect.top() - height + 3, width, height}, text,
               color);
  };
  if (face.mark != Mark::none) {
    paint_badge(Theme::badge(face.mark), Theme::outline(face.mark), false);
  } else if (!face.node->problem.empty()) {
    paint_badge(face.node->is(Category::opaque) ? "⚠ unknown" : "⚠ no value", Theme::problem, false);
  }
  if (!annotation.badge.isEmpty() && zoom_ >= zoom_for_small_text) paint_badge(annotation.badge, annotation.tint, true);
}

void ScenePainter::paint_values(const QRectF& node, const std::vector<std::string>& lines) {
  constexpr double height = 12;
  double width = 0;
  for (const std::string& line : lines) width = std::max(width, QFontMetricsF(small_font_).horizontalAdvance(qt(line)));
  width = std::min(width + 2, node.width());
  QRectF line(node.center().x() - (width / 2), node.bottom() + 22, width, height);
  painter_.setPen(QPen(theme_.silhouette, 1));
  painter_.setBrush(theme_.body);
  painter_.drawRoundedRect(line.adjusted(-4, -2, 4, (height * static_cast<double>(lines.size() - 1)) + 2), 3, 3);
  for (const std::string& numbers : lines) {
    paint_numbers(line, qt(numbers));
    line.translate(0, height);
  }
}

/// Numbers that do not fit get smaller, because a cut would change them.
void ScenePainter::paint_numbers(const QRectF& rect, const QString& text) {
  QFont font = small_font_;
  while (font.pixelSize() > 6 && QFontMetricsF(font).horizontalAdvance(text) > rect.width())
    font.setPixelSize(font.pixelSize() - 1);
  paint_text(rect, text, font, theme_.text, Qt::AlignRight);
}

void ScenePainter::paint_caption(const QRectF& node, const Face& face) {
  if (zoom_ < zoom_for_small_text) return;
  const auto values = overlay_.values.find(face.node->id);
  if (values != overlay_.values.end() && !values->second.empty() && face.mark != Mark::ghost)
    paint_values(node, values->second);
  if (face.caption.empty()) return;
  const QString text = qt(face.caption);
  QRectF rect(0, 0, std::min(QFontMetricsF(small_font_).horizontalAdvance(text) + 2, node_width), 12);
  rect.moveCenter(to_qt(face.caption_at) + QPointF(rect.width() / (face.is_caption_leftward ? -2 : 2), 0));
  painter_.fillRect(rect, theme_.canvas);
  paint_text(rect, text, small_font_, theme_.text, Qt::AlignHCenter);
}

void ScenePainter::paint_text(const QRectF& rect, const QString& text, const QFont& font, const QColor& color,
                              Qt::Alignment alignment, Qt::TextElideMode elide) {
  painter_.setFont(font);
  painter_.setPen(color);
  const int flags = static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip;
  painter_.drawText(rect, flags, QFontMetricsF(font).elidedText(printable(text), elide, rect.width()));
}

}  // namespace passlens::views
