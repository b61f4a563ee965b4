#pragma once

#include <QLineEdit>

#include "views/window/main_window.h"

namespace passlens::views {

/// The tree of steps, with its filter above it, and beneath it how the user's own rules have fared.
class StepsPanel : public QWidget {
  Q_OBJECT

 public:
  StepsPanel(MainWindow& window, StepTree* tree);

 private:
  QList<QAction*> add_actions();
  void filter_by_selection(bool is_on);
  void apply_filter();
  void report_on_user_rules();

  MainWindow& window_;
  Session& session_;
  Worker& worker_;
  StepTree* tree_;
  QLineEdit* text_ = new QLineEdit;
  QLabel* filter_note_;
  QLabel* user_rules_;
  QAction* by_selection_ = nullptr;
  std::optional<Watch> touching_;
  std::vector<Tally::Example> examples_;  ///< By the number in their link.
};

}  // namespace passlens::views
