#pragma once

#include <QComboBox>
#include <QLineEdit>
#include <QStringListModel>
#include <QTreeWidget>

#include "views/steps/breakpoints.h"
#include "views/steps/timeline.h"
#include "views/window/main_window.h"

namespace passlens::views {

/// The list of breakpoints, a line to add one by name, and the actions that set them and run to them.
class BreakpointsPanel : public QWidget {
  Q_OBJECT

 public:
  BreakpointsPanel(MainWindow& window, StepTree& steps, Timeline& timeline);

 private:
  void add_actions();
  Breakpoint::Kind typed_kind() const { return static_cast<Breakpoint::Kind>(kind_->currentIndex()); }
  void offer_subjects();
  void add_typed();
  /// On what is shown or selected.
  void toggle_here(Breakpoint::Kind kind);
  /// On whatever the user has pointed at last.
  void toggle_at_focus();
  void refresh();

  MainWindow& window_;
  Session& session_;
  StepTree& steps_;
  Timeline& timeline_;
  Worker& worker_;
  Breakpoints* breakpoints_;
  QComboBox* kind_ = new QComboBox;
  QLineEdit* subject_ = new QLineEdit;
  QStringListModel* subjects_ = new QStringListModel(this);
  QTreeWidget* list_ = new QTreeWidget;
  QAction* continue_ = nullptr;
};

}  // namespace passlens::views
