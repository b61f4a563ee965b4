#include "views/window/view_menu.h"

#include <QEvent>
#include <QMenu>

#include "views/canvas/edge_values.h"
#include "views/canvas/edge_walker.h"
#include "views/export/export_actions.h"
#include "views/panels/search_panel.h"
#include "views/session/model_watcher.h"
#include "views/style/appearance_menu.h"
#include "views/window/room_actions.h"

namespace passlens::views {
namespace {

QString tr(const char* text) { return QObject::tr(text); }

/// Panels write colours into their text, and so must write it again when the theme changes.
class PaletteFollower : public QObject {
 public:
  explicit PaletteFollower(MainWindow& window) : QObject(&window.banner()), session_(window.session()) {
    window.installEventFilter(this);
  }

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::PaletteChange) QTimer::singleShot(0, &session_, &Session::show_again);
    return false;
  }

 private:
  Session& session_;
};

void add_search(MainWindow& window, QMenu* menu) {
  auto* search = new SearchPanel(window.session());
  QDockWidget* dock = window.add_panel({.title = tr("Find"),
                                        .content = search,
                                        .area = Qt::LeftDockWidgetArea,
                                        .tab_beside = tr("Passes"),
                                        .opens_with_model = false});
  window.menus().add(menu, tr("&Find a Node…"), {tr("Ctrl+F")}, [&window, search] {
    window.show_panel(tr("Find"));
    search->begin();
  });
  QObject::connect(search, &SearchPanel::finished, dock, [&window, dock] {
    dock->hide();
    window.findChild<QDockWidget*>(tr("Passes"))->raise();
    window.findChild<GraphPane*>("after")->setFocus();
  });
}

void add_walking(MainWindow& window, QMenu* menu) {
  using enum EdgeWalker::Direction;
  auto* walker = new EdgeWalker(window.session(), &window.session());
  Menus& menus = window.menus();
  menus.add(menu, tr("Up to an &Operand"), {tr("Ctrl+Up")}, [walker] { walker->follow(to_operand); });
  menus.add(menu, tr("Down to a &User"), {tr("Ctrl+Down")}, [walker] { walker->follow(to_user); });
  menus.add(menu, tr("The &Next Edge Instead"), {tr("Ctrl+Shift+Right")}, [walker] { walker->take_neighbour(1); });
  menus.add(menu, tr("The &Previous Edge Instead"), {tr("Ctrl+Shift+Left")}, [walker] { walker->take_neighbour(-1); });
  QObject::connect(walker, &EdgeWalker::told, &window.session(), &Session::noted);
}

void add_detail(MainWindow& window, QMenu* menu) {
  Session& session = window.session();
  auto* before = window.findChild<GraphPane*>("before");
  auto* after = window.findChild<GraphPane*>("after");
  auto* values = new EdgeValueSource(session, window.camera(), {before, after});
  const auto set_detail = [&session](bool layout::Detail::* part, bool is_on) {
    layout::Detail detail = session.detail();
    detail.*part = is_on;
    session.set_detail(detail);
  };
  // It has no name, since a window that opened on a few nodes of a new model would mislead.
  add_tick(menu, tr("Only the &Neighbourhood"), {}, false, [&session](bool is_on) {
    session.set_only_neighbourhood(is_on);
  })->setShortcut(tr("Ctrl+N"));
  add_tick(menu, tr("All &Attributes"), "attributes", false, [set_detail](bool is_on) {
    set_detail(&layout::Detail::all_attributes, is_on);
  })->setShortcut(tr("Ctrl+D"));
  add_tick(menu, tr("Na&mes as Titles"), "names", false, [before, after](bool is_on) {
    for (GraphPane* pane : {before, after}) pane->set_titles_are_names(is_on);
  })->setShortcut(tr("Ctrl+U"));
  add_tick(menu, tr("Small &Values on Edges"), "values", false, [set_detail, values](bool is_on) {
    set_detail(&layout::Detail::small_values, is_on);
    values->set_on(is_on);
  })->setShortcut(tr("Ctrl+Shift+V"));
  add_tick(menu, tr("Minima&p"), "minimap", true, [after](bool is_on) {
    after->set_has_minimap(is_on);
  })->setShortcut(tr("Ctrl+M"));
  add_tick(menu, tr("Anima&te Steps"), "animation", true, [after](bool is_on) { after->set_animated(is_on); });
  after->set_animated(true);
}

}  // namespace

void add_looking(MainWindow& window) {
  new ModelWatcher(window.session(), window.banner());
  new PaletteFollower(window);
  add_export_actions(window);
  QMenu* view = window.menus().menu(tr("&View"));
  view->addSeparator();
  add_search(window, view);
  add_walking(window, view->addMenu(tr("Follow an Ed&ge")));
  view->addSeparator();
  add_detail(window, view);
  view->addSeparator();
  add_room_actions(window, view);
  add_appearance_menus(view);
}

}  // namespace passlens::views
