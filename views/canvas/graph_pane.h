#pragma once

#include <QElapsedTimer>
#include <QVariantAnimation>
#include <QWidget>

#include "views/canvas/minimap.h"
#include "views/canvas/scene_painter.h"
#include "views/session/session.h"

namespace passlens::views {

/// One side of the step that is shown. Dragging and the wheel pan it, Ctrl and the wheel zoom, a click selects a node,
/// and a click on an edge goes to its far end.
class GraphPane : public QWidget {
  Q_OBJECT

 public:
  GraphPane(layout::Side side, Camera& camera, Session& session, QWidget* parent = nullptr);

  /// Where a point of the scene is in the pane.
  QPointF to_pane(QPointF in_scene) const { return transform().map(in_scene); }

  /// They stay through steps, until the next call.
  void annotate(Annotations annotations);
  void show_values(EdgeValues values);
  const Overlay& overlay() const { return overlay_; }

  void set_titles_are_names(bool are_names);
  /// At first, the pane of the graph after the step has one.
  void set_has_minimap(bool has_minimap) { minimap_->set_wanted(has_minimap); }
  /// Whether each new step fades in from the graph before it.
  void set_animated(bool is_animated) { is_animated_ = is_animated; }
  bool is_fading() const { return fade_.state() == QAbstractAnimation::Running; }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  QTransform transform() const;
  const layout::Box* box_at(QPointF position) const;
  std::optional<WireHit> wire_at(QPointF position) const;
  void point_at(layout::Ends edge);
  std::string describe_at(QPointF position) const;
  void paint_side(QPainter& painter, layout::Side side);
  void start_fade();
  void follow_camera();

  layout::Side side_;
  Camera& camera_;
  Session& session_;
  Overlay overlay_;
  std::shared_ptr<Lettering> lettering_ = Lettering::of_panes();
  Minimap* minimap_ = new Minimap(side_, camera_, overlay_.annotations, this);

  bool is_animated_ = false;
  int shown_step_ = 0;
  QElapsedTimer since_last_step_;
  QVariantAnimation fade_;
  QPixmap fading_;  ///< The graph before the step.

  QPointF last_mouse_;
  bool is_dragging_ = false;
};

}  // namespace passlens::views
