#pragma once

#include <QMainWindow>

#include "views/canvas/camera.h"
#include "views/session/session.h"
#include "views/steps/step_tree.h"

namespace passlens::views {

/// The window's menus, and so its keys.
class Menus : public QObject {
  Q_OBJECT

 public:
  Menus(QMainWindow& window, Session& session, Camera& camera, StepTree& steps);

  /// The menu that has this title, such as "&View". One that is not there yet is added at the end of the bar.
  QMenu* menu(const QString& title);
  /// An action that `needs_model` is disabled until one is open.
  QAction* add(QMenu* menu, const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run,
               bool needs_model = true);

  /// Those that the timeline shows as buttons.
  const QList<QAction*>& stepping_actions() const { return stepping_actions_; }
  void choose_model();

 Q_SIGNALS:
  /// A model, its inputs, or a file of rules.
  void file_chosen(const passlens::Path& path);

 private:
  void add_file_menu();
  void add_step_menu(StepTree& steps);
  void add_check_menu();
  void add_view_menu(Camera& camera);
  void choose_file(const QString& title, const QString& filter);
  /// Empty if the user cancels.
  Path choose_output(const QString& title, const char* suffix);

  QMainWindow& window_;
  Session& session_;
  QList<QAction*> stepping_actions_;
  QList<QAction*> model_actions_;
};

}  // namespace passlens::views
