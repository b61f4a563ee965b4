#pragma once

#include <QLabel>
#include <QTreeView>

#include "views/steps/step_tree_model.h"

namespace passlens::views {

/// The tree of phases, passes and steps, which follows the session and leads it. A row that holds several steps, or
/// several rows, shows them as one. Stepping keeps to the steps that are listed.
class StepTree : public QTreeView {
  Q_OBJECT

 public:
  explicit StepTree(Session& session, QWidget* parent = nullptr);

  StepTreeModel& steps() { return model_; }

  /// From a range, into its first step.
  void next_rewrite();
  void previous_rewrite();
  /// To the first step of the next pass.
  void next_pass();
  /// To the first step of this pass, or from there to the first of the one before.
  void previous_pass();
  /// To the last step of this pass, or from there to the last of the next.
  void finish_pass();

  QSize sizeHint() const override { return {fontMetrics().averageCharWidth() * 47, 400}; }

 protected:
  void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;

 private:
  /// The first listed step from `step` on. Without one, the last of all, or with a filter the one that is shown.
  int listed_from(int step) const;
  /// The last listed step up to `step`. Without one, step 0, or with a filter the one that is shown.
  int listed_up_to(int step) const;
  int next_listed() const;
  StepRange pass_of(int step) const;
  void open_rows();
  void follow_session();

  Session& session_;
  StepTreeModel model_;
  QLabel* empty_note_ = nullptr;
  QPersistentModelIndex opened_pass_;  ///< The one that was expanded only to show the current step.
  bool is_leading_ = false;
};

}  // namespace passlens::views
