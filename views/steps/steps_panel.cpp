#include "views/steps/steps_panel.h"

#include <QBoxLayout>
#include <QMenu>
#include <QToolButton>

#include "core/debugger/step_filter.h"
#include "core/debugger/user_rules.h"
#include "views/panels/why_not_panel.h"
#include "views/style/text.h"
#include "views/window/panels.h"

namespace passlens::views {

StepsPanel::StepsPanel(MainWindow& window, StepTree* tree)
    : window_(window),
      session_(window.session()),
      worker_(session_.add_worker()),
      tree_(tree),
      filter_note_(make_note("filter note")),
      user_rules_(make_note("user rules", Qt::RichText)) {
  text_->setObjectName("step filter");
  text_->setAccessibleName(tr("Filter the steps"));
  text_->setPlaceholderText(tr("Filter by rule, op or name"));
  text_->setClearButtonEnabled(true);
  auto* options = new QToolButton;
  options->setText(tr("Show"));
  options->setPopupMode(QToolButton::InstantPopup);
  options->setMenu(new QMenu(options));
  options->menu()->addActions(add_actions());
  user_rules_->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
  auto* top = new QHBoxLayout;
  top->addWidget(text_);
  top->addWidget(options);
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins({});
  rows->setSpacing(2);
  rows->addLayout(top);
  rows->addWidget(filter_note_);
  rows->addWidget(tree_, 1);
  rows->addWidget(user_rules_);
  filter_note_->hide();
  user_rules_->hide();
  setFocusProxy(tree_);

  connect(text_, &QLineEdit::textChanged, this, &StepsPanel::apply_filter);
  connect(text_, &QLineEdit::returnPressed, this, [this] {
    tree_->setFocus();
    if (!tree_->steps().listed().empty()) session_.go_to(tree_->steps().listed().front());
  });
  connect(&session_, &Session::opened, this, [this](bool is_same_model) {
    if (!is_same_model) by_selection_->setChecked(false);
    user_rules_->setEnabled(false);
  });
  connect(&session_, &Session::steps_arrived, this, [this] {
    if (!worker_.is_busy()) apply_filter();
  });
  connect(&session_, &Session::compiled, this, &StepsPanel::apply_filter);
  connect(&session_, &Session::compiled, this, &StepsPanel::report_on_user_rules);
  connect(user_rules_, &QLabel::linkActivated, this,
          [this](const QString& link) { ask_why_not(window_, examples_.at(link.toInt())); });
}

QList<QAction*> StepsPanel::add_actions() {
  Menus& menus = window_.menus();
  QMenu* menu = menus.menu(tr("&Step"));
  menu->addSeparator();
  menus.add(menu, tr("Filter by &Text"), {tr("Ctrl+Shift+F")}, [this] {
    window_.show_panel(tr("Passes"));
    text_->setFocus();
    text_->selectAll();
  });
  QAction* by_rule = menus.add(menu, tr("Only This &Rule"), {tr("Ctrl+Shift+R")}, [this] {
    if (session_.current_step() == 0) return;
    // A word of the filter ends at a space.
    const QString rule = qt(session_.step(session_.current_step()).rule);
    const QString text = rule.contains(' ') ? rule : qt(StepFilter::rule_prefix) + rule;
    text_->setText(text_->text() == text ? QString() : text);
  });
  by_selection_ = menus.add(menu, tr("Only Steps That To&uch the Selected Node"), {tr("Ctrl+T")}, [] {});
  by_selection_->setCheckable(true);
  connect(by_selection_, &QAction::toggled, this, &StepsPanel::filter_by_selection);
  QAction* all = menus.add(menu, tr("&All Steps"), {tr("Ctrl+Shift+T")}, [this] {
    text_->clear();
    by_selection_->setChecked(false);
  });
  QAction* idle = menus.add(menu, tr("Passes That &Changed Nothing"), {}, [] {});
  idle->setObjectName("idle passes");
  idle->setCheckable(true);
  connect(idle, &QAction::toggled, &tree_->steps(), &StepTreeModel::show_idle_passes);
  return {by_rule, by_selection_, all, idle};
}

void StepsPanel::filter_by_selection(bool is_on) {
  const ValueId value = subject_of(session_);
  touching_ = is_on && value ? std::optional(Watch(*session_.debugger()->history(), value)) : std::nullopt;
  if (touching_) session_.select(value);
  by_selection_->setChecked(touching_.has_value());
  apply_filter();
}

void StepsPanel::apply_filter() {
  if (!touching_ && text_->text().trimmed().isEmpty()) {
    worker_.cancel();
    filter_note_->hide();
    if (tree_->steps().is_filtered()) tree_->steps().list_only(std::nullopt);
    return;
  }
  const auto job = [this, history = session_.debugger()->history(), count = session_.step_count(), node = touching_,
                    text = text_->text().toStdString()](const Worker::Context& context) {
    const ValueId value = node ? node->find_in(*history) : ValueId();
    const std::vector<int> steps = node && !value ? std::vector<int>() : filter_steps(*history, count, {text, value});
    context.report([this, steps, count, node] {
      const QString share = tr("%L1 of %L2 steps").arg(steps.size()).arg(count);
      filter_note_->setText(node ? tr("%1 touch '%2'").arg(share, qt(node->name)) : share);
      filter_note_->show();
      if (!tree_->steps().is_filtered() || steps != tree_->steps().listed()) tree_->steps().list_only(steps);
    });
  };
  worker_.start(job, failure_to(session_));
}

void StepsPanel::report_on_user_rules() {
  constexpr qsizetype most_lines = 5;
  const std::vector<Tally>& tallies = session_.compilation()->tallies;
  QStringList lines;
  examples_.clear();
  for (const Rule* rule : user_rules(*session_.debugger())) {
    const auto tally = std::ranges::find(tallies.rbegin(), tallies.rend(), rule->name, &Tally::rule);
    const QString name = "<b>" + html(rule->name) + "</b>";
    if (tally == tallies.rend()) {
      lines << tr("%1: no candidate where it runs").arg(name);
      continue;
    }
    int candidates = tally->applied;
    for (const auto& [reason, count] : tally->declined) candidates += count;
    lines << tr("%1: %L2 tried, %L3 applied").arg(name).arg(candidates).arg(tally->applied);
    for (const auto& [reason, count] : tally->declined) {
      lines << tr("<a href='%1'>%L2 declined</a>: %3").arg(examples_.size()).arg(count).arg(html(reason));
      examples_.push_back(tally->examples.at(reason));
    }
  }
  if (lines.size() > most_lines) lines = lines.first(most_lines - 1) << tr("… and more under Counts");
  user_rules_->setText(lines.join("<br>"));
  user_rules_->setEnabled(true);
  user_rules_->setVisible(!lines.isEmpty());
}

}  // namespace passlens::views
