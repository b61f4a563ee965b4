#pragma once

#include <QDockWidget>

#include "views/course/exercise_panel.h"
#include "views/course/lesson_panel.h"
#include "views/window/main_window.h"

namespace passlens::views {

/// Leads the window through lessons: it sets each page up, follows its links, and keeps the menu Learn.
class Course : public QObject {
  Q_OBJECT

 public:
  Course(MainWindow& window, const Path& bundled_lessons);

  /// A lesson, or a folder of lessons, which then join the menu.
  void open(const Path& folder);
  void turn(int by);
  void follow_link(const QString& kind, const QString& target);
  void hand_in(const Path& folder);
  /// Reduces the finding that is shown, into a student's folder.
  void hand_in_counterexample(const Path& folder);
  bool is_busy() const { return arrival_ || exercise_->is_busy(); }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  // course_menu.cpp
  void add_menu();
  void list_lessons(const std::vector<Path>& folders);
  void ask_and_hand_in(void (Course::*write)(const Path&));

  // course.cpp
  void open_lesson(const Path& folder);
  bool close_lesson();
  Path next_lesson() const;
  void show_page(int number);
  void load(const teaching::Setup& setup, std::function<void()> on_arrival);
  void show_case(const teaching::Case& chosen, const teaching::CaseMark& mark);
  void run_edited_rules();
  void go_to_step(const QString& step);
  void select(const QString& name);

  // course_docks.cpp
  QList<QDockWidget*> docks_beside(QDockWidget* own) const;
  void make_room_for_lesson();
  void arrange_docks(bool has_editor);
  void give_back_docks();

  MainWindow& window_;
  Session& session_;
  LessonPanel* pages_ = new LessonPanel;
  ExercisePanel* exercise_ = new ExercisePanel;
  QDockWidget* lesson_dock_;
  QDockWidget* exercise_dock_;
  QList<QDockWidget*> set_aside_;  ///< For the lesson.
  QList<QDockWidget*> displaced_;  ///< By the editor.
  QList<int> displaced_heights_;
  QMenu* lessons_menu_ = nullptr;
  std::vector<Path> listed_;
  std::optional<teaching::Lesson> lesson_;
  int page_ = 0;
  teaching::Setup loaded_;
  std::function<void()> arrival_;  ///< What to do once the model that was asked for has compiled.
  Path hand_in_folder_;
};

}  // namespace passlens::views
