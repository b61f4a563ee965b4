// Times the window from a key press to both panes painted: stepping_bench MODEL...

#include <QApplication>
#include <QElapsedTimer>
#include <QTest>

#include "views/canvas/graph_pane.h"
#include "views/panels/search_panel.h"
#include "views/window/main_window.h"

using namespace passlens;
using namespace passlens::views;

namespace {

constexpr int samples = 200;

void wait_until(const std::function<bool()>& is_done) {
  QTimer heartbeat;
  heartbeat.start(1);
  while (!is_done()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void measure(MainWindow& window, std::string_view what, const std::function<void(int)>& act) {
  std::vector<double> milliseconds;
  for (int i = 0; i < samples; ++i) {
    QElapsedTimer timer;
    timer.start();
    act(i);
    wait_until([&] { return window.session().is_drawn(); });
    QApplication::processEvents();
    milliseconds.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
  }
  std::ranges::sort(milliseconds);
  fmt::print("  {:<16} median {:6.1f} ms   95th percentile {:6.1f} ms\n", what, milliseconds[samples / 2],
             milliseconds[samples * 95 / 100]);
}

}  // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  for (const QString& model : QApplication::arguments().mid(1)) {
    MainWindow window({});
    Session& session = window.session();
    window.show();
    if (!QTest::qWaitForWindowActive(&window)) return 2;
    session.open({model.toStdString()}, {});
    wait_until([&] { return session.is_idle(); });
    if (session.debugger() == nullptr) return 2;
    fmt::print("{}: {} steps\n", model.toStdString(), session.step_count());

    Random random(1);
    measure(window, "jump", [&](int) { session.go_to(static_cast<int>(random.below(session.step_count()))); });
    session.go_to(session.step_count() / 4);
    wait_until([&] { return session.is_idle(); });
    measure(window, "next rewrite", [&](int) { QTest::keyClick(&window, Qt::Key_F11); });
    measure(window, "previous rewrite", [&](int) { QTest::keyClick(&window, Qt::Key_Left); });
    measure(window, "pan", [&](int) { window.camera().pan({0, -40}); });
    measure(window, "zoom out and in", [&](int i) { window.camera().zoom_by(i < samples / 2 ? 0.92 : 1 / 0.92); });
    QTest::keyClick(&window, Qt::Key_F, Qt::ControlModifier);
    measure(window, "search", [&](int i) {
      window.findChild<QLineEdit*>("query")->setText(QString::number(i));
      wait_until([&] { return !window.findChild<SearchPanel*>()->is_busy(); });
    });
  }
}
