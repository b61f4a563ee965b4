#pragma once

#include <QTreeWidget>

#include "core/debugger/watch.h"
#include "views/window/main_window.h"

namespace passlens::views {

/// Values that are computed again at every step, under whatever node gives them there.
class WatchPanel : public QTreeWidget {
  Q_OBJECT

 public:
  explicit WatchPanel(MainWindow& window);

 private:
  void add_selected();
  void remove_current();
  int current_row() const;
  void request();
  void show_reading(int row, const WatchReading& reading);

  Session& session_;
  Worker& worker_;
  Path model_file_;
  std::vector<Watch> watches_;
  std::shared_ptr<std::optional<Values>> values_;  ///< Filled and used only by the worker.
};

}  // namespace passlens::views
