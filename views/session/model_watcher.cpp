#include "views/session/model_watcher.h"

#include <QFileInfo>

#include "views/style/text.h"

namespace passlens::views {

ModelWatcher::ModelWatcher(Session& session, Banner& banner) : QObject(&banner), session_(session), banner_(banner) {
  // A converter writes for a while.
  delay_.setSingleShot(true);
  delay_.setInterval(300);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &delay_, qOverload<>(&QTimer::start));
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (!delay_.isActive()) delay_.start();
  });
  connect(&delay_, &QTimer::timeout, this, &ModelWatcher::look);
  connect(&session, &Session::opened, this, &ModelWatcher::watch);
}

ModelWatcher::Stamp ModelWatcher::stamp() const {
  const QFileInfo info(file_);
  return {info.lastModified(), info.size()};
}

void ModelWatcher::watch(bool is_same_model) {
  if (!is_same_model) {
    const QFileInfo info(qt_path(session_.debugger()->model()->options.file));
    file_ = info.absoluteFilePath();
    read_ = stamp();
    if (const QStringList old = watcher_.files() + watcher_.directories(); !old.isEmpty()) watcher_.removePaths(old);
    // The folder too, since a file that is replaced is no longer the one that was watched.
    watcher_.addPaths({file_, info.absolutePath()});
  }
  offered_ = read_;
  delay_.start();
}

void ModelWatcher::look() {
  if (!QFileInfo::exists(file_)) return;
  if (watcher_.files().isEmpty()) watcher_.addPath(file_);
  if (const Stamp now = stamp(); std::exchange(offered_, now) == now) return;
  banner_.offer(tr("%1 has changed since it was read.").arg(QFileInfo(file_).fileName()), tr("Reload (Ctrl+R)"),
                [this] { session_.open(session_.debugger()->model()->options, session_.debugger()->options()); });
}

}  // namespace passlens::views
