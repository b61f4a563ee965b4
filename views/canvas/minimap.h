#pragma once

#include <QWidget>

#include "views/canvas/annotations.h"
#include "views/canvas/camera.h"

namespace passlens::views {

/// The whole graph at the edge of a pane, with the part in view framed and the rewrite pointed at. A click or a drag
/// moves the view. Networks are long and thin, so it is squeezed more in height than in width.
class Minimap : public QWidget {
  Q_OBJECT

 public:
  Minimap(layout::Side side, Camera& camera, const Annotations& annotations, QWidget* pane);

  /// Even if it is wanted, it hides while much of the graph is in view.
  void set_wanted(bool is_wanted);
  /// Draws the graph afresh.
  void refresh();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* /*event*/) override {}

 private:
  void follow_camera();
  QTransform from_scene() const;
  QPixmap draw_graph() const;

  layout::Side side_;
  Camera& camera_;
  const Annotations& annotations_;
  bool is_wanted_ = false;
  QPixmap graph_;
};

}  // namespace passlens::views
