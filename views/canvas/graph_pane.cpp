#include "views/canvas/graph_pane.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>
#include <cmath>

#include "core/ir/text.h"
#include "views/style/text.h"

namespace passlens::views {

GraphPane::GraphPane(layout::Side side, Camera& camera, Session& session, QWidget* parent)
    : QWidget(parent), side_(side), camera_(camera), session_(session) {
  setObjectName(side == layout::before ? "before" : "after");
  setAccessibleName(side == layout::before ? tr("The graph before the step") : tr("The graph after the step"));
  setAttribute(Qt::WA_OpaquePaintEvent);
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setMinimumSize(160, 160);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  connect(&camera, &Camera::changed, this, &GraphPane::follow_camera);
  connect(&session, &Session::highlight_changed, this, qOverload<>(&QWidget::update));
  connect(&session, &Session::inspected, this, [this] {
    // Painting the old step once more would only keep the new one waiting.
    if (camera_.scene() != nullptr && camera_.scene()->step == session_.current_step()) update();
  });
  set_has_minimap(side == layout::after);

  fade_.setDuration(320);
  fade_.setEasingCurve(QEasingCurve::InOutQuad);
  fade_.setStartValue(1.0);
  fade_.setEndValue(0.0);
  connect(&fade_, &QVariantAnimation::valueChanged, this, qOverload<>(&QWidget::update));
  connect(&camera, &Camera::scene_changed, this, &GraphPane::start_fade);
}

void GraphPane::follow_camera() {
  fading_ = {};
  overlay_.pointed_at = {};
  if (const layout::Scene* scene = camera_.scene())
    session_.look_at(scene->strip_at(camera_.in_view().top()), scene->strip_at(camera_.in_view().bottom()));
  update();
}

void GraphPane::annotate(Annotations annotations) {
  overlay_.annotations = std::move(annotations);
  minimap_->refresh();
  update();
}

void GraphPane::show_values(EdgeValues values) {
  overlay_.values = std::move(values);
  update();
}

void GraphPane::set_titles_are_names(bool are_names) {
  overlay_.titles_are_names = are_names;
  update();
}

void GraphPane::start_fade() {
  const int step = session_.current_step();
  if (std::exchange(shown_step_, step) == step) return;
  // Someone who steps quickly, or holds a key down, wants each result at once.
  const bool is_leisurely = since_last_step_.isValid() && since_last_step_.hasExpired(2L * fade_.duration());
  since_last_step_.start();
  fade_.stop();
  if (is_animated_ && is_leisurely && step > 0) fade_.start();
}

QTransform GraphPane::transform() const {
  // Whole pixels, so that text stays sharp.
  const QPointF shift = QPointF(width(), height()) / 2 - camera_.centre() * camera_.zoom();
  return {camera_.zoom(), 0, 0, camera_.zoom(), std::round(shift.x()), std::round(shift.y())};
}

const layout::Box* GraphPane::box_at(QPointF position) const {
  const QPointF point = transform().inverted().map(position);
  return camera_.scene() != nullptr ? camera_.scene()->box_at({point.x(), point.y()}, side_) : nullptr;
}

std::optional<WireHit> GraphPane::wire_at(QPointF position) const {
  constexpr double reach = 5;
  constexpr double smallest_zoom = 0.1;
  if (camera_.scene() == nullptr || camera_.zoom() < smallest_zoom || box_at(position) != nullptr) return std::nullopt;
  return views::wire_at(*camera_.scene(), side_, transform().inverted().map(position), reach / camera_.zoom());
}

void GraphPane::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  paint_side(painter, side_);
  if (!is_fading()) return;
  if (fading_.isNull()) {
    fading_ = QPixmap(size() * devicePixelRatioF());
    fading_.setDevicePixelRatio(devicePixelRatioF());
    QPainter on_pixmap(&fading_);
    paint_side(on_pixmap, layout::before);
  }
  painter.setOpacity(fade_.currentValue().toDouble());
  painter.drawPixmap(0, 0, fading_);
}

void GraphPane::paint_side(QPainter& painter, layout::Side side) {
  const Theme theme(palette());
  painter.fillRect(rect(), theme.canvas);
  if (camera_.scene() == nullptr) {
    painter.setPen(theme.faint_text);
    painter.drawText(rect(), Qt::AlignCenter, tr("Laying out…"));
    return;
  }
  const Selection& selection = session_.selection();
  overlay_.selected = (side == layout::before || !selection.after ? selection.before : selection.after).node;
  overlay_.highlighted.assign(session_.highlighted().begin(), session_.highlighted().end());
  painter.setTransform(transform());
  ScenePainter(painter, *lettering_, theme, side, camera_.zoom(), overlay_)
      .paint(*camera_.scene(), transform().inverted().mapRect(QRectF(rect())));
  painter.resetTransform();
}

void GraphPane::resizeEvent(QResizeEvent* /*event*/) { camera_.set_viewport(size()); }

std::string GraphPane::describe_at(QPointF position) const {
  if (const layout::Box* box = box_at(position)) {
    const NodeData& node = *box->faces[side_].node;
    return fmt::format("{}\n{}\n{}", label(node), describe(node),
                       node.problem.empty() ? node.op->summary : node.problem);
  }
  const std::optional<WireHit> wire = wire_at(position);
  if (!wire) return {};
  const auto name = [this](NodeId id) {
    const NodeVersion node = session_.debugger()->history()->latest(id);
    return node ? label(*node) : "";
  };
  return fmt::format("{} → {}\nA click goes to {}.", name(wire->ends.producer), name(wire->ends.user),
                     name(wire->far_end));
}

bool GraphPane::event(QEvent* event) {
  if (event->type() == QEvent::FontChange) camera_.reset();
  if (const auto* gesture = dynamic_cast<QNativeGestureEvent*>(event);
      gesture != nullptr && gesture->gestureType() == Qt::ZoomNativeGesture) {
    camera_.zoom_by(1 + gesture->value(), gesture->position() - QRectF(rect()).center());
    return true;
  }
  const auto* help = dynamic_cast<QHelpEvent*>(event);
  if (help == nullptr || event->type() != QEvent::ToolTip) return QWidget::event(event);
  const std::string text = describe_at(help->pos());
  QToolTip::showText(help->globalPos(), text.empty() ? QString() : tooltip(qt(text)), this);
  return true;
}

void GraphPane::keyPressEvent(QKeyEvent* event) {
  constexpr double line = 60;
  const double page = height() * 0.8;
  switch (event->key()) {
    case Qt::Key_Up:
    case Qt::Key_W: camera_.pan({0, line}); break;
    case Qt::Key_Down:
    case Qt::Key_S: camera_.pan({0, -line}); break;
    case Qt::Key_A: camera_.pan({line, 0}); break;
    case Qt::Key_D: camera_.pan({-line, 0}); break;
    case Qt::Key_Space: camera_.fit_all(); break;
    case Qt::Key_PageUp: camera_.pan({0, page}); break;
    case Qt::Key_PageDown: camera_.pan({0, -page}); break;
    default: QWidget::keyPressEvent(event);
  }
}

void GraphPane::wheelEvent(QWheelEvent* event) {
  if (event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier)) {
    const int turn = event->angleDelta().y() + event->angleDelta().x();
    camera_.zoom_by(std::pow(1.2, turn / 120.0), event->position() - QRectF(rect()).center());
  } else {
    camera_.pan(event->pixelDelta().isNull() ? event->angleDelta() : event->pixelDelta());
  }
}

void GraphPane::mousePressEvent(QMouseEvent* event) {
  last_mouse_ = event->position();
  is_dragging_ = false;
}

void GraphPane::point_at(layout::Ends edge) {
  if (std::exchange(overlay_.pointed_at, edge) != edge) update();
}

void GraphPane::leaveEvent(QEvent* /*event*/) { point_at({}); }

void GraphPane::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() == Qt::NoButton) {
    const std::optional<WireHit> wire = wire_at(event->position());
    const layout::Box* box = box_at(event->position());
    setCursor(wire || (box != nullptr && box->is_stub) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    point_at(wire ? wire->ends : layout::Ends());
    return;
  }
  const QPointF moved = event->position() - last_mouse_;
  if (!is_dragging_ && moved.manhattanLength() < QApplication::startDragDistance()) return;
  is_dragging_ = true;
  setCursor(Qt::ClosedHandCursor);
  last_mouse_ = event->position();
  camera_.pan(moved);
}

void GraphPane::mouseReleaseEvent(QMouseEvent* event) {
  unsetCursor();
  if (is_dragging_) return;
  if (const std::optional<WireHit> wire = wire_at(event->position())) session_.reveal(wire->far_end);
  const layout::Box* box = box_at(event->position());
  if (box == nullptr) return;
  const NodeId id = box->faces[side_].node->id;
  if (box->is_stub) {
    session_.reveal(id);
  } else {
    session_.select({id});
  }
}

}  // namespace passlens::views
