#pragma once

#include <QTreeView>

#include "views/step_tree_model.h"

namespace passlens::views {

/// The tree of phases, passes and steps, which follows the session and leads it.
class StepTree : public QTreeView {
  Q_OBJECT

 public:
  explicit StepTree(Session& session, QWidget* parent = nullptr);

  /// To the first step of the next pass.
  void next_pass();
  /// To the first step of this pass, or from there to the first of the one before.
  void previous_pass();
  /// To the last step of this pass, or from there to the last of the next.
  void finish_pass();

  QSize sizeHint() const override { return {290, 400}; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

 private:
  void follow_session();

  Session& session_;
  StepTreeModel model_;
  QPersistentModelIndex opened_pass_;  ///< The one that was expanded only to show the current step.
  bool is_leading_ = false;
};

}  // namespace passlens::views
