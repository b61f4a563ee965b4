#include "views/panels/storage_panel.h"

#include <QBoxLayout>
#include <QGuiApplication>
#include <QHeaderView>

#include "views/style/text.h"
#include "views/style/theme.h"
#include "views/window/main_window.h"

namespace passlens::views {

/// Only the worker touches it.
struct StoragePanel::Reader {
  const coco::Storage& seek(const std::shared_ptr<const History>& history, int step) {
    if (!cursor) cursor = std::make_unique<Cursor>(history);
    if (!map || cursor->position() != step) {
      map = nullptr;
      cursor->seek(step);
      storage = std::make_unique<coco::Storage>(cursor->graph());
      map = std::make_shared<const StorageMap>(*storage);
    }
    return *storage;
  }

  std::unique_ptr<Cursor> cursor;
  std::unique_ptr<coco::Storage> storage;
  std::shared_ptr<const StorageMap> map;
};

StoragePanel::StoragePanel(Session& session, QWidget* parent) : QSplitter(parent), session_(session) {
  summary_->setObjectName("peak");
  summary_->setTextFormat(Qt::PlainText);
  summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  summary_->setWordWrap(true);
  summary_->setContentsMargins(4, 2, 4, 2);
  auto* left = new QWidget;
  auto* rows = new QVBoxLayout(left);
  rows->setContentsMargins({});
  rows->setSpacing(0);
  rows->addWidget(summary_);
  rows->addWidget(chart_, 1);
  outline_->setObjectName("outline");
  outline_->setColumnCount(2);
  outline_->setHeaderHidden(true);
  outline_->setIndentation(10);
  outline_->setRootIsDecorated(false);
  outline_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
  addWidget(left);
  addWidget(outline_);
  setSizes({2000, 1000});

  connect(&session, &Session::opened, this, [this] {
    worker_.cancel();
    reader_ = std::make_shared<Reader>();
    show_summary(nullptr);
    chart_->show_map(nullptr, no_node);
    outline_->clear();
  });
  connect(&session, &Session::inspected, this, &StoragePanel::refresh);
  connect(chart_, &StorageChart::object_chosen, &session, &Session::reveal);
  for (const auto chosen : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated}) {
    connect(outline_, chosen, this, [this](const QTreeWidgetItem* item) {
      if (const NodeId node = item->data(0, Qt::UserRole).toUInt(); node != no_node) session_.reveal(node);
    });
  }
}

void StoragePanel::refresh() {
  if (!reader_ || session_.debugger() == nullptr || visibleRegion().isEmpty()) return;
  const int step = session_.current_step();
  // An invalid step may have left an object without a place, so its graph has no chart.
  const int charted = step > 0 && !session_.step(step).failure.empty() ? step - 1 : step;
  const auto job = [this, reader = reader_, history = session_.debugger()->history(), charted,
                    node = session_.selection().after.node](const Worker::Context& context) {
    const ObjectOutline outline(reader->seek(history, charted), node);
    context.report([this, map = reader->map, outline] {
      show_summary(map.get());
      chart_->show_map(map, outline.object);
      show_outline(outline);
    });
  };
  worker_.start(job, [this](const QString& message) { summary_->setText(message); });
}

void StoragePanel::show_summary(const StorageMap* map) {
  summary_->setVisible(map != nullptr && !map->bags.empty());
  if (!summary_->isHidden())
    summary_->setText(qt(map->summary([](Int bytes) { return size_text(bytes).toStdString(); })));
}

void StoragePanel::show_outline(const ObjectOutline& outline) {
  outline_->clear();
  std::vector<QTreeWidgetItem*> parents{outline_->invisibleRootItem()};
  for (const auto& [depth, text, detail, node, is_fault] : outline.lines) {
    parents.resize(depth + 1);
    auto* item = parents.emplace_back(
        new QTreeWidgetItem(parents.back(), {is_fault ? tr("✗ It finds something else") : qt(text), qt(detail)}));
    item->setData(0, Qt::UserRole, node);
    item->setToolTip(is_fault ? 0 : 1, tooltip(qt(is_fault ? text : detail)));
    item->setFirstColumnSpanned(is_fault);
    item->setForeground(1, Theme(palette()).faint_text);
    if (is_fault) item->setForeground(0, Theme(QGuiApplication::palette()).problem_text);
    QFont font = item->font(0);
    font.setBold(depth == 0);
    item->setFont(0, font);
  }
  outline_->expandAll();
  session_.highlight(outline.nodes);
}

void add_storage_panel(MainWindow& window) {
  Session& session = window.session();
  auto* panel = new StoragePanel(session);
  QDockWidget* dock =
      window.add_panel({.title = StoragePanel::tr("Storage"), .content = panel, .opens_with_model = false});
  QObject::connect(dock, &QDockWidget::visibilityChanged, panel, &StoragePanel::refresh, Qt::QueuedConnection);
  QObject::connect(&session, &Session::opened, dock, [&window, &session, dock] {
    const bool has_bags = session.debugger()->options().name == "coco";
    if (has_bags != dock->isHidden()) return;
    dock->setVisible(has_bags);
    dock->raise();
    if (has_bags) window.resizeDocks({dock}, {window.height() * 3 / 10}, Qt::Vertical);
  });
}

}  // namespace passlens::views
