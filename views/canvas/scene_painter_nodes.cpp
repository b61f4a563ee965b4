#include "views/canvas/scene_painter.h"
#include "views/style/text.h"

namespace passlens::views {
namespace {

using namespace layout;
using namespace layout::metrics;

constexpr double corner = 5;
constexpr double inset = 6;

}  // namespace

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
  const QRectF halo_rect = rect + (QMarginsF(5, 5, 5, 5) / std::min(zoom_, 1.0));
  if (node.id == overlay_.selected) {
    painter_.setPen(QPen(Theme::selection, 1.5));
    painter_.setBrush(Theme::faded(Theme::selection, 0.35));
    painter_.drawRoundedRect(halo_rect, corner + 4, corner + 4);
  }
  if (std::ranges::count(overlay_.highlighted, node.id) > 0) {
    painter_.setPen(QPen(Theme::selection, 2, Qt::DotLine));
    painter_.setBrush(Qt::NoBrush);
    painter_.drawRoundedRect(halo_rect, corner + 4, corner + 4);
  }
  const auto annotated = overlay_.annotations.find(node.id);
  const Annotation annotation = annotated != overlay_.annotations.end() ? annotated->second : Annotation();
  const bool has_body = zoom_ >= zoom_for_small_text;
  const QColor fill = has_body || !annotation.tint.isValid() ? header : annotation.tint;
  painter_.setPen(Qt::NoPen);
  painter_.setBrush(fill);
  painter_.drawRoundedRect(rect, corner, corner);
  if (has_body) {
    const QRectF body = rect.adjusted(0, header_height, 0, 0);
    painter_.setBrush(theme_.body);
    painter_.drawRoundedRect(body, corner, corner);
    painter_.drawRect(QRectF(body.topLeft(), QSizeF(body.width(), corner)));
    if (annotation.tint.isValid())
      painter_.fillRect(body.adjusted(0, 0, 0, -1), Theme::faded(annotation.tint, theme_.is_dark ? 0.35 : 0.45));
    paint_lines(rect, face);
  } else {
    paint_large_title(rect, face, fill);
  }

  const bool is_going = face.mark == Mark::dead || face.mark == Mark::replaced || face.mark == Mark::ghost;
  const QColor outline = is_marked ? Theme::outline(face.mark) : node.problem.empty() ? theme_.border : Theme::problem;
  const double thick = has_body ? 2.5 : 6;
  painter_.setPen(
      QPen(outline, is_marked || !node.problem.empty() ? thick : 1, is_going ? Qt::DashLine : Qt::SolidLine));
  painter_.setBrush(face.mark == Mark::ghost ? QBrush(Theme::faded(theme_.canvas, 0.6)) : QBrush());
  painter_.drawRoundedRect(rect, corner, corner);
  if (has_body) paint_badges(rect, face, annotation);
}

/// From afar there is room for one word, and for the glyph of a badge.
void ScenePainter::paint_large_title(const QRectF& rect, const Face& face, const QColor& fill) {
  const NodeData& node = *face.node;
  const bool is_named = overlay_.titles_are_names && !node.name.empty();
  const QString glyph = face.mark != Mark::none ? Theme::badge(face.mark).left(2) : node.problem.empty() ? "" : "⚠ ";
  QFont font = title_font_;
  font.setPixelSize(22);
  font.setWeight(QFont::Normal);
  const QString title = glyph + qt(is_named ? node.name : node.op->short_name());
  const QRectF inside = rect.adjusted(inset, 0, -inset, 0);
  paint_text(inside, title, shrunk_to_fit(font, title, inside.width(), 17), Theme::text_on(fill), Qt::AlignHCenter,
             is_named ? Qt::ElideMiddle : Qt::ElideRight);
}

void ScenePainter::paint_lines(const QRectF& rect, const Face& face) {
  const NodeData& node = *face.node;
  QRectF line(rect.left() + inset, rect.top(), rect.width() - (2 * inset), header_height);
  // The dialect goes first if the whole name does not fit.
  const QString op = qt(node.op->name);
  const bool fits = lettering_.width(op, title_font_) <= line.width();
  const QString short_op = fits ? op : qt(node.op->short_name());
  const bool is_named = overlay_.titles_are_names && !node.name.empty();
  paint_text(line, is_named ? qt(node.name) : short_op, title_font_, Theme::text_on(theme_.header(node.op->category)),
             Qt::AlignLeft, is_named ? Qt::ElideLeft : Qt::ElideRight);

  const auto paint_pair = [&](const QString& left, const QColor& left_color, const QString& right,
                              Qt::TextElideMode elide) {
    const double used = std::min(lettering_.width(left, small_font_) + 1, line.width() * 0.6);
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
    const double width = lettering_.width(text, badge_font_) + 10;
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
  if (!annotation.badge.isEmpty()) paint_badge(annotation.badge, annotation.tint, true);
}

void ScenePainter::paint_values(const QRectF& node, const std::vector<std::string>& lines) {
  constexpr double height = 12;
  double width = 0;
  for (const std::string& line : lines) width = std::max(width, lettering_.width(qt(line), small_font_));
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
  paint_text(rect, text, shrunk_to_fit(small_font_, text, rect.width(), 6), theme_.text, Qt::AlignRight);
}

void ScenePainter::paint_caption(const QRectF& node, const Face& face) {
  if (zoom_ < zoom_for_small_text) return;
  const auto values = overlay_.values.find(face.node->id);
  if (values != overlay_.values.end() && !values->second.empty() && face.mark != Mark::ghost)
    paint_values(node, values->second);
  if (face.caption.empty()) return;
  const QString text = qt(face.caption);
  QRectF rect(0, 0, std::min(lettering_.width(text, small_font_) + 2, node_width), 12);
  rect.moveCenter(to_qt(face.caption_at) + QPointF(rect.width() / (face.is_caption_leftward ? -2 : 2), 0));
  painter_.fillRect(rect, theme_.canvas);
  paint_text(rect, text, small_font_, theme_.text, Qt::AlignHCenter);
}

QFont ScenePainter::shrunk_to_fit(QFont font, const QString& text, double width, int fewest_pixels) {
  while (font.pixelSize() > fewest_pixels && lettering_.width(text, font) > width)
    font.setPixelSize(font.pixelSize() - 1);
  return font;
}

void ScenePainter::paint_text(const QRectF& rect, const QString& text, const QFont& font, const QColor& color,
                              Qt::Alignment alignment, Qt::TextElideMode elide) {
  painter_.setPen(color);
  lettering_.draw(painter_, rect, text, font, alignment, elide);
}

}  // namespace passlens::views
