#pragma once

#include <QComboBox>

#include "views/steps/ops_panel.h"
#include "views/steps/pipeline_tree.h"
#include "views/window/main_window.h"

namespace passlens::views {

/// The pipeline's tree, the actions that edit it, and what they did to the result.
class PipelinePanel : public QWidget {
  Q_OBJECT

 public:
  PipelinePanel(MainWindow& window, const OpsPanel& ops);

 private:
  QList<QAction*> add_actions(MainWindow& window);
  void take_new_run(bool is_same_model);
  void copy_command();

  Session& session_;
  PipelineTree* tree_;
  QComboBox* name_ = new QComboBox;
  QAction* undo_ = nullptr;
  std::vector<PipelineOptions> runs_;  ///< With the rules as they are now. The last is the current one.
  std::string rule_texts_;
};

}  // namespace passlens::views
