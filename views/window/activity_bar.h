#pragma once

#include <QLabel>
#include <QStatusBar>

namespace passlens::views {

/// The end of a status bar, which says what work is going on and offers to stop it.
class ActivityBar : public QWidget {
  Q_OBJECT

 public:
  explicit ActivityBar(QStatusBar& bar);

  /// Hides if there is none.
  void show_activity(const QString& what);

 Q_SIGNALS:
  void stop_requested();

 private:
  QLabel* activity_ = new QLabel;
};

}  // namespace passlens::views
