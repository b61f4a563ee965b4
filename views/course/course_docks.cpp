#include "views/course/course.h"

namespace passlens::views {

QList<QDockWidget*> Course::docks_beside(QDockWidget* own) const {
  QList<QDockWidget*> docks = window_.findChildren<QDockWidget*>();
  docks.removeIf([&](QDockWidget* dock) {
    return dock->isHidden() || dock->isFloating() || dock == lesson_dock_ || dock == exercise_dock_ ||
           window_.dockWidgetArea(dock) != window_.dockWidgetArea(own);
  });
  return docks;
}

void Course::make_room_for_lesson() {
  auto* passes = window_.findChild<QDockWidget*>(tr("Passes"));
  for (QDockWidget* dock : docks_beside(lesson_dock_)) {
    if (dock != passes && !window_.tabifiedDockWidgets(passes).contains(dock)) set_aside_.push_back(dock);
  }
  for (QDockWidget* dock : set_aside_) dock->hide();
  window_.show_panel(lesson_dock_->objectName());
  const int letter = window_.fontMetrics().horizontalAdvance('x');
  window_.resizeDocks({lesson_dock_}, {std::clamp(window_.width() / 4, 40 * letter, 66 * letter)}, Qt::Horizontal);
  window_.resizeDocks({passes, lesson_dock_}, {window_.height() / 3, window_.height() * 2 / 3}, Qt::Vertical);
}

void Course::arrange_docks(bool has_editor) {
  const int letter = window_.fontMetrics().horizontalAdvance('x');
  const bool had_editor = !exercise_dock_->isHidden();
  if (lesson_dock_->isHidden()) make_room_for_lesson();
  if (!has_editor) give_back_docks();
  if (!has_editor || had_editor) return;
  // The editor needs the height of its side, and shares that with the values only on a tall screen.
  const bool is_tall = window_.height() > 60 * window_.fontMetrics().height();
  auto* values = window_.findChild<QDockWidget*>(tr("Value"));
  for (QDockWidget* dock : docks_beside(exercise_dock_)) {
    displaced_.push_back(dock);
    displaced_heights_.push_back(dock->height());
  }
  window_.show_panel(exercise_dock_->objectName());
  for (QDockWidget* dock : displaced_) dock->setVisible(is_tall && dock == values);
  window_.resizeDocks({exercise_dock_}, {std::min(window_.width() * 3 / 8, 86 * letter)}, Qt::Horizontal);
  if (is_tall)
    window_.resizeDocks({values, exercise_dock_}, {window_.height() / 4, window_.height() * 3 / 4}, Qt::Vertical);
}

void Course::give_back_docks() {
  for (QDockWidget* dock : displaced_) dock->show();
  exercise_dock_->hide();
  if (displaced_.empty()) return;
  window_.resizeDocks({displaced_[0]}, {window_.width() * 2 / 7}, Qt::Horizontal);
  window_.resizeDocks(std::exchange(displaced_, {}), std::exchange(displaced_heights_, {}), Qt::Vertical);
}

}  // namespace passlens::views
