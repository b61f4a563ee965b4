#pragma once

#include <QSlider>

#include "views/session/session.h"

namespace passlens::views {

/// A slider over the steps, with a dot above each breakpoint's stop, a cross above each finding, and a bar under the
/// range that is shown.
class Scrubber : public QSlider {
 public:
  explicit Scrubber(const Session& session);

  void mark_stops(std::vector<int> stops);
  QSize sizeHint() const override { return QSlider::sizeHint() + QSize(0, 12); }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  const Session& session_;
  std::vector<int> stops_;
};

}  // namespace passlens::views
