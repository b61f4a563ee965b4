#include "views/session/saver.h"

#include <QApplication>
#include <QFileDialog>

#include "views/style/text.h"

namespace passlens::views {

void Saver::save(const Path& path, Write write) {
  waiting_.emplace_back(path, std::move(write));
  if (waiting_.size() == 1) write_next();
}

void Saver::cancel() {
  worker_.cancel();
  waiting_.clear();
  closing_.clear();
}

void Saver::write_next() {
  if (waiting_.empty()) {
    Q_EMIT activity_changed({});
    QWidget* window = std::exchange(closing_, nullptr);
    if (window != nullptr && QApplication::activeModalWidget() == nullptr) window->close();
    return;
  }
  const auto job = [this, next = waiting_.front()](const Worker::Context& context) {
    next.second(context.stop);
    context.report([this, path = next.first] {
      waiting_.pop_front();
      write_next();
      Q_EMIT saved(tr("Wrote %1").arg(qt_path(path)));
    });
  };
  worker_.start(job, [this](const QString& message) {
    closing_.clear();
    waiting_.pop_front();
    write_next();
    Q_EMIT failed(message);
  });
  Q_EMIT activity_changed(tr("Writing %1").arg(qt_path(waiting_.front().first.filename())));
}

bool Saver::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::Close || !is_busy() || closing_ == watched) return false;
  closing_ = qobject_cast<QWidget*>(watched);
  Q_EMIT activity_changed(tr("Closing once %1 is written").arg(qt_path(waiting_.back().first.filename())));
  event->ignore();
  return true;
}

Path ask_where_to_save(QWidget* parent, const QString& title, const Path& suggestion, const QStringList& filters) {
  QFileDialog dialog(parent, title, qt_path(suggestion.parent_path()));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  const auto follow_filter = [&dialog](const QString& filter) {
    dialog.setDefaultSuffix(filter.section('.', -1).remove(')'));
  };
  QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, follow_filter);
  follow_filter(filters.front());
  dialog.selectFile(qt_path(suggestion.filename()));
  return dialog.exec() == QDialog::Accepted ? to_path(dialog.selectedFiles().front()) : Path();
}

}  // namespace passlens::views
