// Times the window from a key press to both panes painted, and prints a JSON object of milliseconds for each model:
//   stepping_bench MODEL...

#include <QApplication>
#include <QDeadlineTimer>
#include <QTest>
#include <iostream>
#include <nlohmann/json.hpp>

#include "tests/bench/open_window.h"
#include "views/canvas/graph_pane.h"
#include "views/panels/search_panel.h"

using namespace passlens;
using namespace passlens::bench;
using namespace passlens::views;

namespace {

constexpr int samples = 100;

/// Mostly a key that repeats. Now and then the next press comes when the work that waits for a pause has begun.
void pause_like_a_person(int sample) {
  const QDeadlineTimer pause(sample % 10 == 9 ? 90 : 5);
  wait_until([&] { return pause.hasExpired(); });
}

nlohmann::json measure(MainWindow& window, const std::function<void(int)>& act, bool pauses = true) {
  wait_until([&] { return window.session().is_idle(); });
  std::vector<double> times;
  for (int i = 0; i < samples; ++i) {
    times.push_back(milliseconds_of([&] {
      act(i);
      wait_until([&] { return window.session().is_drawn(); });
      QApplication::sendPostedEvents();  // The last of them paints.
    }));
    if (pauses) pause_like_a_person(i);
  }
  std::ranges::sort(times);
  return {{"median", times[samples / 2]}, {"p95", times[(samples * 95 / 100) - 1]}, {"worst", times.back()}};
}

/// At the worst of the scales from the largest down to the whole graph.
nlohmann::json measure_frames(MainWindow& window, const std::function<void(int)>& act) {
  Camera& camera = window.camera();
  nlohmann::json worst = {{"p95", 0}};
  // Each is just above a scale at which some detail is dropped, where there is most to paint.
  for (const double zoom : {2.0, 0.52, 0.23, 0.085, 0.0125, 0.0}) {
    camera.reset();
    zoom > 0 ? camera.zoom_by(zoom / camera.zoom()) : camera.fit_all();
    nlohmann::json times = measure(window, act, false);
    times["zoom"] = camera.zoom();
    if (times["p95"] > worst["p95"]) worst = times;
  }
  camera.reset();
  return worst;
}

nlohmann::json measure_all(const QString& model) {
  MainWindow window({});
  open(window, model);
  Session& session = window.session();
  Camera& camera = window.camera();
  Random random(1);
  nlohmann::json times = {{"steps", session.step_count()}};
  times["jump"] =
      measure(window, [&](int) { session.go_to(static_cast<int>(random.below(session.step_count() + 1))); });
  session.go_to(session.step_count() / 4);
  times["next"] = measure(window, [&](int) { QTest::keyClick(&window, Qt::Key_F11); });
  session.go_to(session.step_count() * 3 / 4);
  times["previous"] = measure(window, [&](int) { QTest::keyClick(&window, Qt::Key_Left); });
  session.go_to(session.step_count() / 4);
  wait_until([&] { return session.is_idle(); });
  times["pan"] = measure_frames(window, [&](int i) { camera.pan({0, i % 20 < 10 ? -20.0 : 20.0}); });
  times["zoom"] = measure_frames(window, [&](int i) { camera.zoom_by(i % 20 < 10 ? 1.02 : 1 / 1.02); });

  const auto* search = window.findChild<SearchPanel*>();
  times["first_search"]["median"] = milliseconds_of([&] {
    QTest::keyClick(&window, Qt::Key_F, Qt::ControlModifier);
    wait_until([&] { return !search->is_busy(); });
  });
  const auto type_number = [&](int i) {
    window.findChild<QLineEdit*>("query")->setText(QString::number(i));
    wait_until([&] { return !search->is_busy(); });
  };
  times["search"] = measure(window, type_number, false);
  return times;
}

}  // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  for (const QString& model : QApplication::arguments().mid(1)) std::cout << measure_all(model) << '\n';
}
