#include "views/steps/pipeline_panel.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QMenu>
#include <QToolButton>

#include "core/debugger/command.h"
#include "core/debugger/user_rules.h"
#include "core/passes/pipelines.h"
#include "views/style/text.h"
#include "views/values/inputs_panel.h"
#include "views/window/panels.h"

namespace passlens::views {

PipelinePanel::PipelinePanel(MainWindow& window, const OpsPanel& ops)
    : session_(window.session()), tree_(new PipelineTree(session_)) {
  name_->setAccessibleName(tr("Which pipeline runs"));
  name_->setToolTip(name_->accessibleName());
  for (const std::string& name : pipeline_names()) name_->addItem(qt(name));
  QLabel* effect = make_note("effect");
  auto* top = new QHBoxLayout;
  top->addWidget(name_, 1);
  for (QAction* action : add_actions(window)) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setFocusPolicy(Qt::NoFocus);
    top->addWidget(button);
  }
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins({});
  rows->setSpacing(2);
  rows->addLayout(top);
  rows->addWidget(tree_, 1);
  rows->addWidget(effect);
  setFocusProxy(tree_);
  window.add_panel({tr("Pipeline"), this, Qt::LeftDockWidgetArea, tr("Passes"), tr("Alt+2")});

  connect(&ops, &OpsPanel::summarized, effect, &QLabel::setText);
  connect(&session_, &Session::opened, this, &PipelinePanel::take_new_run);
  connect(name_, &QComboBox::textActivated, this, [this](const QString& name) {
    const PipelineOptions& now = session_.debugger()->options();
    if (name != qt(now.name))
      session_.run_again({.name = name.toStdString(), .knobs = now.knobs, .rule_files = now.rule_files});
  });
}

QList<QAction*> PipelinePanel::add_actions(MainWindow& window) {
  Menus& menus = window.menus();
  QMenu* menu = menus.menu(tr("P&ipeline"));
  const auto add_edit = [&](const QString& text, const QKeySequence& key, const std::function<void()>& edit) {
    QAction* action = menus.add(menu, text, {key}, [this, &window, edit] {
      const bool can_see_which = !tree_->visibleRegion().isEmpty() && tree_->currentItem() != nullptr;
      window.show_panel(tr("Pipeline"));
      tree_->setFocus();
      if (can_see_which) edit();
    });
    tree_->addAction(action);
    return action;
  };
  tree_->setContextMenuPolicy(Qt::ActionsContextMenu);
  QAction* up = add_edit(tr("Run the Pass &Earlier"), tr("Ctrl+Shift+Up"), [this] { tree_->move_current(false); });
  QAction* down = add_edit(tr("Run the Pass &Later"), tr("Ctrl+Shift+Down"), [this] { tree_->move_current(true); });
  add_edit(tr("Switch the Phase's &Strategy"), tr("Ctrl+Shift+P"), [this] { tree_->switch_strategy(); });
  menu->addSeparator();
  undo_ = menus.add(menu, tr("&Undo the Last Change"), {QKeySequence::Undo}, [this] {
    if (runs_.size() < 2) return;
    runs_.pop_back();
    session_.run_again(runs_.back());
  });
  menus.add(menu, tr("&Reset"), {}, [this] {
    const PipelineOptions& now = session_.debugger()->options();
    session_.run_again({.name = now.name, .rule_files = now.rule_files});
  });
  menu->addSeparator();
  menus.add(menu, tr("&Copy as a Command"), {tr("Ctrl+Shift+C")}, [this] { copy_command(); });
  up->setIconText(tr("Earlier"));
  down->setIconText(tr("Later"));
  undo_->setIconText(tr("Undo"));
  return {up, down, undo_};
}

void PipelinePanel::take_new_run(bool is_same_model) {
  const Debugger& debugger = *session_.debugger();
  std::string texts;
  for (const RuleFile& file : debugger.rule_files()) texts += file.text();
  if (std::exchange(rule_texts_, texts) != texts || !is_same_model) runs_.clear();
  if (runs_.empty() || check_command({}, runs_.back()) != check_command({}, debugger.options()))
    runs_.push_back(debugger.options());
  undo_->setEnabled(runs_.size() > 1);
  name_->setCurrentText(qt(debugger.options().name));
  name_->setEnabled(!debugger.model()->recording);
}

void PipelinePanel::copy_command() {
  // A command cannot spell a picture or a generator.
  Path inputs;
  if (!session_.debugger()->model()->options.made_inputs.empty()) {
    inputs = ask_where_to_save(this, tr("Save the inputs for the command"), "made-inputs.npz", {"*.npz"});
    if (inputs.empty()) return;
    save_inputs(session_, inputs);
  }
  const Debugger& debugger = *session_.debugger();
  const ModelOptions& model = debugger.model()->options;
  std::vector<std::string> words = check_command(inputs.empty() ? model : model.fed_from(inputs),
                                                 debugger.model()->recording ? PipelineOptions() : debugger.options());
  for (const Rule* rule : session_.compilation() != nullptr ? user_rules(debugger) : std::vector<const Rule*>())
    words.insert(words.end(),
                 {"--expect", fmt::format("{}={}", rule->name, count_steps(*debugger.history(), rule->name))});
  QApplication::clipboard()->setText(qt(to_command(words)));
  note(session_, tr("Copied: %1").arg(qt(to_command(words))));
}

}  // namespace passlens::views
