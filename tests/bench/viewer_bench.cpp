// Times the panel Value on one node, and prints a JSON object of milliseconds: viewer_bench MODEL NODE
// For each thing that it does, `done` is how long the result takes, and `stall` the longest that the window is deaf.

#include <QApplication>
#include <QElapsedTimer>
#include <iostream>
#include <nlohmann/json.hpp>

#include "core/debugger/values.h"
#include "tests/bench/open_window.h"
#include "views/values/value_panel.h"

using namespace passlens;
using namespace passlens::bench;
using namespace passlens::views;

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  if (argc != 3) qFatal("usage: viewer_bench MODEL NODE");
  MainWindow window({});
  open(window, QApplication::arguments()[1]);
  Session& session = window.session();
  auto* viewer = window.findChild<ValuePanel*>();

  nlohmann::ordered_json times;
  const auto measure = [&](const char* what, const std::function<void()>& act) {
    QElapsedTimer since_heard;
    since_heard.start();
    qint64 stall = 0;
    const double done = milliseconds_of([&] {
      act();
      wait_until([&] {
        QApplication::sendPostedEvents();
        stall = std::max(stall, since_heard.nsecsElapsed());
        since_heard.start();
        return session.is_idle() && !viewer->is_busy();
      });
    });
    times[what] = {{"done", done}, {"stall", static_cast<double>(stall) / 1e6}};
  };
  const ValueId value = Values(session.debugger()->model(), session.debugger()->history(), 0).find(argv[2]);
  measure("compute", [&] { session.select(value); });
  if (viewer->report().layers.empty()) qFatal("the node has no value");
  using enum TensorViewer::View;
  measure("table", [&] { viewer->set_view(table); });
  measure("worst", [&] { viewer->go_to_worst(); });
  measure("heat map", [&] { viewer->set_view(heat_map); });
  measure("histogram", [&] { viewer->set_view(histogram); });
  measure("next step", [&] { session.go_to(session.current_step() + 1); });
  std::cout << nlohmann::ordered_json{{"elements", viewer->report().layers.at(0).numbers.size()}, {"times", times}}
            << '\n';
}
