#pragma once

#include <QTreeWidget>

#include "views/session.h"

namespace passlens::views {

/// A tick for each knob, and for each skipped step. Changing one runs the pipeline again.
class KnobsPanel : public QTreeWidget {
  Q_OBJECT

 public:
  explicit KnobsPanel(Session& session, QWidget* parent = nullptr);

 private:
  void refresh();
  void apply(const QTreeWidgetItem* item);

  Session& session_;
};

}  // namespace passlens::views
