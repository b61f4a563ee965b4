#include "views/compare/comparison_window.h"

#include <fmt/ranges.h>

#include <QDockWidget>
#include <QDropEvent>
#include <QMimeData>
#include <QSplitter>
#include <QStatusBar>

#include "core/ir/text.h"
#include "views/compare/comparison_menus.h"
#include "views/compare/error_paint.h"
#include "views/style/text.h"
#include "views/window/activity_bar.h"

namespace passlens::views {
namespace {

using pairing::Pair;
using pairing::Report;

Path dropped_tensors(const QDropEvent& event) {
  const Path file = to_path(event.mimeData()->urls().value(0).toLocalFile());
  return suffix_of(file) == ".npz" ? file : Path();
}

QString unknown_ops_of(const Report& report) {
  QStringList lines;
  for (std::size_t side = 0; side < 2; ++side) {
    const pairing::Subject& subject = *report.subjects[side];
    std::vector<std::string> nodes;
    for (const ValueId value : subject.values()) {
      const NodeData& node = subject.graph()[value.node];
      if (!node.problem.empty() && value.result == 0 && !subject.at(value).is_given) nodes.push_back(describe(node));
    }
    if (nodes.empty()) continue;
    lines << ComparisonWindow::tr("In %1, these cannot be evaluated, and need saved tensors to stand in: %2%3.")
                 .arg(qt(pairing::letters[side]), qt(fmt::format("{}", fmt::join(nodes | std::views::take(3), ", "))),
                      nodes.size() > 3 ? ComparisonWindow::tr(" and %1 more").arg(nodes.size() - 3) : "");
  }
  return lines.join(' ');
}

}  // namespace

ComparisonWindow::ComparisonWindow(ComparisonOptions options, QWidget* parent) : QMainWindow(parent) {
  setAcceptDrops(true);
  auto* split = new QSplitter;
  split->setChildrenCollapsible(false);
  auto* centre = new QWidget;
  auto* rows = new QVBoxLayout(centre);
  rows->setContentsMargins({});
  rows->setSpacing(0);
  rows->addWidget(banner_);
  rows->addWidget(split, 1);
  setCentralWidget(centre);
  for (std::size_t pane = 0; pane < 2; ++pane) {
    split->addWidget(panes_[pane]);
    connect(panes_[pane], &ModelPane::chosen, this, [this, pane](ValueId value) { choose(pane, value); });
  }

  const auto add_dock = [this](const QString& title, QWidget* content, Qt::DockWidgetArea area) {
    auto* dock = new QDockWidget(title);
    dock->setObjectName(title);
    dock->setWidget(content);
    addDockWidget(area, dock);
    return dock;
  };
  setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  const QList<QDockWidget*> docks{add_dock(tr("Pairs"), table_, Qt::BottomDockWidgetArea),
                                  add_dock(tr("Regions"), regions_, Qt::RightDockWidgetArea),
                                  add_dock(tr("Values"), values_, Qt::RightDockWidgetArea)};
  add_comparison_menus(*this, docks, values_->menu());
  auto* activity = new ActivityBar(*statusBar());
  resize(1600, 960);
  resizeDocks(docks, {height() / 5, height() * 2 / 5, height() * 3 / 5}, Qt::Vertical);
  resizeDocks({docks[1]}, {60 * fontMetrics().averageCharWidth()}, Qt::Horizontal);
  panes_[1]->setFocus();

  connect(activity, &ActivityBar::stop_requested, &session_, &ComparisonSession::cancel);
  connect(&session_, &ComparisonSession::activity_changed, activity, &ActivityBar::show_activity);
  connect(&session_, &ComparisonSession::failed, this, [this](const QString& message) { banner_->warn(message); });
  connect(&session_, &ComparisonSession::concluded, this, [this](const QString& message) { banner_->tell(message); });
  connect(&session_, &ComparisonSession::opened, this, &ComparisonWindow::show_models);
  connect(&session_, &ComparisonSession::result_dropped, this, [this] {
    select_pair(-1);
    table_->show_report(nullptr);
  });
  connect(&session_, &ComparisonSession::compared, this, &ComparisonWindow::show_report);
  connect(table_, &PairsTable::chosen, this, [this](int number) { select_pair(number); });

  setWindowTitle(
      tr("%1 and %2 – passlens").arg(qt_path(options.model.file.filename()), qt_path(options.other.filename())));
  for (QWidget* window : {static_cast<QWidget*>(this), parent}) {
    if (window != nullptr) session_.saver().hold_open(*window);
  }
  session_.open(std::move(options));
}

// The widgets refer to the session, and so must go first.
ComparisonWindow::~ComparisonWindow() {
  session_.disconnect();
  qDeleteAll(findChildren<QDockWidget*>());
}

bool ComparisonWindow::is_idle() const {
  return session_.is_idle() && panes_[0]->session().is_idle() && panes_[1]->session().is_idle() && !values_->is_busy();
}

const Report* ComparisonWindow::report() const {
  const Comparison::Result* result = session_.result();
  if (result == nullptr) return nullptr;
  return shows_device_ && result->device ? &*result->device : &result->report;
}

const Pair* ComparisonWindow::pair() const { return pair_ < 0 ? nullptr : &report()->pairs[pair_]; }

std::optional<std::size_t> ComparisonWindow::side_in(std::size_t pane) const {
  const Comparison::Result* result = session_.result();
  if (result == nullptr || !session_.comparison()->models()[pane]) return std::nullopt;
  if (report() == &result->report) return pane;
  return pane == result->device_side ? std::optional<std::size_t>(0) : std::nullopt;
}

void ComparisonWindow::show_models() {
  last_chosen_ = {};
  for (std::size_t pane = 0; pane < 2; ++pane) {
    panes_[pane]->graph().annotate({});
    panes_[pane]->open(session_.comparison()->models()[pane]);
  }
}

void ComparisonWindow::show_report() {
  is_pinning_ = false;
  select_pair(-1);
  table_->show_report(report());
  paint();
  tell_verdict();
  if (std::exchange(wants_first_divergence_, false)) go_to_first_divergence();
  if (pair_ < 0 && last_chosen_.second) choose(last_chosen_.first, last_chosen_.second);
  if (pair_ < 0 && !report()->pairs.empty()) select_pair(0);
}

void ComparisonWindow::tell_verdict() {
  const Report& shown = *report();
  QStringList lines;
  if (&shown != &session_.result()->report) lines << tr("Here A is the model, and B the saved tensors.");
  for (const auto* list : {&shown.summary, &shown.notes}) {
    for (const std::string& line : *list) lines << qt(line);
  }
  lines << unknown_ops_of(shown);
  if (const std::optional<Report>& device = session_.result()->device; device && &shown != &*device) {
    const QString letter = qt(pairing::letters[session_.result()->device_side]);
    lines << (device->first_divergence() != nullptr
                  ? tr("The saved tensors differ from what %1 computes: Ctrl+D shows where.")
              : device->why_unchecked.empty() ? tr("The saved tensors agree with what %1 computes.")
                                              : tr("Not all saved tensors could be compared with %1."))
                 .arg(letter);
  }
  const QString text = lines.join(' ').simplified();
  if (shown.verdict() == "agrees") {
    banner_->tell("✓  " + text);
  } else {
    banner_->warn(text,
                  shown.first_divergence() != nullptr ? [this] { go_to_first_divergence(); } : std::function<void()>());
  }
}

void ComparisonWindow::paint() {
  for (std::size_t pane = 0; pane < 2; ++pane) {
    const std::optional<std::size_t> side = side_in(pane);
    panes_[pane]->graph().annotate(side ? paint_errors(*report(), *side, paints_error_made_) : Annotations());
  }
}

void ComparisonWindow::paint_by(bool is_made_here) {
  paints_error_made_ = is_made_here;
  paint();
}

void ComparisonWindow::show_device(bool shows_device) {
  select_pair(-1);
  shows_device_ = shows_device;
  if (report() != nullptr) show_report();
}

void ComparisonWindow::select_pair(int number, const ModelPane* from) {
  pair_ = number;
  table_->mark(number);
  values_->show_pair(pair());
  regions_->clear();
  if (pair() == nullptr) return;
  regions_->show_pair(*pair());
  for (std::size_t pane = 0; pane < 2; ++pane) {
    if (const std::optional<std::size_t> side = side_in(pane))
      panes_[pane]->show_value(pair()->values[*side], pair()->regions[*side].nodes, panes_[pane] != from);
  }
}

void ComparisonWindow::choose(std::size_t pane, ValueId value) {
  const std::optional<std::size_t> side = side_in(pane);
  if (!side) return;
  const pairing::Subject& subject = *report()->subjects[*side];
  const NodeData& node = subject.graph()[value.node];
  if (node.is(Category::output)) value = node.operands[0];
  const auto [earlier_pane, earlier] = std::exchange(last_chosen_, {pane, value});
  if (std::exchange(is_pinning_, false) && earlier_pane != pane) {
    pairing::Both<std::string> pin;
    pin[pane] = subject.name(value);
    pin[earlier_pane] = report()->subjects[earlier_pane]->name(earlier);
    session_.pin(pin);
    return;
  }
  const std::vector<Pair>& pairs = report()->pairs;
  const auto is_of_subject = [&](const Pair& each) {
    return each.subjects[*side]->shared_graph() == subject.shared_graph();
  };
  auto found = std::ranges::find_if(
      pairs, [&](const Pair& each) { return is_of_subject(each) && each.values[*side].node == value.node; });
  if (found != pairs.end()) {
    select_pair(static_cast<int>(found - pairs.begin()), panes_[pane]);
    return;
  }
  select_pair(-1);
  regions_->setPlainText(tr("%1 has no counterpart in the other file. Ctrl+P pins it to one.").arg(qt(describe(node))));
}

void ComparisonWindow::go_to_first_divergence() {
  wants_first_divergence_ = report() == nullptr;
  if (report() == nullptr) return;
  tell_verdict();
  if (const Pair* first = report()->first_divergence()) select_pair(static_cast<int>(first - report()->pairs.data()));
}

void ComparisonWindow::go_to_neighbour(int direction, bool must_differ) {
  if (report() == nullptr) return;
  const std::vector<Pair>& pairs = report()->pairs;
  for (int number = pair_ + direction; number >= 0 && number < std::ssize(pairs); number += direction) {
    if (must_differ && pairs[number].local.status != pairing::Status::differs) continue;
    select_pair(number);
    return;
  }
  statusBar()->showMessage(
      must_differ ? tr("No other pair differs in that direction.") : tr("There is no further pair."), 5000);
}

void ComparisonWindow::begin_pin() {
  const auto [pane, value] = last_chosen_;
  is_pinning_ = value && side_in(0) == 0 && side_in(1) == 1;
  if (!is_pinning_) {
    statusBar()->showMessage(tr("To pin two tensors, first choose a node in one of two models."), 5000);
    return;
  }
  panes_[1 - pane]->show_value({}, {}, false);
  panes_[1 - pane]->setFocus();
  banner_->offer(tr("Choose the node of %1 that gives the same tensor as '%2'.")
                     .arg(qt(pairing::letters[1 - pane]), qt(report()->subjects[pane]->name(value))),
                 tr("Cancel"), [this] { is_pinning_ = false; });
}

void ComparisonWindow::unpin() {
  if (pair() != nullptr && pair()->evidence == pairing::Evidence::pin) session_.unpin(pair()->name(0));
}

void ComparisonWindow::load_tensors(const Path& file) {
  ComparisonOptions options = session_.options();
  options.model.inputs_file = file;
  options.model.input_files.clear();
  session_.open(std::move(options));
}

void ComparisonWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_tensors(*event).empty()) event->acceptProposedAction();
}

void ComparisonWindow::dropEvent(QDropEvent* event) {
  load_tensors(dropped_tensors(*event));
  event->acceptProposedAction();
}

}  // namespace passlens::views
