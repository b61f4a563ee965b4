#include "views/values/inputs_panel.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QHeaderView>
#include <QImageReader>
#include <QPushButton>

#include "core/formats/numpy/numpy.h"
#include "views/style/text.h"
#include "views/values/value_panel.h"
#include "views/window/main_window.h"

namespace passlens::views {
namespace {

QStringList patterns() {
  QStringList all{"*.npy", "*.npz"};
  for (const QByteArray& format : QImageReader::supportedImageFormats()) all << "*." + QString::fromLatin1(format);
  return all;
}

auto is_for(std::string_view name) {
  return [name](const auto& entry) { return without_result_zero(entry.first) == without_result_zero(name); };
}

QString origin_of(const Model& model, const std::string& name) {
  const ModelOptions& options = model.options;
  if (const auto made = std::ranges::find_if(options.made_inputs, is_for(name)); made != options.made_inputs.end())
    return qt(made->second.origin);
  if (const auto file = std::ranges::find_if(options.input_files, is_for(name)); file != options.input_files.end())
    return qt_path(file->second.filename());
  if (model.given_inputs.contains(name)) return qt_path(options.inputs_file.filename());
  if (options.gives_inputs() && !options.seed) return InputsPanel::tr("⚠ nothing: the files do not have it");
  if (model.recording && !options.seed) return InputsPanel::tr("the recording");
  return InputsPanel::tr("random, seed %1").arg(options.seed.value_or(0));
}

}  // namespace

InputsPanel::InputsPanel(Session& session, QWidget* parent) : QWidget(parent), session_(session) {
  list_->setObjectName("inputs");
  list_->setHeaderLabels({tr("Input"), tr("Type"), tr("Comes from")});
  list_->setRootIsDecorated(false);
  list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  setFocusProxy(list_);
  auto* buttons = new QHBoxLayout;
  const auto add_button = [&](const QString& text, const QString& tip, void (InputsPanel::*action)()) {
    auto* button = new QPushButton(text);
    button->setToolTip(tip);
    connect(button, &QPushButton::clicked, this, action);
    buttons->addWidget(button);
  };
  add_button(tr("File…"), tr("A picture or .npy file for this input, or .npz for all"), &InputsPanel::choose_file);
  add_button(tr("Generate…"), tr("Random numbers, a constant or a ramp"), &InputsPanel::generate);
  add_button(tr("Reset"), tr("Give every input random numbers again"), &InputsPanel::reset_all);
  add_button(tr("Save…"), tr("Write all inputs as .npz, for --inputs"), &InputsPanel::choose_where_to_save);
  buttons->addStretch();
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins(4, 4, 4, 0);
  rows->addLayout(buttons);
  rows->addWidget(list_);
  connect(&session, &Session::opened, this, &InputsPanel::refresh);
  connect(list_, &QTreeWidget::itemActivated, this, &InputsPanel::choose_file);
}

void InputsPanel::refresh() {
  const int row = list_->currentIndex().row();
  list_->clear();
  for (const NodeId id : model().graph.inputs()) {
    const NodeData& input = model().graph[id];
    const QString origin = origin_of(model(), input.name);
    (new QTreeWidgetItem(list_, {qt(input.name), qt(to_string(input.results[0])), origin}))
        ->setToolTip(2, tooltip(origin));
  }
  list_->setCurrentItem(list_->topLevelItem(row > 0 && row < list_->topLevelItemCount() ? row : 0));
}

NodeVersion InputsPanel::current_input() const {
  const int row = list_->currentIndex().row();
  if (row < 0) Q_EMIT session_.failed(tr("The model has no input."));
  return row < 0 ? nullptr : model().graph.version(model().graph.inputs().at(row));
}

bool InputsPanel::takes(const Path& file) { return patterns().contains("*" + qt(suffix_of(file))); }

void InputsPanel::choose_file() {
  const QString file = QFileDialog::getOpenFileName(this, tr("Load an input"), {},
                                                    tr("Tensors and pictures (%1)").arg(patterns().join(' ')));
  if (!file.isEmpty()) take_file(to_path(file));
}

void InputsPanel::take_file(const Path& file) {
  if (suffix_of(file) == ".npz") {
    ModelOptions options = model().options;
    options.inputs_file = file;
    options.input_files.clear();
    options.made_inputs.clear();
    session_.change_inputs(std::move(options));
    return;
  }
  const NodeVersion input = current_input();
  if (!input) return;
  if (suffix_of(file) == ".npy") {
    ModelOptions options = options_without(input->name);
    options.input_files[input->name] = file;
    session_.change_inputs(std::move(options));
    return;
  }
  try {
    make(input->name, ask_about_picture(this, qt(input->name), input->results[0], file));
  } catch (const Error& error) {
    Q_EMIT session_.failed(tr("The input '%1': %2").arg(qt(input->name), qt(error.what())));
  }
}

void InputsPanel::generate() {
  if (const NodeVersion input = current_input())
    make(input->name, ask_for_generator(this, qt(input->name), input->results[0]));
}

void InputsPanel::make(const std::string& name, const InputMaker& maker) {
  if (!maker) return;
  const auto job = [this, name, maker, file = model().options.file](const Worker::Context& context) {
    context.report([this, name, file, made = maker()] {
      if (model().options.file != file) return;
      ModelOptions options = options_without(name);
      options.made_inputs[name] = made;
      session_.change_inputs(std::move(options));
    });
  };
  worker_.start(job, [this](const QString& message) { Q_EMIT session_.failed(message); });
}

ModelOptions InputsPanel::options_without(const std::string& name) const {
  ModelOptions options = model().options;
  std::erase_if(options.input_files, is_for(name));
  std::erase_if(options.made_inputs, is_for(name));
  options.seed = options.seed.value_or(0);
  return options;
}

void InputsPanel::reset_all() {
  ModelOptions options = model().options;
  options.inputs_file.clear();
  options.input_files.clear();
  options.made_inputs.clear();
  options.seed.reset();
  session_.change_inputs(std::move(options));
}

void InputsPanel::choose_where_to_save() {
  const Path file = ask_where_to_save(this, tr("Save the inputs"), "inputs.npz", {"*.npz"});
  if (!file.empty()) save_inputs(session_, file);
}

void save_inputs(Session& session, const Path& path) {
  session.save(path, [path, open = session.debugger()->model()](const std::stop_token&) {
    const NamedTensors inputs = open->inputs();
    numpy::write_npz(path, std::vector<std::pair<std::string, Tensor>>(inputs.begin(), inputs.end()));
  });
}

void add_values_menu(MainWindow& window) {
  auto* inputs = new InputsPanel(window.session());
  window.add_panel({.title = InputsPanel::tr("Inputs"), .content = inputs, .key = InputsPanel::tr("Ctrl+Shift+I")});
  Menus& menus = window.menus();
  QMenu* menu = menus.menu(InputsPanel::tr("V&alues"));
  auto* viewer = window.findChild<ValuePanel*>();
  menus.add(menu, InputsPanel::tr("Go to the &Worst Element"), {InputsPanel::tr("Ctrl+Shift+W")}, [&window, viewer] {
    window.show_panel(InputsPanel::tr("Value"));
    viewer->go_to_worst();
  });
  menu->addMenu(&viewer->menu());
  menu->addSeparator();
  menus.add(menu, InputsPanel::tr("Input from a &File or Picture…"), {}, [inputs] { inputs->choose_file(); });
  menus.add(menu, InputsPanel::tr("&Generate an Input…"), {}, [inputs] { inputs->generate(); });
  menus.add(menu, InputsPanel::tr("&Reset the Inputs"), {}, [inputs] { inputs->reset_all(); });
  menus.add(menu, InputsPanel::tr("Save the &Inputs…"), {}, [inputs] { inputs->choose_where_to_save(); });
}

}  // namespace passlens::views
