#include "views/window/main_window.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QMimeData>
#include <QStatusBar>

#include "core/ir/text.h"
#include "views/canvas/graph_pane.h"
#include "views/canvas/region_bar.h"
#include "views/compare/comparing.h"
#include "views/course/course.h"
#include "views/panels/inspector.h"
#include "views/panels/storage_panel.h"
#include "views/steps/timeline.h"
#include "views/style/text.h"
#include "views/values/inputs_panel.h"
#include "views/values/value_panel.h"
#include "views/window/activity_bar.h"
#include "views/window/debugging.h"
#include "views/window/start_page.h"
#include "views/window/view_menu.h"

namespace passlens::views {
namespace {

QString dropped_file(const QDropEvent& event) { return event.mimeData()->urls().value(0).toLocalFile(); }

}  // namespace

MainWindow::MainWindow(Settings settings) : settings_(std::move(settings)), session_(settings_.memory_budget) {
  setWindowTitle("passlens");
  setAcceptDrops(true);

  auto* start_page = new StartPage(settings_.examples_folder);
  pages_->addWidget(start_page);
  pages_->addWidget(make_debugger_page());
  auto* centre = new QWidget;
  auto* rows = new QVBoxLayout(centre);
  rows->setContentsMargins({});
  rows->setSpacing(0);
  rows->addWidget(banner_);
  rows->addWidget(pages_, 1);
  setCentralWidget(centre);
  add_docks();
  add_status_bar();
  add_looking(*this);
  add_comparing(*this);
  resize(1600, 960);

  connect(start_page, &StartPage::open_requested, &menus_, &Menus::choose_model);
  connect(start_page, &StartPage::example_chosen, this, [this](const Path& model, const Path& rules) {
    session_.open({model}, {.rule_files = rules.empty() ? std::vector<Path>() : std::vector{rules}});
  });
  connect(&menus_, &Menus::file_chosen, this, &MainWindow::open_file);
  connect(&session_, &Session::finding_shown, this, &MainWindow::show_finding);
  connect(&session_, &Session::concluded, this, [this](const QString& message) { banner_->tell(message); });
  connect(&session_, &Session::opened, this, &MainWindow::show_model);
  connect(&session_, &Session::compiled, this, &MainWindow::show_ending);
  connect(&session_, &Session::failed, this, [this](const QString& message) { banner_->warn(message); });
  connect(&session_, &Session::scene_changed, &camera_, &Camera::show);
  add_storage_panel(*this);
  add_values_menu(*this);
  new Course(*this, settings_.examples_folder / ".." / "lessons");
}

// The widgets refer to the session and the camera, and so must go first.
MainWindow::~MainWindow() {
  session_.disconnect();
  qDeleteAll(docks_);
  delete takeCentralWidget();
}

QWidget* MainWindow::make_debugger_page() {
  auto* page = new QWidget;
  auto* grid = new QGridLayout(page);
  grid->setContentsMargins({});
  grid->setSpacing(4);
  auto* regions = new RegionBar(session_, camera_, menus_);
  grid->addWidget(regions, 0, 0, 1, 2);
  for (const layout::Side side : layout::sides) {
    auto* title = new QLabel(side == layout::before ? tr("<b>Before</b>") : tr("<b>After</b>"));
    title->setContentsMargins(6, 3, 0, 0);
    auto* pane = new GraphPane(side, camera_, session_);
    regions->watch(*pane, side);
    grid->addWidget(title, 1, side);
    grid->addWidget(pane, 2, side);
    grid->setColumnStretch(side, 1);
    page->setFocusProxy(pane);
  }
  auto* divider = new QFrame;
  divider->setFrameStyle(QFrame::VLine | QFrame::Plain);
  divider->setForegroundRole(QPalette::Mid);
  divider->setFixedWidth(1);
  grid->addWidget(divider, 1, layout::after, 2, 1, Qt::AlignLeft);
  grid->addWidget(new Timeline(session_, menus_.stepping_actions()), 3, 0, 1, 2);
  return page;
}

QDockWidget* MainWindow::add_panel(const Panel& panel) {
  auto* dock = new QDockWidget(panel.title);
  dock->setObjectName(panel.title);
  dock->setWidget(panel.content);
  const bool is_at_bottom = panel.area == Qt::BottomDockWidgetArea;
  // Its tab is title enough, and the room is needed.
  if (is_at_bottom || panel.area == Qt::LeftDockWidgetArea) dock->setTitleBarWidget(new QWidget);
  const auto beside = std::ranges::find_if(docks_, [&](QDockWidget* other) {
    return other->objectName() == panel.tab_beside || (is_at_bottom && dockWidgetArea(other) == panel.area);
  });
  addDockWidget(panel.area, dock);
  if (beside != docks_.end()) tabifyDockWidget(*beside, dock);
  dock->hide();
  menus_.add(menus_.menu(tr("&Panels")), panel.title, {panel.key}, [this, dock, panel] {
    if (dock->isAncestorOf(focusWidget()) && !dock->visibleRegion().isEmpty()) {
      dock->hide();
      pages_->currentWidget()->setFocus();
      return;
    }
    show_panel(panel.title);
    panel.content->setFocus();
  });
  if (panel.opens_with_model) first_docks_.push_back(dock);
  return docks_.emplace_back(dock);
}

void MainWindow::show_panel(const QString& title) {
  auto* dock = findChild<QDockWidget*>(title);
  dock->show();
  dock->raise();
}

void MainWindow::add_docks() {
  setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
  add_debugging(*this, steps_);
  add_panel({tr("Inspector"), new Inspector(session_), Qt::RightDockWidgetArea});
  add_panel({tr("Value"), new ValuePanel(session_), Qt::RightDockWidgetArea});
}

void MainWindow::add_status_bar() {
  auto* activity = new ActivityBar(*statusBar());
  connect(activity, &ActivityBar::stop_requested, &session_, &Session::cancel);
  connect(&session_, &Session::activity_changed, activity, &ActivityBar::show_activity);
  connect(&session_, &Session::noted, statusBar(),
          [this](const QString& message) { statusBar()->showMessage(message, 10000); });
  auto* since_last_run = new QLabel;
  statusBar()->insertPermanentWidget(0, since_last_run);
  connect(&session_, &Session::opened, since_last_run, &QLabel::clear);
  connect(&session_, &Session::runs_compared, since_last_run, [since_last_run](const RunDifference& difference) {
    since_last_run->setText(
        tr("Rewrites since the last run: %1 gone, %2 new").arg(difference.gone.size()).arg(difference.added.size()));
  });
}

void MainWindow::open_file(const Path& path) {
  const bool is_rules = suffix_of(path) == ".lua" || is_plugin(path);
  const bool is_inputs = InputsPanel::takes(path);
  if (std::error_code ignored; is_directory(path, ignored)) {
    session_.findChild<Course*>()->open(path);
  } else if (!is_rules && !is_inputs) {
    session_.open({path}, settings_.pipeline);
  } else if (session_.debugger() == nullptr) {
    banner_->warn(tr("Open a model first, and then add rules or inputs to it."));
  } else if (is_inputs) {
    findChild<InputsPanel*>()->take_file(path);
  } else {
    PipelineOptions options = session_.debugger()->options();
    std::erase(options.rule_files, path);
    options.rule_files.push_back(path);
    session_.run_again(std::move(options));
  }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_file(*event).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  open_file(to_path(dropped_file(*event)));
  event->acceptProposedAction();
}

void MainWindow::show_model(bool is_same_model) {
  setWindowTitle(tr("%1 – passlens").arg(qt_path(session_.debugger()->model()->options.file.filename())));
  banner_->hide();
  if (!is_same_model) camera_.clear();
  if (pages_->currentIndex() == 1) return;
  pages_->setCurrentIndex(1);
  pages_->currentWidget()->setFocus();
  for (QDockWidget* dock : first_docks_) dock->show();
  const auto dock = [this](const QString& title) { return findChild<QDockWidget*>(title); };
  for (const QString& title : {tr("Passes"), tr("History"), tr("Rule")}) dock(title)->raise();
  resizeDocks({dock(tr("Inspector")), dock(tr("Value")), dock(tr("Rule")), dock(tr("Passes")), dock(tr("History"))},
              {height() / 2, height() / 2, height() / 5, height() * 3 / 5, height() / 3}, Qt::Vertical);
  const int letter = fontMetrics().averageCharWidth();
  if (dock(tr("Lesson"))->isHidden()) {
    resizeDocks({dock(tr("Passes")), dock(tr("Inspector"))},
                {std::min(width() / 5, 48 * letter), std::min(width() / 4, 64 * letter)}, Qt::Horizontal);
  }
}

void MainWindow::show_ending(const std::vector<NodeVersion>& problems) {
  const Ending& ending = session_.compilation()->ending;
  if (!session_.report().findings.empty()) return;  // A recording opens on its finding.
  if (ending.kind != Ending::Kind::finished) {
    const int step = ending.step > 0 ? ending.step : session_.step_count();
    banner_->warn(tr("The pipeline did not finish. Step %1: %2").arg(step).arg(qt(ending.message)),
                  [this, step] { session_.go_to(step); });
  } else if (!problems.empty()) {
    const NodeData& first = *problems.front();
    const QString others = problems.size() > 1 ? tr(" Nodes with such a mark: %1.").arg(problems.size()) : QString();
    banner_->warn(
        tr("%1: %2. Values from there on are not evaluated.").arg(qt(describe(first)), qt(first.problem)) + others,
        [this, id = first.id] { session_.reveal(id); });
  }
}

void MainWindow::show_finding(const triage::Finding& finding) {
  QStringList lines;
  for (const std::string& line : finding.explanation()) lines << qt(line);
  banner_->warn(tr("Step %1, %2: %3").arg(finding.step).arg(qt(session_.step(finding.step).rule), lines.join(' ')));
}

}  // namespace passlens::views
