#pragma once

#include <QWidget>

#include "views/camera.h"
#include "views/session.h"

namespace passlens::views {

/// One side of the step that is shown. Dragging and the wheel pan it, Ctrl and the wheel zoom, and a click selects.
class GraphPane : public QWidget {
  Q_OBJECT

 public:
  GraphPane(layout::Side side, Camera& camera, Session& session, QWidget* parent = nullptr);

  /// Where a point of the scene is in the pane.
  QPointF to_pane(QPointF in_scene) const { return transform().map(in_scene); }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  QTransform transform() const;
  const layout::Box* box_at(QPointF position) const;

  layout::Side side_;
  Camera& camera_;
  Session& session_;
  QPointF last_mouse_;
  bool is_dragging_ = false;
};

}  // namespace passlens::views
