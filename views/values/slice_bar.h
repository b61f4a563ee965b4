#pragma once

#include <QComboBox>
#include <QGridLayout>
#include <QSpinBox>

#include "core/eval/plane.h"

namespace passlens::views {

/// Chooses a plane of a tensor: the axis of the rows, that of the columns, and an index on each other axis.
class SliceBar : public QWidget {
  Q_OBJECT

 public:
  /// What the view beside it can show at once.
  struct Reach {
    bool chooses_axes = true;
    Int page_size = 0;  ///< Along the rows and the columns, or 0 for all of them.
    bool covers_other_axes = false;
  };

  explicit SliceBar(QWidget* parent = nullptr);

  /// Keeps the plane if the shape is the same as the last time that there was one.
  void offer(const Ints& dims, Reach reach);
  /// Moves the plane so that it holds the element.
  void move_to(Int element);
  const Plane& plane() const { return plane_; }

 Q_SIGNALS:
  /// By the user.
  void moved();

 private:
  void choose_axis(Int& axis, Int& other_axis, Int chosen);
  void turn_to_pages();
  void arrange();

  Plane plane_;
  Reach reach_;
  QGridLayout* grid_ = new QGridLayout(this);
  QComboBox* rows_ = new QComboBox(this);
  QComboBox* columns_ = new QComboBox(this);
  std::vector<QSpinBox*> indices_;  ///< By axis.
};

}  // namespace passlens::views
