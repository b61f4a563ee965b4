#include "views/window/panels.h"

#include <QAction>
#include <QBoxLayout>

namespace passlens::views {

ValueId subject_of(const Session& session) {
  return session.followed() ? session.followed() : session.selection().either();
}

Worker::Failure failure_to(Session& session) {
  return [&session](const QString& message) { Q_EMIT session.failed(message); };
}

std::function<void()> when_seen(QDockWidget& dock, const std::function<void()>& refresh) {
  const auto is_stale = std::make_shared<bool>();
  QObject::connect(&dock, &QDockWidget::visibilityChanged, dock.widget(), [is_stale, refresh](bool is_visible) {
    if (is_visible && std::exchange(*is_stale, false)) refresh();
  });
  return [&dock, is_stale, refresh] {
    *is_stale = dock.visibleRegion().isEmpty();
    if (!*is_stale) refresh();
  };
}

QLabel* make_note(const QString& name, Qt::TextFormat format) {
  auto* label = new QLabel;
  label->setObjectName(name);
  label->setTextFormat(format);
  label->setWordWrap(true);
  label->setContentsMargins(4, 2, 4, 2);
  QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  policy.setHeightForWidth(true);
  label->setSizePolicy(policy);
  return label;
}

QLabel* show_when_empty(QAbstractItemView& view, const QString& text) {
  QLabel* label = make_note({});
  label->setText(text);
  label->setAlignment(Qt::AlignCenter);
  label->setForegroundRole(QPalette::PlaceholderText);
  label->setAttribute(Qt::WA_TransparentForMouseEvents);
  (new QVBoxLayout(view.viewport()))->addWidget(label);
  const auto update = [label, model = view.model()] { label->setVisible(model->rowCount() == 0); };
  QObject::connect(view.model(), &QAbstractItemModel::modelReset, label, update);
  QObject::connect(view.model(), &QAbstractItemModel::rowsInserted, label, update);
  QObject::connect(view.model(), &QAbstractItemModel::rowsRemoved, label, update);
  return label;
}

void confine_to(QWidget& widget, QAction* action) {
  action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  widget.addAction(action);
}

}  // namespace passlens::views
