#pragma once

#include <QListView>

#include "core/debugger/step_diff.h"
#include "views/window/main_window.h"

namespace passlens::views {

class DiffModel;

/// What is shown, as a difference in the text form. Choosing a line selects its node, and selecting a node marks its
/// lines.
class DiffPanel : public QListView {
  Q_OBJECT

 public:
  explicit DiffPanel(MainWindow& window);

 protected:
  void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

 private:
  void request();
  void copy();
  void follow_selection();

  Session& session_;
  Worker& worker_;
  DiffModel* lines_;
  bool is_following_ = false;
};

}  // namespace passlens::views
