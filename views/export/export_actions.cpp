#include "views/export/export_actions.h"

#include <QFileDialog>
#include <QMenu>

#include "views/canvas/graph_pane.h"
#include "views/export/step_report.h"
#include "views/style/text.h"

namespace passlens::views {
namespace {

class Exporter : public QObject {
 public:
  explicit Exporter(MainWindow& window)
      : QObject(&window.session()), window_(window), session_(window.session()), worker_(session_.add_worker()) {}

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
      session_.debugger()->refuse_to_overwrite(path);
      report_of_step(*session_.debugger(), session_.current_step(), is_judged ? &session_.report() : nullptr)
          .write(path);
      finish(path);
    } catch (const Error& error) {
      fail(QString::fromUtf8(error.what()));
    }
  }

 private:
  /// Empty if the user cancels. A name without a suffix gets that of the chosen filter.
  Path choose_file(const QString& title, const QStringList& filters) {
    const Path& model = session_.debugger()->model()->options.file;
    QFileDialog dialog(&window_, title, qt_path(model.parent_path()));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto follow_filter = [&dialog](const QString& filter) {
      dialog.setDefaultSuffix(filter.section('.', -1).chopped(1));
    };
    connect(&dialog, &QFileDialog::filterSelected, &dialog, follow_filter);
    follow_filter(filters.front());
    dialog.selectFile(qt_path(model.stem()).replace('.', '_') + QString("-step-%1").arg(session_.current_step()));
    return dialog.exec() == QDialog::Accepted ? to_path(dialog.selectedFiles().front()) : Path();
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
    const auto job = [=, this, shown = session_.shown_steps(), detail = session_.detail(),
                      model = session_.debugger()->model()](const Worker::Context& context) {
      model->options.refuse_to_overwrite(path, {});
      Picture picture = draw(*shown, detail);
      for (Picture::Panel& panel : picture.panels) panel.overlay = overlays[panel.side];
      picture.write(path);
      context.report([this, path] { finish(path); });
    };
    Q_EMIT session_.noted(tr("Drawing %1").arg(qt_path(path)));
    worker_.start(job, [this](const QString& message) { fail(message); });
  }

  void finish(const Path& path) { Q_EMIT session_.noted(tr("Wrote %1").arg(qt_path(path))); }
  void fail(const QString& message) {
    Q_EMIT session_.noted({});
    Q_EMIT session_.failed(message);
  }

  MainWindow& window_;
  Session& session_;
  Worker& worker_;
};

}  // namespace

void add_export_actions(MainWindow& window) {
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
