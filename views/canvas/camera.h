#pragma once

#include <QObject>
#include <QRectF>

#include "core/layout/scene.h"

namespace passlens::views {

/// The scene, and the part of it that is in view. Both panes share one camera, and so move together.
class Camera : public QObject {
  Q_OBJECT

 public:
  /// Null until the first is laid out.
  const layout::Scene* scene() const { return scene_.get(); }
  double zoom() const { return zoom_; }
  QPointF centre() const { return centre_; }
  /// The part of the scene that a pane shows.
  QRectF in_view() const;

  /// A new picture comes into view at its focus. A refinement leaves what is in view where it is.
  void show(std::shared_ptr<const layout::Scene> scene, bool is_refinement);
  void clear();
  void set_viewport(QSizeF size);

  void pan(QPointF pixels);
  /// Keeps still the point that is `fixed` pixels from the centre.
  void zoom_by(double factor, QPointF fixed = {});
  void fit_all();
  /// Back to the focus, at a zoom that follows its size again.
  void reset();
  /// Shows all of a small graph at smaller zooms than usual, for text that speaks of the whole.
  void prefer_whole_graph(bool prefers) { prefers_whole_graph_ = prefers; }

 Q_SIGNALS:
  void changed();
  /// Before `changed`, when there is a new scene or a refinement.
  void scene_changed();

 private:
  void frame_focus();
  void settle();

  std::shared_ptr<const layout::Scene> scene_;
  QSizeF viewport_{400, 600};
  QPointF centre_;
  double zoom_ = 1;
  bool is_zoom_chosen_ = false;
  bool prefers_whole_graph_ = false;
  bool is_on_focus_ = true;
};

}  // namespace passlens::views
