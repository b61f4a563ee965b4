#pragma once

#include <QDateTime>

#include "views/session/session.h"
#include "views/window/banner.h"

namespace passlens::views {

/// Offers to reload the open model once its file has changed.
class ModelWatcher : public QObject {
 public:
  ModelWatcher(Session& session, Banner& banner);

 private:
  using Stamp = std::pair<QDateTime, qint64>;

  Stamp stamp() const;
  void watch(bool is_same_model);
  void look();

  Session& session_;
  Banner& banner_;
  QString file_;
  Stamp read_;
  Stamp offered_;
  QFileSystemWatcher watcher_;
  QTimer delay_;
};

}  // namespace passlens::views
