#include "views/canvas/lettering.h"

#include "views/style/text.h"

namespace passlens::views {

std::shared_ptr<Lettering> Lettering::of_panes() {
  // Weak, since fonts must not outlive the application.
  static std::weak_ptr<Lettering> in_use;
  std::shared_ptr<Lettering> lettering = in_use.lock();
  if (!lettering) in_use = lettering = std::make_shared<Lettering>();
  return lettering;
}

Lettering::Line::Line(const QString& text, const QFont& font)
    : layout(printable(text).replace('\t', ' ').replace(QChar::LineSeparator, ' '), font) {
  layout.setCacheEnabled(true);
  layout.beginLayout();
  layout.createLine();
  layout.endLayout();
}

Lettering::Line& Lettering::line(const QString& text, const QFont& font) {
  const std::pair key(text, font);
  if (!lines_.contains(key)) lines_.insert(key, new Line(text, font));
  return *lines_[key];
}

void Lettering::draw(QPainter& painter, const QRectF& rect, const QString& text, const QFont& font,
                     Qt::Alignment alignment, Qt::TextElideMode elide) {
  Line& whole = line(text, font);
  const bool fits = whole.width() <= rect.width();
  if (const std::pair cut(rect.width(), elide); !fits && std::exchange(whole.last_cut, cut) != cut)
    whole.elided = QFontMetricsF(font).elidedText(whole.layout.text(), elide, rect.width());
  const Line& shown = fits ? whole : line(whole.elided, font);
  const double spare = rect.width() - shown.width();
  const double indent = alignment == Qt::AlignRight ? spare : alignment == Qt::AlignHCenter ? spare / 2 : 0;
  const QTextLine glyphs = shown.layout.lineAt(0);
  glyphs.draw(&painter, rect.topLeft() + QPointF(indent, (rect.height() - glyphs.height()) / 2));
}

}  // namespace passlens::views
