#pragma once

#include <QTreeWidget>

#include "views/session/session.h"

namespace passlens::views {

/// The pipeline's phases and passes in their order, with a tick for each knob, skip and step by hand. Any change runs
/// the pipeline again.
class PipelineTree : public QTreeWidget {
  Q_OBJECT

 public:
  explicit PipelineTree(Session& session, QWidget* parent = nullptr);

  /// Moves the current pass one place, which at the end of its phase is into the next phase.
  void move_current(bool goes_down);
  /// Of the current phase.
  void switch_strategy();

 protected:
  void dropEvent(QDropEvent* event) override;

 private:
  /// The phase that an item is or lies in, and the pass if there is one.
  struct Place {
    const Phase* phase = nullptr;
    const Pass* pass = nullptr;
  };

  Place place_of(const QTreeWidgetItem* item) const;
  void refresh();
  void add_interventions();
  void add_pass(QTreeWidgetItem& phase, const Pass& pass);
  void take_tick(const QTreeWidgetItem* item);
  void move(Place from, Place to, bool goes_after);
  /// Any change to the pipeline numbers its steps anew.
  void run_changed(PipelineOptions options);

  Session& session_;
  QStringList wanted_path_;  ///< Of the item that is to be current after the next run.
};

}  // namespace passlens::views
