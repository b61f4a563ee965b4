#include "views/style/arrow_icon.h"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>
#include <QPalette>

namespace passlens::views {
namespace {

class PathIcon : public QIconEngine {
 public:
  /// The path lies between -8 and 8 both ways.
  explicit PathIcon(const QPainterPath& path) : path_(path) {}

  QIconEngine* clone() const override { return new PathIcon(path_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
    const QPalette::ColorGroup group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->translate(QRectF(rect).center());
    painter->scale(rect.width() / 16.0, rect.height() / 16.0);
    painter->fillPath(path_, QGuiApplication::palette().color(group, QPalette::ButtonText));
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap drawn(size);
    drawn.fill(Qt::transparent);
    QPainter painter(&drawn);
    paint(&painter, drawn.rect(), mode, state);
    return drawn;
  }

 private:
  QPainterPath path_;
};

QIcon stroked(const QPainterPath& lines) {
  return QIcon(new PathIcon(QPainterPathStroker(QPen(Qt::black, 1.8)).createStroke(lines)));
}

}  // namespace

QIcon arrow_icon(Arrow arrow, Qt::ArrowType direction) {
  QPainterPath path;
  const auto add_head = [&](double from, double to) { path.addPolygon(QPolygonF({{from, -5}, {to, 0}, {from, 5}})); };
  switch (arrow) {
    case Arrow::single: add_head(-4, 5); break;
    case Arrow::twin:
      add_head(-6, 0);
      add_head(0, 6);
      break;
    case Arrow::to_bar:
      add_head(-5, 3);
      path.addRect(3, -5, 2, 10);
      break;
  }
  return QIcon(new PathIcon(QTransform::fromScale(direction == Qt::LeftArrow ? -1 : 1, 1).map(path)));
}

QIcon cross_icon() {
  QPainterPath lines;
  lines.addPolygon(QPolygonF{QPointF(-5, -5), QPointF(5, 5)});
  lines.addPolygon(QPolygonF{QPointF(-5, 5), QPointF(5, -5)});
  return stroked(lines);
}

QIcon frame_icon() {
  QPainterPath lines;
  lines.addRect(-5, -5, 10, 10);
  return stroked(lines);
}

}  // namespace passlens::views
