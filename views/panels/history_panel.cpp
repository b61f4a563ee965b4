#include "views/panels/history_panel.h"

#include <QBoxLayout>
#include <QHeaderView>

#include "core/ir/text.h"
#include "views/style/text.h"
#include "views/window/panels.h"

namespace passlens::views {
namespace {

constexpr int step_role = Qt::UserRole;
constexpr int node_role = Qt::UserRole + 1;
constexpr int origins_role = Qt::UserRole + 2;
constexpr std::size_t most_origins = 200;

}  // namespace

HistoryPanel::HistoryPanel(MainWindow& window)
    : session_(window.session()), worker_(session_.add_worker()), heading_(make_note("history heading")) {
  heading_->setWordWrap(false);
  events_->setObjectName("history");
  events_->setAccessibleName(tr("The history of the selected node"));
  events_->setColumnCount(2);
  events_->setHeaderHidden(true);
  events_->setIndentation(12);
  events_->setTextElideMode(Qt::ElideMiddle);
  events_->setExpandsOnDoubleClick(false);
  events_->header()->setStretchLastSection(false);
  events_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  events_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  show_when_empty(*events_, tr("Select a node to see where it came from and what became of it."));
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins({});
  rows->setSpacing(0);
  rows->addWidget(heading_);
  rows->addWidget(events_, 1);
  setFocusProxy(events_);

  const std::function<void()> refresh = when_seen(
      *window.add_panel({.title = tr("History"), .content = this, .area = Qt::LeftDockWidgetArea, .key = tr("Alt+3")}),
      [this] { request(); });
  connect(&session_, &Session::opened, this, [this] {
    subject_ = {};
    heading_->clear();
    events_->clear();
  });
  connect(&session_, &Session::compiled, this, refresh);
  connect(&session_, &Session::inspected, this, [this, refresh] {
    if (subject_ != subject_of(session_) || worker_.is_busy()) refresh();
    mark_current();
  });
  connect(events_, &QTreeWidget::itemExpanded, this, &HistoryPanel::add_origins);
  connect(events_, &QTreeWidget::itemClicked, this, &HistoryPanel::go_to);
  connect(events_, &QTreeWidget::itemActivated, this, &HistoryPanel::go_to);
}

void HistoryPanel::request() {
  const ValueId subject = subject_of(session_);
  if (!subject) return;
  const auto job = [this, subject, history = session_.debugger()->history()](const Worker::Context& context) {
    hold_back(context);
    context.report([this, subject, found = history_of(*history, subject)] {
      subject_ = subject;
      show_history(found);
    });
  };
  worker_.start(job, failure_to(session_));
}

void HistoryPanel::show_history(NodeHistory history) {
  history_ = std::move(history);
  const NodeVersion node = session_.debugger()->history()->latest(subject_.node);
  heading_->setText(QString("%1  '%2'").arg(qt(label(*node)), qt(node->name)));
  heading_->setToolTip(tooltip(qt(describe(*node))));
  events_->clear();
  for (const NodeHistory::Event& event : history_.events) add_event(*events_->invisibleRootItem(), event);
  if (!session_.debugger()->history()->initial().contains(subject_.node)) {
    auto* sources =
        new QTreeWidgetItem(events_, {tr("Made from, in the file"), QString::number(history_.from_file.size())});
    sources->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    for (const NodeId id : history_.from_file | std::views::take(most_origins))
      add_event(*sources, history_.ancestors.at(id));
    sources->setExpanded(true);
  }
  mark_current();
}

void HistoryPanel::add_event(QTreeWidgetItem& parent, const NodeHistory::Event& event) {
  auto* item =
      new QTreeWidgetItem(&parent, {qt(event.text), event.step == 0 ? tr("file") : QString::number(event.step)});
  item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
  item->setData(0, step_role, event.step);
  item->setData(0, node_role, event.node);
  const QString rule = event.step == 0 ? tr("As it was read")
                                       : tr("Step %1, %2").arg(event.step).arg(qt(session_.step(event.step).rule));
  item->setToolTip(0, tooltip(rule + ": " + qt(event.text)));
  if (event.origins.empty()) return;
  // Ancestors are shared, so the whole tree could be vast. A row is filled when it is opened.
  QVariantList origins;
  for (const NodeId id : event.origins | std::views::take(most_origins)) origins << id;
  item->setData(0, origins_role, origins);
  item->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
}

void HistoryPanel::add_origins(QTreeWidgetItem* item) {
  if (item->childCount() > 0) return;
  for (const QVariant& origin : item->data(0, origins_role).toList()) {
    const auto ancestor = history_.ancestors.find(origin.toUInt());
    if (ancestor == history_.ancestors.end()) continue;
    NodeHistory::Event event = ancestor->second;
    event.text = "from " + event.text;
    add_event(*item, event);
  }
}

/// The latest event so far is bold, and those yet to come are slanted.
void HistoryPanel::mark_current() {
  const auto happened =
      std::ranges::upper_bound(history_.events, session_.current_step(), {}, &NodeHistory::Event::step) -
      history_.events.begin();
  for (int row = 0; row < std::min<Int>(std::ssize(history_.events), events_->topLevelItemCount()); ++row) {
    QFont font;
    font.setBold(row + 1 == happened);
    font.setItalic(row >= happened);
    for (const int column : {0, 1}) events_->topLevelItem(row)->setFont(column, font);
  }
}

void HistoryPanel::go_to(const QTreeWidgetItem* item) {
  if (!item->data(0, step_role).isValid()) return;
  // The list must stay as it is while the user goes through it.
  if (!session_.followed()) session_.select(subject_);
  session_.go_to(item->data(0, step_role).toInt());
  session_.point_out(item->data(0, node_role).toUInt());
}

}  // namespace passlens::views
