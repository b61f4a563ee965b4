#pragma once

#include <QMainWindow>
#include <QStackedWidget>

#include "views/banner.h"
#include "views/camera.h"
#include "views/session.h"
#include "views/step_tree.h"

namespace passlens::views {

class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  struct Settings {
    Path examples_folder;
    PipelineOptions pipeline = {};  ///< For every model that is opened.
    std::size_t memory_budget = std::size_t{1} << 30U;
  };

  explicit MainWindow(Settings settings);
  MainWindow(const MainWindow&) = delete;
  MainWindow& operator=(const MainWindow&) = delete;
  ~MainWindow() override;

  Session& session() { return session_; }
  Camera& camera() { return camera_; }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QWidget* make_debugger_page(const QList<QAction*>& buttons);
  void add_docks();
  void add_status_bar();
  void add_file_menu();
  QList<QAction*> add_step_menu();
  void add_view_menu();
  QAction* add_action(QMenu* menu, const QString& text, const QList<QKeySequence>& keys,
                      const std::function<void()>& run, bool needs_model = true);

  void choose_model();
  void choose_export();
  void show_model();
  void show_ending(const std::vector<NodeVersion>& problems);

  Settings settings_;
  Session session_;
  Camera camera_;
  Banner* banner_ = new Banner;
  QStackedWidget* pages_ = new QStackedWidget;
  StepTree* steps_ = new StepTree(session_);
  QList<QDockWidget*> docks_;
  QList<QAction*> model_actions_;
};

}  // namespace passlens::views
