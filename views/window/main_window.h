#pragma once

#include <QDockWidget>
#include <QMainWindow>
#include <QStackedWidget>

#include "views/window/banner.h"
#include "views/window/menus.h"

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
  Menus& menus() { return menus_; }
  Banner& banner() { return *banner_; }

  struct Panel {
    QString title;  ///< Also the object name of its dock.
    QWidget* content = nullptr;
    /// Panels at the bottom are tabs of one dock. Those at a side stand above each other.
    Qt::DockWidgetArea area = Qt::BottomDockWidgetArea;
    QString tab_beside = {};  ///< The title of a panel whose place it shares.
    QKeySequence key = {};
    bool opens_with_model = true;  ///< Otherwise it waits for `show_panel`.
  };
  /// Docks the panel, and lists it in the menu Panels.
  QDockWidget* add_panel(const Panel& panel);
  /// Opens the panel and brings it to the front.
  void show_panel(const QString& title);

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QWidget* make_debugger_page();
  void add_docks();
  void add_status_bar();

  void open_file(const Path& path);
  void show_model(bool is_same_model);
  void show_ending(const std::vector<NodeVersion>& problems);
  void show_finding(const triage::Finding& finding);

  Settings settings_;
  Session session_;
  Camera camera_;
  Banner* banner_ = new Banner;
  QStackedWidget* pages_ = new QStackedWidget;
  StepTree* steps_ = new StepTree(session_);
  QList<QDockWidget*> docks_;
  QList<QDockWidget*> first_docks_;  ///< Those that open with the first model.
  Menus menus_{*this, session_, camera_, *steps_};
};

}  // namespace passlens::views
