#pragma once

#include <QCache>
#include <QPainter>
#include <QTextLayout>
#include <memory>

namespace passlens::views {

/// Measures and draws single lines. Shaping a line costs more than drawing it, and one frame has mostly the words of
/// the last, so each is shaped once. It belongs to one thread.
class Lettering {
 public:
  /// The one that all panes share, for as long as any of them holds it.
  static std::shared_ptr<Lettering> of_panes();

  double width(const QString& text, const QFont& font) { return line(text, font).width(); }
  /// In the painter's pen, halfway down `rect`, and elided to its width.
  void draw(QPainter& painter, const QRectF& rect, const QString& text, const QFont& font, Qt::Alignment alignment,
            Qt::TextElideMode elide);

 private:
  struct Line {
    Line(const QString& text, const QFont& font);
    double width() const { return layout.lineAt(0).horizontalAdvance(); }

    QTextLayout layout;
    std::pair<double, Qt::TextElideMode> last_cut{-1, Qt::ElideNone};
    QString elided;
  };

  Line& line(const QString& text, const QFont& font);

  QCache<std::pair<QString, QFont>, Line> lines_{4096};
};

}  // namespace passlens::views
