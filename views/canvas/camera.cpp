#include "views/canvas/camera.h"

#include "views/canvas/geometry.h"
#include "views/style/appearance.h"

namespace passlens::views {
namespace {

constexpr double margin = 22;
constexpr double smallest_readable_zoom = 0.72;
constexpr double smallest_whole_zoom = 0.62;
constexpr double largest_natural_zoom = 1.1;
constexpr double largest_zoom = 4;

double zoom_to_fit(const QRectF& rect, const QSizeF& viewport) {
  return std::min(viewport.width() / (rect.width() + (2 * margin)), viewport.height() / (rect.height() + (2 * margin)));
}

/// The middle of a window of `size` that is nearest to `wanted`, and shows all it can of `low` to `high`.
double holding(double wanted, double size, double low, double high) {
  const double first = low - margin + (size / 2);
  const double last = high + margin - (size / 2);
  return std::clamp(wanted, std::min(first, last), std::max(first, last));
}

}  // namespace

QRectF Camera::in_view() const { return at_least({centre_, centre_}, viewport_ / zoom_); }

void Camera::show(std::shared_ptr<const layout::Scene> scene, bool is_refinement) {
  const std::shared_ptr<const layout::Scene> old = std::exchange(scene_, std::move(scene));
  if (is_refinement && old && old->strips.size() == scene_->strips.size() && !is_on_focus_) {
    const std::size_t index = old->strip_at(centre_.y());
    centre_.ry() += scene_->strips[index].rect.y - old->strips[index].rect.y;
  } else {
    frame_focus();
  }
  Q_EMIT scene_changed();
  settle();
}

void Camera::clear() {
  scene_ = nullptr;
  is_zoom_chosen_ = false;
  Q_EMIT changed();
}

void Camera::set_viewport(QSizeF size) {
  viewport_ = size;
  if (scene_ && is_on_focus_) frame_focus();
  settle();
}

void Camera::frame_focus() {
  is_on_focus_ = true;
  const QRectF focus = to_qt(scene_->focus);
  const QRectF anchor = to_qt(scene_->anchor);
  const QRectF bounds = to_qt(scene_->bounds);
  const bool is_small =
      zoom_to_fit(bounds, viewport_) >= (prefers_whole_graph_ ? smallest_whole_zoom : 0.85) * text_scale();
  if (!is_zoom_chosen_)
    zoom_ =
        std::clamp(zoom_to_fit(is_small ? bounds : focus, viewport_),
                   is_small ? 0 : (prefers_whole_graph_ ? smallest_whole_zoom : smallest_readable_zoom) * text_scale(),
                   largest_natural_zoom * text_scale());
  // Centre on the anchor, but leave no part of the view empty, and then slide to show as much of the focus as fits.
  const QSizeF view = viewport_ / zoom_;
  const auto along = [](double size, double low, double high, double wanted) {
    return high - low + (2 * margin) <= size ? (low + high) / 2 : holding(wanted, size, low, high);
  };
  centre_ = {along(view.width(), bounds.left(), bounds.right(), anchor.center().x()),
             along(view.height(), bounds.top(), bounds.bottom(),
                   anchor.center().y() + (scene_->is_beginning ? view.height() / 2 : 0))};
  for (const QRectF& wanted : {focus, anchor}) {
    centre_ = {holding(centre_.x(), view.width(), wanted.left(), wanted.right()),
               holding(centre_.y(), view.height(), wanted.top(), wanted.bottom())};
  }
}

void Camera::pan(QPointF pixels) {
  is_on_focus_ = false;
  centre_ -= pixels / zoom_;
  settle();
}

void Camera::zoom_by(double factor, QPointF fixed) {
  if (!scene_) return;
  const double smallest = std::min(0.5, zoom_to_fit(to_qt(scene_->bounds), viewport_));
  const double before = std::exchange(zoom_, std::clamp(zoom_ * factor, smallest, largest_zoom));
  centre_ += fixed / before - fixed / zoom_;
  is_zoom_chosen_ = true;
  is_on_focus_ = false;
  settle();
}

void Camera::fit_all() {
  if (!scene_) return;
  centre_ = to_qt(scene_->bounds).center();
  zoom_by(std::min(largest_natural_zoom * text_scale(), zoom_to_fit(to_qt(scene_->bounds), viewport_)) / zoom_);
}

void Camera::reset() {
  if (!scene_) return;
  is_zoom_chosen_ = false;
  frame_focus();
  settle();
}

void Camera::settle() {
  if (scene_) {
    const QRectF bounds = to_qt(scene_->bounds);
    centre_ = {std::clamp(centre_.x(), bounds.left(), bounds.right()),
               std::clamp(centre_.y(), bounds.top(), bounds.bottom())};
  }
  Q_EMIT changed();
}

}  // namespace passlens::views
