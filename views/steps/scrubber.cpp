#include "views/steps/scrubber.h"

#include <QPainter>
#include <QStyle>

#include "views/style/theme.h"

namespace passlens::views {

Scrubber::Scrubber(const Session& session) : QSlider(Qt::Horizontal), session_(session) {
  connect(&session, &Session::verdicts_arrived, this, qOverload<>(&QWidget::update));
  connect(&session, &Session::step_changed, this, qOverload<>(&QWidget::update));
}

void Scrubber::mark_stops(std::vector<int> stops) {
  stops_ = std::move(stops);
  update();
}

void Scrubber::paintEvent(QPaintEvent* event) {
  QSlider::paintEvent(event);
  constexpr double radius = 2.5;
  const Theme theme(palette());
  const int handle = style()->pixelMetric(QStyle::PM_SliderLength, nullptr, this);
  const auto x_of = [&](int step) {
    return (handle / 2.0) + QStyle::sliderPositionFromValue(0, maximum(), step, width() - handle);
  };
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  if (const StepRange shown = session_.shown_range(); shown.size() > 1)
    painter.fillRect(QRectF(QPointF(x_of(shown.before()), height() - 4), QPointF(x_of(shown.last) + 1, height() - 1)),
                     theme.text);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme.text);
  double last_x = -radius;
  for (const int step : stops_) {
    if (x_of(step) >= last_x + radius) painter.drawEllipse(QPointF(last_x = x_of(step), radius + 1), radius, radius);
  }
  painter.setPen(QPen(theme.problem_text, 2));
  for (const triage::Finding& finding : session_.report().findings) {
    const QRectF box(x_of(finding.step) - radius, 1, 2 * radius, 2 * radius);
    painter.fillRect(box.adjusted(-3, -1, 3, 1), palette().window());
    painter.drawLine(box.topLeft(), box.bottomRight());
    painter.drawLine(box.bottomLeft(), box.topRight());
  }
}

}  // namespace passlens::views
