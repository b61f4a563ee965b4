#include "views/window/room_actions.h"

#include <QEvent>
#include <QGridLayout>

#include "views/canvas/graph_pane.h"
#include "views/style/appearance_menu.h"

namespace passlens::views {
namespace {

/// With its title, which stands above it.
void set_pane_visible(GraphPane& pane, bool is_visible) {
  auto* grid = qobject_cast<QGridLayout*>(pane.parentWidget()->layout());
  int row = 0;
  int column = 0;
  int span = 0;
  grid->getItemPosition(grid->indexOf(&pane), &row, &column, &span, &span);
  grid->itemAtPosition(row - 1, column)->widget()->setVisible(is_visible);
  grid->setColumnStretch(column, is_visible ? 1 : 0);
  pane.setVisible(is_visible);
}

class PanelHider : public QObject {
 public:
  explicit PanelHider(MainWindow& window) : QObject(&window.banner()), window_(window) {}

  void toggle() {
    if (!layout_.isEmpty()) {
      window_.restoreState(std::exchange(layout_, {}));
      return;
    }
    layout_ = window_.saveState();
    for (QDockWidget* dock : window_.findChildren<QDockWidget*>()) dock->hide();
    window_.installEventFilter(this);  // The latest hears first, before the docks are remembered.
  }

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::Close && !layout_.isEmpty()) toggle();
    return false;
  }

 private:
  MainWindow& window_;
  QByteArray layout_;  ///< While the panels are hidden.
};

}  // namespace

void add_room_actions(MainWindow& window, QMenu* menu) {
  auto* before = window.findChild<GraphPane*>("before");
  add_tick(menu, QObject::tr("Only the Graph Afte&r"), {}, false, [before](bool is_on) {
    set_pane_visible(*before, !is_on);
  })->setShortcut(QObject::tr("Ctrl+1"));
  window.menus().add(menu, QObject::tr("Hi&de or Restore the Panels"), {QObject::tr("F12")},
                     [hider = new PanelHider(window)] { hider->toggle(); });
}

}  // namespace passlens::views
