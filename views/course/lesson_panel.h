#pragma once

#include <QLabel>
#include <QPushButton>
#include <QTextBrowser>

#include "core/teaching/lesson.h"

namespace passlens::views {

/// One page of a lesson, and the buttons that turn it.
class LessonPanel : public QWidget {
  Q_OBJECT

 public:
  explicit LessonPanel(QWidget* parent = nullptr);

  void show_page(const teaching::Lesson& lesson, int number, bool has_next_lesson);

 Q_SIGNALS:
  /// By -1 or 1, or by 0 to set the same page up again.
  void turned(int by);
  /// A link such as `step:3`, taken apart at the colon.
  void link_followed(const QString& kind, const QString& target);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void render_page();
  void follow(const QUrl& link);

  teaching::Page page_;
  std::set<int> revealed_;
  QTextBrowser* text_ = new QTextBrowser;
  QLabel* title_ = new QLabel;
  QLabel* place_ = new QLabel;
  QPushButton* back_ = new QPushButton(tr("‹ Back"));
  QPushButton* next_ = new QPushButton;
};

}  // namespace passlens::views
