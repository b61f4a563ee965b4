#include "views/main_window.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMimeData>
#include <QProgressBar>
#include <QScreen>
#include <QSplitter>
#include <QStatusBar>
#include <QStyle>

#include "core/ir/text.h"
#include "views/graph_pane.h"
#include "views/inspector.h"
#include "views/source_view.h"
#include "views/start_page.h"
#include "views/text.h"
#include "views/timeline.h"
#include "views/value_panel.h"

namespace passlens::views {
namespace {

QString dropped_file(const QDropEvent& event) { return event.mimeData()->urls().value(0).toLocalFile(); }

}  // namespace

MainWindow::MainWindow(Settings settings) : settings_(std::move(settings)), session_(settings_.memory_budget) {
  setWindowTitle("passlens");
  setAcceptDrops(true);
  add_file_menu();
  const QList<QAction*> buttons = add_step_menu();

  auto* start_page = new StartPage(settings_.examples_folder);
  pages_->addWidget(start_page);
  pages_->addWidget(make_debugger_page(buttons));
  auto* centre = new QWidget;
  auto* rows = new QVBoxLayout(centre);
  rows->setContentsMargins({});
  rows->setSpacing(0);
  rows->addWidget(banner_);
  rows->addWidget(pages_, 1);
  setCentralWidget(centre);
  add_docks();
  add_view_menu();
  add_status_bar();
  resize(1600, 960);

  connect(start_page, &StartPage::open_requested, this, &MainWindow::choose_model);
  connect(start_page, &StartPage::example_chosen, this,
          [this](const Path& model) { session_.open({model}, settings_.pipeline); });
  connect(&session_, &Session::opened, this, &MainWindow::show_model);
  connect(&session_, &Session::compiled, this, &MainWindow::show_ending);
  connect(&session_, &Session::failed, this, [this](const QString& message) { banner_->tell(message); });
  connect(&session_, &Session::scene_changed, &camera_, &Camera::show);
}

// The widgets refer to the session and the camera, and so must go first.
MainWindow::~MainWindow() {
  session_.disconnect();
  qDeleteAll(docks_);
  delete takeCentralWidget();
}

QWidget* MainWindow::make_debugger_page(const QList<QAction*>& buttons) {
  auto* page = new QWidget;
  auto* grid = new QGridLayout(page);
  grid->setContentsMargins({});
  grid->setSpacing(4);
  for (const layout::Side side : layout::sides) {
    auto* title = new QLabel(side == layout::before ? tr("<b>Before</b>") : tr("<b>After</b>"));
    title->setContentsMargins(6, 3, 0, 0);
    auto* pane = new GraphPane(side, camera_, session_);
    grid->addWidget(title, 0, side);
    grid->addWidget(pane, 1, side);
    grid->setColumnStretch(side, 1);
    page->setFocusProxy(pane);
  }
  grid->addWidget(new Timeline(session_, buttons), 2, 0, 1, 2);
  return page;
}

void MainWindow::add_docks() {
  const auto add_dock = [this](const QString& title, QWidget* content, Qt::DockWidgetArea area) {
    auto* dock = new QDockWidget(title);
    dock->setObjectName(title);
    dock->setWidget(content);
    addDockWidget(area, dock);
    dock->hide();
    return docks_.emplace_back(dock);
  };
  setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  add_dock(tr("Passes"), steps_, Qt::LeftDockWidgetArea);
  add_dock(tr("Inspector"), new Inspector(session_), Qt::RightDockWidgetArea);
  add_dock(tr("Value"), new ValuePanel(session_), Qt::RightDockWidgetArea);
  add_dock(tr("Rule"), new SourceView(session_), Qt::BottomDockWidgetArea);
}

void MainWindow::add_status_bar() {
  auto* activity = new QLabel;
  activity->setTextFormat(Qt::PlainText);
  auto* progress = new QProgressBar;
  progress->setRange(0, 0);
  progress->setMaximumSize(120, fontMetrics().height());
  auto* stop = new QPushButton(tr("Stop"));
  stop->setMaximumHeight(fontMetrics().height() + 4);
  const std::array<QWidget*, 3> widgets{activity, progress, stop};
  for (QWidget* widget : widgets) {
    statusBar()->addPermanentWidget(widget);
    widget->hide();
  }
  statusBar()->setFixedHeight(fontMetrics().height() + 10);
  connect(stop, &QPushButton::clicked, &session_, &Session::cancel);
  connect(&session_, &Session::noted, statusBar(),
          [this](const QString& message) { statusBar()->showMessage(message, 10000); });
  connect(&session_, &Session::activity_changed, this, [activity, widgets](const QString& what) {
    activity->setText(what);
    for (QWidget* widget : widgets) widget->setVisible(!what.isEmpty());
  });
}

QAction* MainWindow::add_action(QMenu* menu, const QString& text, const QList<QKeySequence>& keys,
                                const std::function<void()>& run, bool needs_model) {
  QAction* action = menu->addAction(text, this, run);
  action->setShortcuts(keys);
  if (!keys.isEmpty())
    action->setToolTip(QString("%1 (%2)").arg(action->toolTip(), keys.front().toString(QKeySequence::NativeText)));
  action->setEnabled(!needs_model);
  if (needs_model) model_actions_.push_back(action);
  return action;
}

void MainWindow::add_file_menu() {
  QMenu* menu = menuBar()->addMenu(tr("&File"));
  add_action(menu, tr("&Open…"), {QKeySequence::Open}, [this] { choose_model(); }, false);
  add_action(menu, tr("&Reload"), {tr("Ctrl+R")},
             [this] { session_.open(session_.debugger()->model()->options, session_.debugger()->options()); });
  add_action(menu, tr("&Export as TFLite…"), {tr("Ctrl+E")}, [this] { choose_export(); });
  menu->addSeparator();
  add_action(menu, tr("&Quit"), {tr("Ctrl+Q")}, [this] { close(); }, false);
}

QList<QAction*> MainWindow::add_step_menu() {
  QMenu* menu = menuBar()->addMenu(tr("&Step"));
  QList<QAction*> buttons;
  const auto add_button = [&](const QString& text, QStyle::StandardPixmap icon, const QList<QKeySequence>& keys,
                              const std::function<void()>& run) {
    buttons.emplace_back(add_action(menu, text, keys, run))->setIcon(style()->standardIcon(icon));
  };
  add_button(tr("To the &Start"), QStyle::SP_MediaSkipBackward, {tr("Home"), tr("Ctrl+Home")},
             [this] { session_.go_to(0); });
  add_button(tr("Pre&vious Pass"), QStyle::SP_MediaSeekBackward,
             {tr("Ctrl+Shift+F10"), tr("Shift+F10"), tr("Ctrl+Left")}, [this] { steps_->previous_pass(); });
  add_button(tr("&Previous Rewrite"), QStyle::SP_ArrowLeft, {tr("Ctrl+Shift+F11"), tr("Left")},
             [this] { session_.go_to(session_.current_step() - 1); });
  add_button(tr("&Next Rewrite"), QStyle::SP_ArrowRight, {tr("F11"), tr("Right")},
             [this] { session_.go_to(session_.current_step() + 1); });
  add_button(tr("Ne&xt Pass"), QStyle::SP_MediaSeekForward, {tr("F10"), tr("Ctrl+Right")},
             [this] { steps_->next_pass(); });
  add_button(tr("To the &End"), QStyle::SP_MediaSkipForward, {tr("End"), tr("Ctrl+End")},
             [this] { session_.go_to(session_.step_count()); });
  add_action(menu, tr("&Finish the Pass"), {tr("Shift+F11")}, [this] { steps_->finish_pass(); });
  menu->addSeparator();
  add_action(menu, tr("S&top Work"), {tr("Shift+F5")}, [this] { session_.cancel(); }, false);
  return buttons;
}

void MainWindow::add_view_menu() {
  constexpr double zoom_step = 1.25;
  QMenu* menu = menuBar()->addMenu(tr("&View"));
  add_action(menu, tr("Zoom &In"), {tr("Ctrl++"), tr("Ctrl+="), tr("Shift+Up")},
             [this] { camera_.zoom_by(zoom_step); });
  add_action(menu, tr("Zoom &Out"), {tr("Ctrl+-"), tr("Shift+Down")}, [this] { camera_.zoom_by(1 / zoom_step); });
  add_action(menu, tr("&Whole Graph"), {tr("Space")}, [this] { camera_.fit_all(); });
  add_action(menu, tr("&Back to the Rewrite"), {tr("Ctrl+0"), tr("Shift+Backspace")}, [this] { camera_.reset(); });
  menu->addSeparator();
  for (const QDockWidget* dock : docks_) {
    menu->addAction(model_actions_.emplace_back(dock->toggleViewAction()));
    dock->toggleViewAction()->setEnabled(false);
  }
}

void MainWindow::choose_model() {
  const QString file =
      QFileDialog::getOpenFileName(this, tr("Open a model"), {}, tr("Models (*.pb *.pbtxt);;All files (*)"));
  if (!file.isEmpty()) session_.open({to_path(file)}, settings_.pipeline);
}

void MainWindow::choose_export() {
  const QString suggestion = qt_path(Path(session_.debugger()->model()->options.file).replace_extension(".tflite"));
  const QString file = QFileDialog::getSaveFileName(this, tr("Export as TFLite"), suggestion, tr("TFLite (*.tflite)"));
  if (!file.isEmpty()) session_.export_model(to_path(file));
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_file(*event).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  session_.open({to_path(dropped_file(*event))}, settings_.pipeline);
  event->acceptProposedAction();
}

void MainWindow::show_model() {
  setWindowTitle(tr("%1 – passlens").arg(qt_path(session_.debugger()->model()->options.file.filename())));
  banner_->hide();
  camera_.clear();
  if (pages_->currentIndex() == 1) return;
  pages_->setCurrentIndex(1);
  pages_->currentWidget()->setFocus();
  for (QAction* action : model_actions_) action->setEnabled(true);
  for (QDockWidget* dock : docks_) dock->show();
  resizeDocks({docks_[1], docks_[2], docks_[3]}, {height() / 2, height() / 2, height() / 4}, Qt::Vertical);
}

void MainWindow::show_ending(const std::vector<NodeVersion>& problems) {
  const Ending& ending = session_.compilation()->ending;
  if (ending.kind != Ending::Kind::finished) {
    const int step = ending.step > 0 ? ending.step : session_.step_count();
    banner_->tell(tr("The pipeline stopped at step %1: %2").arg(step).arg(qt(ending.message)),
                  [this, step] { session_.go_to(step); });
  } else if (!problems.empty()) {
    const NodeData& first = *problems.front();
    const QString others = problems.size() > 1 ? tr(" Nodes with such a mark: %1.").arg(problems.size()) : QString();
    banner_->tell(
        tr("%1: %2. Values from there on are not evaluated.").arg(qt(describe(first)), qt(first.problem)) + others,
        [this, id = first.id] { session_.reveal(id); });
  }
}

}  // namespace passlens::views
