#include "views/panels/storage_chart.h"

#include <QHelpEvent>
#include <QLocale>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <cmath>

#include "core/ir/text.h"
#include "views/style/text.h"
#include "views/style/theme.h"

namespace passlens::views {
namespace {

constexpr double use_height = 34;
constexpr double thinnest_box = 3;

QColor fill_of(const StorageMap::Object& object) {
  if (object.is_overwritten) return Theme::problem;
  return object.node->is(Category::shape) ? QColor(0xC9A27E) : QColor(0x8FB0DC);
}

}  // namespace

QString size_text(Int bytes) { return QLocale().formattedDataSize(bytes, 1); }

StorageChart::StorageChart(QWidget* parent) : QAbstractScrollArea(parent) {
  setFrameShape(QFrame::NoFrame);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setFocusPolicy(Qt::NoFocus);
  setAccessibleName(tr("Bags over time"));
}

QRectF StorageChart::plot() const {
  const double labels = fontMetrics().horizontalAdvance("bag 0000  000.0 MiB") + 8;
  return QRectF(viewport()->rect()).adjusted(labels, use_height + 4, -8, -fontMetrics().height() - 2);
}

double StorageChart::column_width() const {
  return std::max(wanted_column_width_, plot().width() / static_cast<double>(map_->positions.size()));
}

double StorageChart::x_of(double column) const {
  return plot().left() + (column * column_width()) - horizontalScrollBar()->value();
}

void StorageChart::set_scroll_range() {
  const double whole = map_ ? column_width() * static_cast<double>(map_->positions.size()) : 0;
  horizontalScrollBar()->setRange(0, std::max(0, qRound(whole - plot().width())));
  horizontalScrollBar()->setPageStep(qRound(plot().width()));
  horizontalScrollBar()->setSingleStep(20);
}

void StorageChart::show_map(std::shared_ptr<const StorageMap> map, NodeId selected) {
  map_ = map && !map->bags.empty() ? std::move(map) : nullptr;
  selected_ = selected;
  set_scroll_range();
  viewport()->update();
  if (!map_ || !box_of(selected).isEmpty()) return;
  for (const StorageMap::Bag& bag : map_->bags) {
    for (const StorageMap::Object& object : bag.objects) {
      if (object.node->id != selected) continue;
      horizontalScrollBar()->setValue(
          qRound((static_cast<double>(object.first) * column_width()) - (plot().width() / 2)));
    }
  }
}

std::vector<StorageChart::Band> StorageChart::bands() const {
  std::vector<Band> shown;
  if (!map_) return shown;
  const QRectF area = plot();
  const double origin = x_of(0);
  const double width = column_width();
  double bytes = 1;
  for (const StorageMap::Bag& bag : map_->bags) {
    Band band{&bag, {}};
    for (const StorageMap::Object& object : bag.objects) {
      const QRectF life(origin + (static_cast<double>(object.first) * width), 0,
                        static_cast<double>(object.last - object.first + 1) * width, 0);
      if (life.right() > area.left() && life.left() < area.right()) band.boxes.push_back({&object, life});
    }
    if (band.boxes.empty()) continue;
    bytes += static_cast<double>(bag.bytes);
    shown.push_back(std::move(band));
  }
  // A third of the room is shared out evenly, so that a small bag can be seen beside one a thousand times its size.
  double top = area.top();
  for (Band& band : shown) {
    const auto size = static_cast<double>(band.bag->bytes);
    const double height = area.height() * ((1 / static_cast<double>(shown.size())) + (2 * size / bytes)) / 3;
    band.rect = QRectF(area.left(), top, area.width(), height - std::min(3.0, height / 8));
    top += height;
    const double scale = band.rect.height() / std::max(size, 1.0);
    for (auto& [object, rect] : band.boxes) {
      rect.setTop(band.rect.top() + (static_cast<double>(object->extent.begin) * scale));
      rect.setHeight(std::max(thinnest_box, static_cast<double>(object->extent.end - object->extent.begin) * scale));
    }
  }
  return shown;
}

QRectF StorageChart::box_of(NodeId object) const {
  for (const Band& band : bands()) {
    for (const Box& box : band.boxes) {
      if (box.object->node->id == object) return box.rect;
    }
  }
  return {};
}

/// Of boxes that lie over each other the smallest, so that each can be reached.
const StorageMap::Object* StorageChart::object_at(QPointF point) const {
  const StorageMap::Object* found = nullptr;
  std::pair best(true, HUGE_VAL);
  for (const Band& band : point.x() >= plot().left() ? bands() : std::vector<Band>()) {
    for (const auto& [object, rect] : band.boxes) {
      const std::pair rank(!rect.contains(point), rect.width() * rect.height());
      if (!rect.adjusted(-2, -2, 2, 2).contains(point) || rank >= best) continue;
      found = object;
      best = rank;
    }
  }
  return found;
}

void StorageChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  const Theme theme(palette());
  painter.fillRect(viewport()->rect(), theme.body);
  painter.setPen(theme.faint_text);
  if (!map_) {
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap,
                     tr("No value is in a bag at this step. The phase 'lower' of the coco pipeline puts them there."));
    return;
  }
  const std::vector<Band> shown = bands();
  const double line = fontMetrics().height();
  double free_from = use_height;
  for (const auto& [bag, boxes, rect] : shown) {
    painter.fillRect(rect, theme.canvas);
    const QRectF text(4, rect.center().y() - (line / 2), rect.left() - 10, line);
    if (text.top() < free_from || text.bottom() > plot().bottom() + 2) continue;
    painter.drawText(text, Qt::AlignLeft, tr("bag %1").arg(bag->number));
    painter.drawText(text, Qt::AlignRight, size_text(bag->bytes));
    free_from = text.bottom();
  }
  painter.drawText(QRectF(4, 0, plot().left(), use_height), Qt::AlignVCenter, tr("in use"));
  painter.drawText(QRectF(4, plot().bottom() + 2, plot().left() - 10, line), Qt::AlignRight, tr("position"));
  painter.setClipRect(QRectF(plot().left() - 1, 0, viewport()->width(), viewport()->height()));
  paint_axis(painter);
  painter.setClipRect(QRectF(plot().left() - 1, 0, plot().width() + 2, viewport()->height()));
  paint_use(painter);
  for (const bool is_selected : {false, true}) {
    for (const Band& band : shown) {
      for (const Box& box : band.boxes) {
        if ((box.object->node->id == selected_) == is_selected) paint_box(painter, box);
      }
    }
  }
}

void StorageChart::paint_use(QPainter& painter) const {
  const Theme theme(palette());
  const Ints& in_use = map_->bytes_in_use;
  const auto most = std::ranges::max_element(in_use);
  const double origin = x_of(0);
  const double width = column_width();
  const auto bar = [&](Ints::const_iterator bytes) {
    const double height = (use_height - 2) * static_cast<double>(*bytes) / static_cast<double>(std::max<Int>(*most, 1));
    return QRectF(origin + (static_cast<double>(bytes - in_use.begin()) * width), use_height - height,
                  std::max(width, 1.0), height);
  };
  const QRectF area = plot();
  for (auto bytes = in_use.begin(); bytes != in_use.end(); ++bytes) {
    if (const QRectF rect = bar(bytes); rect.right() > area.left() && rect.left() < area.right())
      painter.fillRect(rect, QColor(0xA9AEB4));
  }
  painter.fillRect(bar(most), theme.text);
}

void StorageChart::paint_axis(QPainter& painter) const {
  const double room = fontMetrics().horizontalAdvance("00000000");
  const auto stride = static_cast<std::size_t>(std::ceil(room / column_width()));
  for (std::size_t column = 0; column < map_->positions.size(); column += stride) {
    const double x = x_of(static_cast<double>(column) + 0.5);
    if (x < plot().left() || x > plot().right() - (room / 3)) continue;
    const Int position = map_->positions[column];
    const QString text = position == coco::Moment::end ? tr("end") : QString::number(position);
    const double left = std::max(x - (fontMetrics().horizontalAdvance(text) / 2.0), plot().left());
    painter.drawLine(QPointF(x, plot().bottom()), QPointF(x, plot().bottom() + 2));
    painter.drawText(QRectF(left, plot().bottom() + 2, room, fontMetrics().height()), Qt::AlignLeft, text);
  }
}

void StorageChart::paint_box(QPainter& painter, const Box& box) const {
  const auto& [object, rect] = box;
  const bool is_view = coco::is_view(*object->node);
  const bool is_selected = object->node->id == selected_;
  const QColor ink(0x202124);
  // Hatched, so that it does not depend on colour alone, and so that what overwrites it shows through.
  painter.setBrush(object->is_overwritten ? QBrush(fill_of(*object), Qt::DiagCrossPattern)
                   : is_view              ? QBrush()
                                          : QBrush(fill_of(*object)));
  painter.setPen(is_selected
                     ? QPen(Theme::selection, 3)
                     : QPen(object->is_overwritten ? Theme::problem : fill_of(*object).darker(is_view ? 220 : 150), 1,
                            is_view ? Qt::DashLine : Qt::SolidLine));
  painter.drawRect(rect);
  const QString name = qt(label(*object->node));
  if (!is_view && !object->is_overwritten && rect.height() >= fontMetrics().height() &&
      rect.width() > fontMetrics().horizontalAdvance(name) + 4) {
    painter.setPen(ink);
    painter.drawText(rect, Qt::AlignCenter, name);
  }
  if (!is_selected) return;
  // A solid line where it is written, and a dotted one at each read.
  const auto mark = [&](std::size_t column, Qt::PenStyle style) {
    const double x = x_of(static_cast<double>(column) + 0.5);
    painter.setPen(QPen(Theme::selection, 1, style));
    painter.drawLine(QPointF(x, 0), QPointF(x, box.rect.top()));
    painter.drawLine(QPointF(x, box.rect.bottom()), QPointF(x, plot().bottom()));
  };
  mark(object->first, Qt::SolidLine);
  for (const std::size_t column : object->reads) mark(column, Qt::DotLine);
}

void StorageChart::resizeEvent(QResizeEvent* /*event*/) { set_scroll_range(); }

void StorageChart::wheelEvent(QWheelEvent* event) {
  if (!map_) return;
  const int turn = event->angleDelta().x() + event->angleDelta().y();
  if (!event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier)) {
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() - turn);
    return;
  }
  constexpr double widest_column = 120;
  const double column = (event->position().x() - x_of(0)) / column_width();
  wanted_column_width_ = std::min(column_width() * std::pow(1.25, turn / 120.0), widest_column);
  set_scroll_range();
  horizontalScrollBar()->setValue(qRound((column * column_width()) - event->position().x() + plot().left()));
  viewport()->update();
}

void StorageChart::mousePressEvent(QMouseEvent* event) {
  if (const StorageMap::Object* object = object_at(event->position())) Q_EMIT object_chosen(object->node->id);
}

bool StorageChart::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QAbstractScrollArea::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QString text;
  if (const StorageMap::Object* object = object_at(help->pos())) {
    text = tooltip(tr("%1\n%2, %3")
                       .arg(qt(describe(*object->node)), qt(to_string(object->node->results[0])),
                            size_text(object->extent.end - object->extent.begin)));
  }
  QToolTip::showText(help->globalPos(), text, this);
  return true;
}

}  // namespace passlens::views
