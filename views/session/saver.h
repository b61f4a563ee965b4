#pragma once

#include <QPointer>
#include <QWidget>
#include <deque>

#include "core/formats/files.h"
#include "views/session/worker.h"

namespace passlens::views {

/// Writes the files that the user asks for, one after the other. Unlike other slow work, no later request, no other
/// model and no closing of the window drops one.
class Saver : public QObject {
  Q_OBJECT

 public:
  using Write = std::function<void(const std::stop_token&)>;

  void save(const Path& path, Write write);
  void cancel();
  bool is_busy() const { return !waiting_.empty(); }
  /// Closing the window then waits until all is written, and is called off by a failure. Closing it twice does not.
  void hold_open(QWidget& window) { window.installEventFilter(this); }

 Q_SIGNALS:
  void activity_changed(const QString& what);
  void saved(const QString& message);
  void failed(const QString& message);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void write_next();

  std::deque<std::pair<Path, Write>> waiting_;  ///< The first is being written.
  QPointer<QWidget> closing_;
  Worker worker_;
};

/// Empty if the user cancels. A name without a suffix gets that of the chosen filter, such as "SVG (*.svg)".
Path ask_where_to_save(QWidget* parent, const QString& title, const Path& suggestion, const QStringList& filters);

}  // namespace passlens::views
