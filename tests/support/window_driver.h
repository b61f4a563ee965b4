#pragma once

#include <QDockWidget>
#include <QLabel>
#include <QTest>

#include "views/canvas/graph_pane.h"
#include "views/canvas/scene_painter.h"
#include "views/window/main_window.h"

namespace passlens::test {

/// A window on the screen, to be worked with keys and clicks.
struct WindowDriver {
  static Path example(const char* name) { return Path(PASSLENS_SOURCE_DIR) / "resources/examples" / name; }

  WindowDriver() {
    window.show();
    require(QTest::qWaitForWindowActive(&window), "the window did not come up");
  }

  explicit WindowDriver(const Path& model, PipelineOptions options = {}) : WindowDriver() {
    session.open({model}, std::move(options));
    settle();
  }

  void settle() {
    require(QTest::qWaitFor([this] { return session.is_idle(); }, 60000), "the window did not come to rest");
  }

  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(&window, key, modifiers);
    settle();
  }

  template <class Widget>
  Widget& find(const QString& name = {}) {
    auto* widget = window.findChild<Widget*>(name);
    require(widget != nullptr, "there is no widget '{}'", name.toStdString());
    return *widget;
  }

  QString text(const QString& label) {
    return find<QLabel>(label).isVisible() ? find<QLabel>(label).text() : QString();
  }
  std::string_view rule() const { return session.step(session.current_step()).rule; }

  void raise(const QString& dock) {
    find<QDockWidget>(dock).raise();
    QTest::qWait(1);
    settle();
  }

  /// Where a pane shows the node that has this name in the model.
  QPoint position_of(layout::Side side, std::string_view name) {
    for (const auto& [piece, rect] : window.camera().scene()->strips) {
      for (const layout::Box& box : piece->boxes) {
        const NodeVersion& node = box.faces[side].node;
        if (!box.is_stub && node && node->name == name)
          return pane(side).to_pane(views::to_qt(box.rect.moved({rect.x, rect.y})).center()).toPoint();
      }
    }
    fail("'{}' is not drawn", name);
  }

  views::GraphPane& pane(layout::Side side) {
    return find<views::GraphPane>(side == layout::before ? "before" : "after");
  }

  void click_node(layout::Side side, std::string_view name) {
    QTest::mouseClick(&pane(side), Qt::LeftButton, {}, position_of(side, name));
    settle();
  }

  views::MainWindow window{{.examples_folder = example("")}};
  views::Session& session = window.session();
};

}  // namespace passlens::test
