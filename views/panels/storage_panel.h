#pragma once

#include <QLabel>
#include <QSplitter>
#include <QTreeWidget>

#include "views/panels/storage_chart.h"
#include "views/session/session.h"

namespace passlens::views {

/// The bags after the step that is shown, and beside them the definition and the uses of the selected object.
class StoragePanel : public QSplitter {
  Q_OBJECT

 public:
  explicit StoragePanel(Session& session, QWidget* parent = nullptr);

  bool is_busy() const { return worker_.is_busy(); }
  /// Catches up with the session, unless the panel is out of sight.
  void refresh();

 private:
  struct Reader;

  void show_summary(const StorageMap* map);
  void show_outline(const ObjectOutline& outline);

  Session& session_;
  QLabel* summary_ = new QLabel;
  StorageChart* chart_ = new StorageChart;
  QTreeWidget* outline_ = new QTreeWidget;
  std::shared_ptr<Reader> reader_;
  Worker worker_;
};

class MainWindow;

/// A tab that comes to the front when a model opens under the coco pipeline.
void add_storage_panel(MainWindow& window);

}  // namespace passlens::views
