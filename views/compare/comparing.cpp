#include "views/compare/comparing.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QMenu>
#include <QMimeData>
#include <QScreen>

#include "views/compare/comparison_window.h"
#include "views/style/text.h"
#include "views/window/start_page.h"

namespace passlens::views {
namespace {

void open_comparison(MainWindow& window, ModelOptions model, Path other) {
  ComparisonOptions options{
      std::move(model), std::move(other), {}, {.memory_budget = window.session().memory_budget()}};
  auto* comparison = new ComparisonWindow(std::move(options), &window);
  comparison->setAttribute(Qt::WA_DeleteOnClose);
  comparison->resize(comparison->size().boundedTo(window.screen()->availableSize()));
  comparison->show();
}

void choose_files(MainWindow& window) {
  const auto choose = [&](const QString& title, const char* suffixes) {
    return to_path(QFileDialog::getOpenFileName(
        &window, title, {}, QObject::tr("Models (%1%2);;All files (*)").arg(qt(format_patterns()), suffixes)));
  };
  const Debugger* open = window.session().debugger();
  const ModelOptions first =
      open != nullptr ? open->model()->options : ModelOptions{choose(QObject::tr("The original model"), "")};
  if (first.file.empty()) return;
  const Path second = choose(QObject::tr("Compare %1 with").arg(qt_path(first.file.filename())), " *.npz");
  if (!second.empty()) open_comparison(window, first, second);
}

/// Two models, and perhaps their inputs. Anything else is left to the window.
class PairDrop : public QObject {
 public:
  explicit PairDrop(MainWindow& window) : QObject(&window), window_(window) { window.installEventFilter(this); }

 protected:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    auto* drop = event->type() == QEvent::Drop ? dynamic_cast<QDropEvent*>(event) : nullptr;
    std::vector<Path> models;
    Path inputs;
    for (const QUrl& url : drop != nullptr ? drop->mimeData()->urls() : QList<QUrl>()) {
      const Path file = to_path(url.toLocalFile());
      if (suffix_of(file) == ".npz") {
        inputs = file;
      } else if (suffix_of(file) != ".lua" && !is_plugin(file)) {
        models.push_back(file);
      }
    }
    if (models.size() != 2) return false;
    // A file manager keeps no order, and a GraphDef is never what came out of a converter.
    const FileFormat* second = format_by_suffix(models[1]);
    if (second != nullptr && !second->is_target()) std::swap(models[0], models[1]);
    open_comparison(window_, {.file = models[0], .inputs_file = inputs}, models[1]);
    drop->acceptProposedAction();
    return true;
  }

 private:
  MainWindow& window_;
};

}  // namespace

void add_comparing(MainWindow& window) {
  QMenu* menu = window.menus().menu(QObject::tr("&File"));
  QAction* compare = window.menus().add(
      menu, QObject::tr("Co&mpare With…"), {QObject::tr("Ctrl+Shift+O")}, [&window] { choose_files(window); }, false);
  menu->insertAction(menu->actions().at(1), compare);
  QObject::connect(window.findChild<StartPage*>(), &StartPage::comparison_requested, compare, &QAction::trigger);
  new PairDrop(window);
}

}  // namespace passlens::views
