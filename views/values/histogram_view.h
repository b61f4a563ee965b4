#pragma once

#include <QWidget>

#include "views/values/value_report.h"

namespace passlens::views {

/// The histogram of one layer as bars, and that of a second, which has the same bins, as a line over them.
class HistogramView : public QWidget {
  Q_OBJECT

 public:
  explicit HistogramView(QWidget* parent = nullptr);

  void show_layers(std::vector<ValueReport::Layer> layers);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  QRectF plot_rect() const;
  QString describe_bin(double x) const;

  std::vector<ValueReport::Layer> layers_;
};

}  // namespace passlens::views
