#include "views/values/histogram_view.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include "views/values/value_summary.h"

namespace passlens::views {
namespace {

double edge(const Histogram& bins, Int number) { return bins.low + (static_cast<double>(number) * bins.bin_width); }

}  // namespace

HistogramView::HistogramView(QWidget* parent) : QWidget(parent) {
  setAccessibleName(tr("Histogram"));
  setMinimumHeight(60);
}

void HistogramView::show_layers(std::vector<ValueReport::Layer> layers) {
  layers_ = std::move(layers);
  std::erase_if(layers_, [](const ValueReport::Layer& layer) { return layer.histogram.counts.empty(); });
  update();
}

QRectF HistogramView::plot_rect() const {
  const int line = fontMetrics().height();
  return QRectF(rect()).adjusted(2, (line * static_cast<double>(layers_.size())) + 4, -2, -line - 2);
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const Theme theme(palette());
  painter.setPen(theme.faint_text);
  if (layers_.empty()) {
    painter.drawText(rect(), Qt::AlignCenter, tr("There is no finite element."));
    return;
  }
  const QRectF plot = plot_rect();
  const Histogram& bins = layers_[0].histogram;
  const Int bin_count = std::ssize(bins.counts);
  const double step = plot.width() / static_cast<double>(bin_count);
  const int line = fontMetrics().height();
  painter.fillRect(plot, palette().base());
  const QRectF axis(plot.left(), plot.bottom() + 1, plot.width(), line);
  painter.drawText(axis, Qt::AlignLeft, number_text(bins.low, 3));
  painter.drawText(axis, Qt::AlignRight, number_text(edge(bins, bin_count), 3));
  const double zero = plot.left() - (bins.low / bins.bin_width * step);
  if (zero > plot.left() + (4 * line) && zero < plot.right() - (4 * line))
    painter.drawText(QRectF(zero - line, axis.top(), 2 * line, line), Qt::AlignHCenter, "0");

  Int tallest = 1;
  for (const ValueReport::Layer& layer : layers_) tallest = std::max(tallest, std::ranges::max(layer.histogram.counts));
  for (int i = 0; i < std::ssize(layers_); ++i) {
    const ValueReport::Layer& layer = layers_[i];
    const QColor bar_color = QColor(Theme::selection).lighter(125);
    QPolygonF outline;
    for (Int bin = 0; bin < bin_count; ++bin) {
      const auto count = static_cast<double>(layer.histogram.counts[bin]);
      // A lone outlier among millions must still show.
      const double height = count > 0 ? std::max(count / static_cast<double>(tallest) * (plot.height() - 2), 3.0) : 0;
      const QRectF bar(plot.left() + (static_cast<double>(bin) * step), plot.bottom() - height, step, height);
      if (i == 0) painter.fillRect(bar.adjusted(0, 0, -1, 0), bar_color);
      outline << bar.topLeft() << bar.topRight();
    }
    painter.setPen(QPen(theme.text, 1.5));
    const QRect key(2, (i * line) + 4, line, line - 6);
    if (i == 0) {
      painter.fillRect(key, bar_color);
    } else {
      painter.drawPolyline(outline);
      painter.drawLine(key.left(), key.center().y(), key.right(), key.center().y());
    }
    const Statistics& s = layer.statistics;
    const QString caption =
        tr("%1: mean %2 ± %3, zeros: %4")
            .arg(layer.title, number_text(s.mean, 3), number_text(s.deviation, 3), count_text(s.zeros));
    painter.drawText(QRect(line + 8, i * line, width(), line), Qt::AlignVCenter,
                     fontMetrics().elidedText(caption, Qt::ElideLeft, width() - line - 8));
  }
}

QString HistogramView::describe_bin(double x) const {
  if (layers_.empty()) return {};
  const Histogram& bins = layers_[0].histogram;
  const double share = (x - plot_rect().left()) / plot_rect().width();
  const Int bin = std::clamp<Int>(static_cast<Int>(share * static_cast<double>(bins.counts.size())), 0,
                                  std::ssize(bins.counts) - 1);
  QString text = number_text(edge(bins, bin), 4) + " … " + number_text(edge(bins, bin + 1), 4);
  for (const ValueReport::Layer& layer : layers_)
    text += "<br>" + layer.title.toHtmlEscaped() + ": " + count_text(layer.histogram.counts[bin]);
  return "<nobr>" + text + "</nobr>";
}

bool HistogramView::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto& help = static_cast<const QHelpEvent&>(*event);
  QToolTip::showText(help.globalPos(), describe_bin(help.x()));
  return true;
}

}  // namespace passlens::views
