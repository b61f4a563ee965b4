#pragma once

#include <QSettings>

#include "views/window/main_window.h"

namespace passlens::views {

/// Restores each tick in the window's menus that has an object name, and from then on remembers what the user chooses.
void remember_ticks(QWidget& window, QSettings& settings);

/// Restores, and from then on remembers, a window's size, docks, recent files and ticks. A window without one neither
/// reads nor writes any settings.
class Preferences : public QObject {
 public:
  /// Before the window is shown, and before it opens a model.
  Preferences(MainWindow& window, QSettings& settings);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void note_model(bool is_same_model);
  void list_recent_files();

  MainWindow& window_;
  QSettings& settings_;
  QMenu* recent_;
  bool has_docks_ = false;
};

}  // namespace passlens::views
