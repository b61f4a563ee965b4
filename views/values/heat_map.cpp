#include "views/values/heat_map.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

#include "views/style/theme.h"
#include "views/values/numbers_model.h"

namespace passlens::views {
namespace {

constexpr QRgb negative_color = 0xFF2B7BDE;
constexpr QRgb positive_color = 0xFFE8710A;
constexpr QRgb not_finite_color = 0xFFD400D4;

}  // namespace

HeatMap::HeatMap(QWidget* parent) : QWidget(parent) {
  setAccessibleName(tr("Heat map"));
  setMinimumHeight(60);
}

void HeatMap::show_subject(Subject subject) {
  wanted_ = std::move(subject);
  start_drawing();
}

void HeatMap::start_drawing() {
  // At least two pixels a cell, so that a single one can be seen.
  const QSize most = (room().size() / 2).toSize().expandedTo({1, 1});
  const auto job = [this, subject = wanted_, most](const Worker::Context& context) {
    context.report([this, subject,
                    made = thumbnail(subject.layer.numbers, subject.plane, subject.covers_other_axes, most.height(),
                                     most.width(), context.stop)] {
      shown_ = subject;
      thumbnail_ = made;
      image_ = {};
      update();
    });
  };
  worker_.start(job, [this](const QString& /*message*/) { thumbnail_ = {}; });
  update();
}

void HeatMap::mark(std::optional<Int> element) {
  marked_ = element;
  update();
}

QRectF HeatMap::room() const { return QRectF(rect()).adjusted(2, 2, -2, -fontMetrics().height() - 6); }

QRectF HeatMap::picture_rect() const {
  // Cells are square, unless that would leave only a sliver.
  constexpr double thinnest = 48;
  const QSizeF cells(static_cast<double>(thumbnail_.columns), static_cast<double>(thumbnail_.rows));
  QRectF picture({}, QSizeF(static_cast<double>(shown_.plane.columns()), static_cast<double>(shown_.plane.rows()))
                         .scaled(room().size(), Qt::KeepAspectRatio)
                         .expandedTo(cells * 2)
                         .expandedTo({thinnest, thinnest})
                         .boundedTo(room().size()));
  picture.moveCenter(room().center());
  return picture.toRect();
}

QRectF HeatMap::cell_rect(Int row, Int column) const {
  const QRectF picture = picture_rect();
  const QSizeF size(picture.width() / static_cast<double>(thumbnail_.columns),
                    picture.height() / static_cast<double>(thumbnail_.rows));
  return {
      picture.topLeft() + QPointF(static_cast<double>(column) * size.width(), static_cast<double>(row) * size.height()),
      size};
}

QPointF HeatMap::position_of(Int element) const {
  const auto [row, column] = shown_.plane.place_of(element);
  const auto [cell_row, cell_column] = thumbnail_.cell_of(row, column);
  return cell_rect(cell_row, cell_column).center();
}

std::optional<Int> HeatMap::element_at(QPointF point) const {
  if (thumbnail_.cells.empty() || is_busy() || !picture_rect().contains(point)) return std::nullopt;
  const QRectF first = cell_rect(0, 0);
  return thumbnail_
      .at(std::min(static_cast<Int>((point.y() - first.top()) / first.height()), thumbnail_.rows - 1),
          std::min(static_cast<Int>((point.x() - first.left()) / first.width()), thumbnail_.columns - 1))
      .element;
}

QRgb HeatMap::color_of(double number) const {
  if (!std::isfinite(number)) return not_finite_color;
  const QRgb zero = palette().color(QPalette::Base).rgb();
  const QRgb full = number < 0 ? negative_color : positive_color;
  const double share = shown_.limit > 0 ? std::min(std::abs(number) / shown_.limit, 1.0) : 0;
  const auto mix = [&](int (*channel)(QRgb)) { return qRound(std::lerp(channel(zero), channel(full), share)); };
  return qRgb(mix(qRed), mix(qGreen), mix(qBlue));
}

void HeatMap::paintEvent(QPaintEvent* /*event*/) {
  if (thumbnail_.cells.empty()) return;
  if (image_.isNull()) {
    image_ = QImage(static_cast<int>(thumbnail_.columns), static_cast<int>(thumbnail_.rows), QImage::Format_RGB32);
    std::ranges::transform(thumbnail_.cells, reinterpret_cast<QRgb*>(image_.bits()),
                           [this](const Thumbnail::Cell& cell) { return color_of(cell.value); });
  }
  QPainter painter(this);
  painter.drawImage(picture_rect(), image_);
  painter.setPen(palette().color(QPalette::Mid));
  painter.drawRect(picture_rect());
  painter.setPen(palette().color(QPalette::Text));
  const QSizeF cell_size = cell_rect(0, 0).size();
  const bool has_room_for_text =
      cell_size.width() > fontMetrics().horizontalAdvance("-0.000") && cell_size.height() >= fontMetrics().height();
  constexpr int most_crosses = 200;
  int crosses = 0;
  for (Int i = 0; i < std::ssize(thumbnail_.cells); ++i) {
    const double value = thumbnail_.cells[i].value;
    if (!has_room_for_text && (std::isfinite(value) || ++crosses > most_crosses)) continue;
    const QRectF cell = cell_rect(i / thumbnail_.columns, i % thumbnail_.columns);
    if (has_room_for_text) {
      painter.drawText(cell, Qt::AlignCenter, number_text(value, 2));
    } else {
      for (const QPointF arm : {QPointF(4, 4), QPointF(4, -4)})
        painter.drawLine(cell.center() - arm, cell.center() + arm);
    }
  }
  if (marked_ && !is_busy()) {
    QRectF frame({}, cell_size.expandedTo({9, 9}));
    frame.moveCenter(position_of(*marked_));
    painter.setPen(QPen(palette().color(QPalette::Text), 2));
    painter.drawRect(frame);
  }
  paint_legend(painter);
}

void HeatMap::paint_legend(QPainter& painter) const {
  const int line = fontMetrics().height();
  int x = 2;
  const auto swatch = [&](int length, const QBrush& brush) {
    painter.fillRect(QRect(x, height() - line + 1, length, line - 6), brush);
    x += length + 4;
  };
  const auto write = [&](const QString& text) {
    painter.drawText(x, height() - fontMetrics().descent() - 2, text);
    x += fontMetrics().horizontalAdvance(text) + 4;
  };
  painter.setPen(Theme(palette()).faint_text);
  write(number_text(shown_.limit > 0 ? -shown_.limit : 0, 3));
  QLinearGradient scale(x, 0, x + (4 * line), 0);
  scale.setStops({{0, QColor(negative_color)}, {0.5, QColor(color_of(0))}, {1, QColor(positive_color)}});
  swatch(4 * line, scale);
  write(number_text(shown_.limit, 3) + "  ");
  if (shown_.layer.statistics.nans + shown_.layer.statistics.infinities > 0) {
    swatch(line - 6, QColor(not_finite_color));
    write(tr("✕ NaN, ∞  "));
  }
  if (is_busy()) write(tr("Drawing…"));
}

bool HeatMap::event(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) image_ = {};
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto& help = static_cast<const QHelpEvent&>(*event);
  const std::optional<Int> element = element_at(help.pos());
  QToolTip::showText(
      help.globalPos(),
      element ? position_text(*element, shown_.plane.dims) + " = " + cell_text(shown_.layer, *element) : QString());
  return true;
}

void HeatMap::resizeEvent(QResizeEvent* /*event*/) { start_drawing(); }

void HeatMap::mousePressEvent(QMouseEvent* event) {
  if (const std::optional<Int> element = element_at(event->position())) Q_EMIT element_chosen(*element);
}

}  // namespace passlens::views
