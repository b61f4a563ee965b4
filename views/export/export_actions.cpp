#include "views/export/export_actions.h"

#include <QMenu>

#include "views/canvas/graph_pane.h"
#include "views/export/step_report.h"
#include "views/style/text.h"

namespace passlens::views {
namespace {

class Exporter : public QObject {
 public:
  explicit Exporter(MainWindow& window) : QObject(&window.session()), window_(window), session_(window.session()) {}

  void export_step() { export_picture(tr("Export a picture of the step"), picture_of_step); }

  void export_graph() {
    export_picture(tr("Export a picture of the whole graph"), [](const ShownSteps& shown, layout::Detail detail) {
      return picture_of_graph(Cursor(shown.history(), shown.position()).graph(), shown.range().last, detail);
    });
  }

  void export_report() {
    const Path path = choose_file(tr("Export a report of the step"), {"HTML (*.html)"});
    if (path.empty()) return;
    // Until the check ends, a report without findings would read as if all were well.
    const bool is_judged = session_.has_whole_report() || !session_.report().findings.empty();
    try {
      const HtmlPage page =
          report_of_step(*session_.debugger(), session_.current_step(), is_judged ? &session_.report() : nullptr);
      session_.save(path, [page, path](const std::stop_token&) { page.write(path); });
    } catch (const Error& error) {
      Q_EMIT session_.failed(qt(error.what()));
    }
  }

 private:
  Path choose_file(const QString& title, const QStringList& filters) {
    const Path& model = session_.debugger()->model()->options.file;
    const QString name = qt_path(model.stem()).replace('.', '_') + QString("-step-%1").arg(session_.current_step());
    return ask_where_to_save(&window_, title, model.parent_path() / to_path(name), filters);
  }

  void export_picture(const QString& title, const std::function<Picture(const ShownSteps&, layout::Detail)>& draw) {
    const Path path = choose_file(title, {"SVG (*.svg)", "PNG (*.png)", "PDF (*.pdf)"});
    if (path.empty() || !session_.shown_steps()) return;
    // What the user chose to see, but not what the mouse was doing.
    layout::PerSide<Overlay> overlays;
    for (const layout::Side side : layout::sides) {
      const Overlay& shown = window_.findChild<GraphPane*>(side == layout::before ? "before" : "after")->overlay();
      overlays[side] = {.values = shown.values, .titles_are_names = shown.titles_are_names};
    }
    session_.save(path, [=, shown = session_.shown_steps(), detail = session_.detail()](const std::stop_token&) {
      Picture picture = draw(*shown, detail);
      for (Picture::Panel& panel : picture.panels) panel.overlay = overlays[panel.side];
      picture.write(path);
    });
  }

  MainWindow& window_;
  Session& session_;
};

}  // namespace

void add_export_actions(MainWindow& window) {
  window.session().saver().hold_open(window);
  auto* exporter = new Exporter(window);
  QMenu* menu = window.menus().menu(QObject::tr("&File"));
  QAction* line_above_quit = menu->actions().at(menu->actions().size() - 2);
  const auto add = [&](const QString& text, const QKeySequence& key, void (Exporter::*run)()) {
    menu->insertAction(line_above_quit, window.menus().add(menu, text, {key}, [exporter, run] { (exporter->*run)(); }));
  };
  add(QObject::tr("Export a &Picture of the Step…"), QObject::tr("Ctrl+Shift+E"), &Exporter::export_step);
  add(QObject::tr("Export a Picture of the &Whole Graph…"), {}, &Exporter::export_graph);
  add(QObject::tr("Export an &HTML Report…"), QObject::tr("Ctrl+Alt+E"), &Exporter::export_report);
}

}  // namespace passlens::views
