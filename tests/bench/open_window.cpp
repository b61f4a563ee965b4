#include "tests/bench/open_window.h"

#include <QElapsedTimer>
#include <QTest>

#include "views/style/text.h"

namespace passlens::bench {

void wait_until(const std::function<bool()>& is_done) {
  QTimer heartbeat;
  heartbeat.start(1);
  while (!is_done()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

double milliseconds_of(const std::function<void()>& work) {
  QElapsedTimer timer;
  timer.start();
  work();
  return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

void open(views::MainWindow& window, const QString& model) {
  QObject::connect(&window.session(), &views::Session::failed,
                   [](const QString& message) { qFatal("%s", qPrintable(message)); });
  window.show();
  if (!QTest::qWaitForWindowActive(&window)) qFatal("the window does not become active");
  window.session().open({views::to_path(model)}, {});
  wait_until([&] { return window.session().is_idle(); });
}

}  // namespace passlens::bench
