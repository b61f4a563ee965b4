#pragma once

#include <QTreeWidget>

#include "core/debugger/node_history.h"
#include "views/window/main_window.h"

namespace passlens::views {

/// What each step did to the selected node, from the file to the end. A step that made a node opens to show what from.
class HistoryPanel : public QWidget {
  Q_OBJECT

 public:
  explicit HistoryPanel(MainWindow& window);

 private:
  void request();
  void show_history(NodeHistory history);
  void add_event(QTreeWidgetItem& parent, const NodeHistory::Event& event);
  void add_origins(QTreeWidgetItem* item);
  void mark_current();
  void go_to(const QTreeWidgetItem* item);

  Session& session_;
  Worker& worker_;
  QLabel* heading_;
  QTreeWidget* events_ = new QTreeWidget;
  ValueId subject_;
  NodeHistory history_;
};

}  // namespace passlens::views
