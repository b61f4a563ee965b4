#include "views/graph_pane.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>
#include <cmath>

#include "core/ir/text.h"
#include "views/scene_painter.h"
#include "views/text.h"

namespace passlens::views {

GraphPane::GraphPane(layout::Side side, Camera& camera, Session& session, QWidget* parent)
    : QWidget(parent), side_(side), camera_(camera), session_(session) {
  setObjectName(side == layout::before ? "before" : "after");
  setAccessibleName(side == layout::before ? tr("The graph before the step") : tr("The graph after the step"));
  setAttribute(Qt::WA_OpaquePaintEvent);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(160, 160);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  connect(&camera, &Camera::changed, this, qOverload<>(&QWidget::update));
  connect(&session, &Session::highlight_changed, this, qOverload<>(&QWidget::update));
  connect(&session, &Session::inspected, this, qOverload<>(&QWidget::update));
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

void GraphPane::paintEvent(QPaintEvent* /*event*/) {
  const Theme theme(palette());
  QPainter painter(this);
  painter.fillRect(rect(), theme.canvas);
  if (camera_.scene() == nullptr) {
    painter.setPen(theme.faint_text);
    painter.drawText(rect(), Qt::AlignCenter, tr("Laying out…"));
    return;
  }
  painter.setTransform(transform());
  const Selection& selection = session_.selection();
  const NodeId selected = (side_ == layout::before || !selection.after ? selection.before : selection.after).node;
  ScenePainter(painter, theme, side_, camera_.zoom(), selected, session_.highlighted())
      .paint(*camera_.scene(), transform().inverted().mapRect(QRectF(rect())));
}

void GraphPane::resizeEvent(QResizeEvent* /*event*/) { camera_.set_viewport(size()); }

bool GraphPane::event(QEvent* event) {
  if (const auto* gesture = dynamic_cast<QNativeGestureEvent*>(event);
      gesture != nullptr && gesture->gestureType() == Qt::ZoomNativeGesture) {
    camera_.zoom_by(1 + gesture->value(), gesture->position() - QRectF(rect()).center());
    return true;
  }
  const auto* help = dynamic_cast<QHelpEvent*>(event);
  if (help == nullptr || event->type() != QEvent::ToolTip) return QWidget::event(event);
  const layout::Box* box = box_at(help->pos());
  const NodeData* node = box != nullptr ? box->faces[side_].node.get() : nullptr;
  const std::string text = node == nullptr ? ""
                                           : fmt::format("{}\n{}\n{}", label(*node), describe(*node),
                                                         node->problem.empty() ? node->op->summary : node->problem);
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

void GraphPane::mouseMoveEvent(QMouseEvent* event) {
  const QPointF moved = event->position() - last_mouse_;
  if (!is_dragging_ && moved.manhattanLength() < QApplication::startDragDistance()) return;
  is_dragging_ = true;
  setCursor(Qt::ClosedHandCursor);
  last_mouse_ = event->position();
  camera_.pan(moved);
}

void GraphPane::mouseReleaseEvent(QMouseEvent* event) {
  unsetCursor();
  const layout::Box* box = is_dragging_ ? nullptr : box_at(event->position());
  if (box == nullptr) return;
  const NodeId id = box->faces[side_].node->id;
  if (box->is_stub) {
    session_.reveal(id);
  } else {
    session_.select({id});
  }
}

}  // namespace passlens::views
