#pragma once

#include <QImage>
#include <QWidget>

#include "core/eval/plane.h"
#include "views/session/worker.h"
#include "views/values/value_report.h"

namespace passlens::views {

/// A plane of a tensor in colours: blue below zero, orange above, and a marked colour for NaN and infinity.
class HeatMap : public QWidget {
  Q_OBJECT

 public:
  struct Subject {
    ValueReport::Layer layer;
    Plane plane;
    bool covers_other_axes = false;
    double limit = 0;  ///< The magnitude that gets the strongest colour.
  };

  explicit HeatMap(QWidget* parent = nullptr);

  void show_subject(Subject subject);
  /// Frames the cell of an element.
  void mark(std::optional<Int> element);
  bool is_busy() const { return worker_.is_busy(); }
  /// The middle of the cell that covers an element.
  QPointF position_of(Int element) const;

 Q_SIGNALS:
  void element_chosen(qint64 element);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  void start_drawing();
  void paint_legend(QPainter& painter) const;
  QRgb color_of(double number) const;
  QRectF room() const;
  QRectF picture_rect() const;
  QRectF cell_rect(Int row, Int column) const;
  std::optional<Int> element_at(QPointF point) const;

  Subject wanted_;
  Subject shown_;
  Thumbnail thumbnail_;
  QImage image_;
  std::optional<Int> marked_;
  Worker worker_;
};

}  // namespace passlens::views
