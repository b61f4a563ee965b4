#pragma once

#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QStackedWidget>
#include <QTimer>

#include "core/teaching/marking.h"
#include "views/course/lua_editor.h"
#include "views/session/saver.h"

namespace passlens::views {

/// A student's rules, and how they do on each graph of an exercise. It marks them whenever the typing pauses.
class ExercisePanel : public QWidget {
  Q_OBJECT

 public:
  explicit ExercisePanel(QWidget* parent = nullptr);

  /// Starts from what is saved in `own_file`, or else from the exercise's starting file.
  void open(std::shared_ptr<const teaching::Exercise> exercise, const QString& answer, const Path& own_file);
  void close_exercise();
  /// Null if none is open.
  const teaching::Exercise* exercise() const { return exercise_.get(); }
  std::string text() const { return editor_->toPlainText().toStdString(); }
  bool is_busy() const { return pause_.isActive() || worker_.is_busy(); }

  bool is_saved() const { return !exercise_ || text() == saved_text_; }
  bool save();
  /// Asks about text that is not saved. False if the user wants to stay.
  bool may_leave();
  void start_over();
  void toggle_answer();
  /// Writes the rules and a report into a student's folder.
  void hand_in(const Path& folder);

 Q_SIGNALS:
  /// The text has changed, and runs without an error.
  void rules_changed();
  void case_chosen(const passlens::teaching::Case& chosen, const passlens::teaching::CaseMark& mark);
  void hand_in_requested();
  void save_requested(const passlens::Path& path, const passlens::views::Saver::Write& write);
  void noted(const QString& message);
  void failed(const QString& message);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void follow_typing();
  void start_marking();
  void show_marks();
  void show_remark();
  void choose_case();

  std::shared_ptr<const teaching::Exercise> exercise_;
  Path own_file_;
  std::string saved_text_;
  std::string seen_text_;
  teaching::Marks marks_;
  LuaEditor* editor_ = new LuaEditor;
  LuaEditor* answer_ = new LuaEditor;
  QStackedWidget* editors_ = new QStackedWidget;
  QPushButton* save_ = new QPushButton(tr("Save"));
  QPushButton* reveal_ = new QPushButton;
  QLabel* verdict_ = new QLabel;
  QListWidget* cases_ = new QListWidget;
  QLabel* remark_ = new QLabel;
  QTimer pause_;
  Worker worker_;
};

}  // namespace passlens::views
