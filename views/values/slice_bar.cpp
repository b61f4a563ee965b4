#include "views/values/slice_bar.h"

namespace passlens::views {

SliceBar::SliceBar(QWidget* parent) : QWidget(parent) {
  grid_->setContentsMargins({});
  grid_->setSpacing(3);
  rows_->setObjectName("rows");
  columns_->setObjectName("columns");
  rows_->setToolTip(tr("The axis that runs down"));
  columns_->setToolTip(tr("The axis that runs across"));
  for (QComboBox* box : {rows_, columns_}) {
    box->setAccessibleName(box->toolTip());
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  }
  connect(rows_, &QComboBox::activated, this,
          [this](int i) { choose_axis(plane_.row_axis, plane_.column_axis, i - 1); });
  connect(columns_, &QComboBox::activated, this,
          [this](int i) { choose_axis(plane_.column_axis, plane_.row_axis, i - 1); });
  hide();
}

void SliceBar::offer(const Ints& dims, Reach reach) {
  if (dims != plane_.dims) plane_ = Plane::likely(dims);
  reach_ = reach;
  turn_to_pages();
}

void SliceBar::move_to(Int element) {
  plane_.origin = unravel(element, plane_.dims);
  turn_to_pages();
}

void SliceBar::choose_axis(Int& axis, Int& other_axis, Int chosen) {
  if (chosen == other_axis && chosen != Plane::no_axis) other_axis = axis;
  axis = chosen;
  turn_to_pages();
  Q_EMIT moved();
}

void SliceBar::turn_to_pages() {
  for (const Int axis : {plane_.row_axis, plane_.column_axis}) {
    if (axis == Plane::no_axis) continue;
    Int& start = plane_.origin[axis];
    start = reach_.page_size > 0 ? start - (start % reach_.page_size) : 0;
  }
  arrange();
}

void SliceBar::arrange() {
  const Int rank = std::ssize(plane_.dims);
  while (std::ssize(indices_) < rank) {
    const std::size_t axis = indices_.size();
    QSpinBox* box = indices_.emplace_back(new QSpinBox(this));
    box->setObjectName(QString("axis %1").arg(axis));
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    box->setKeyboardTracking(false);
    connect(box, &QSpinBox::valueChanged, this, [this, axis](int index) {
      plane_.origin[axis] = index;
      Q_EMIT moved();
    });
  }
  int count = 0;
  const auto place = [&](QWidget* widget, bool is_needed) {
    constexpr int in_a_row = 3;
    grid_->removeWidget(widget);
    widget->setVisible(is_needed);
    if (!is_needed) return;
    grid_->addWidget(widget, count / in_a_row, count % in_a_row);
    ++count;
  };
  for (QComboBox* box : {rows_, columns_}) {
    const QString arrow = box == rows_ ? "↓ " : "→ ";
    box->clear();
    box->addItem(arrow + tr("none"));
    for (Int axis = 0; axis < rank; ++axis) box->addItem(arrow + tr("axis %1 (%2)").arg(axis).arg(plane_.dims[axis]));
    box->setCurrentIndex(static_cast<int>(box == rows_ ? plane_.row_axis : plane_.column_axis) + 1);
    place(box, reach_.chooses_axes && rank > 1);
  }
  for (Int axis = 0; axis < std::ssize(indices_); ++axis) {
    QSpinBox* box = indices_[axis];
    const bool is_shown = axis == plane_.row_axis || axis == plane_.column_axis;
    const Int seen_at_once = is_shown ? reach_.page_size : reach_.covers_other_axes ? 0 : 1;
    place(box, axis < rank && seen_at_once > 0 && plane_.dims[axis] > seen_at_once);
    if (box->isHidden()) continue;
    const QSignalBlocker quiet(box);
    box->setPrefix(!reach_.chooses_axes ? tr("from element ")
                                        : (is_shown ? tr("axis %1 from ") : tr("axis %1 at ")).arg(axis));
    box->setAccessibleName(box->prefix());
    box->setRange(0, static_cast<int>(std::min<Int>(plane_.dims[axis] - 1, std::numeric_limits<int>::max())));
    box->setSingleStep(static_cast<int>(seen_at_once));
    box->setValue(static_cast<int>(plane_.origin[axis]));
  }
  setVisible(count > 0);
}

}  // namespace passlens::views
