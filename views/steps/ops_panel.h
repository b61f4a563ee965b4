#pragma once

#include <QTreeWidget>

#include "core/debugger/op_counts.h"
#include "views/window/main_window.h"

namespace passlens::views {

/// How many of each op the file has, and the result: of this run, and of the one before it.
class OpsPanel : public QTreeWidget {
  Q_OBJECT

 public:
  explicit OpsPanel(MainWindow& window);

 Q_SIGNALS:
  /// The total and the largest changes, in a sentence.
  void summarized(const QString& summary);

 private:
  void show_counts(const OpCounts& in_file, const OpCounts& in_result);

  Session& session_;
  Worker& worker_;
  std::optional<OpCounts> last_result_;
};

}  // namespace passlens::views
