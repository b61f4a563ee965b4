#include "views/steps/pipeline_tree.h"

#include <QDropEvent>
#include <QHeaderView>
#include <QScrollBar>

#include "views/style/text.h"
#include "views/window/panels.h"

namespace passlens::views {
namespace {

constexpr int phase_role = Qt::UserRole;  ///< Its position in the plan.
constexpr int knob_role = Qt::UserRole + 1;
constexpr int step_role = Qt::UserRole + 2;

QStringList path_of(const QTreeWidgetItem* item) {
  QStringList path;
  for (; item != nullptr; item = item->parent()) path.prepend(item->text(0));
  return path;
}

bool has_one_like(const Phase& phase, const Pass& pass) {
  return std::ranges::count(phase.passes, short_name(pass), short_name) > 0;
}

}  // namespace

PipelineTree::PipelineTree(Session& session, QWidget* parent) : QTreeWidget(parent), session_(session) {
  setAccessibleName(tr("The pipeline's phases, passes and knobs"));
  setColumnCount(2);
  setHeaderHidden(true);
  setIndentation(12);
  setTextElideMode(Qt::ElideMiddle);
  setDragDropMode(InternalMove);
  header()->setStretchLastSection(false);
  header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  header()->setSectionResizeMode(0, QHeaderView::Stretch);
  connect(&session, &Session::opened, this, &PipelineTree::refresh);
  connect(
      &session, &Session::failed, this,
      [this] {
        if (session_.debugger() != nullptr) refresh();
      },
      Qt::QueuedConnection);
  connect(this, &QTreeWidget::itemChanged, this, &PipelineTree::take_tick);
  connect(this, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item, int column) {
    if (item->parent() == nullptr && column == 1) switch_strategy();
  });
}

void PipelineTree::refresh() {
  const QSignalBlocker blocker(this);
  const int scrolled = verticalScrollBar()->value();
  const QStringList current = wanted_path_.isEmpty() ? path_of(currentItem()) : std::exchange(wanted_path_, {});
  std::map<QStringList, bool> was_expanded;
  for (QTreeWidgetItemIterator item(this, QTreeWidgetItemIterator::HasChildren); *item != nullptr; ++item)
    was_expanded[path_of(*item)] = (*item)->isExpanded();
  clear();
  add_interventions();
  const Pipeline& plan = session_.debugger()->plan();
  QFont link;
  link.setUnderline(true);
  for (int index = 0; index < std::ssize(plan); ++index) {
    const Phase& phase = plan[index];
    if (phase.passes.empty()) continue;
    auto* item = new QTreeWidgetItem(this, {qt(phase.name), qt(to_string(phase.strategy))});
    item->setFlags(item->flags() & ~Qt::ItemIsDragEnabled);
    item->setData(0, phase_role, index);
    item->setFont(1, link);
    item->setToolTip(
        1, tooltip(phase.strategy == Phase::Strategy::restart
                       ? tr("It goes back to its first pass whenever a pass has changed something. Click to switch.")
                       : tr("It runs down its passes, and again for as long as anything changes. Click to switch.")));
    for (const Pass& pass : phase.passes) add_pass(*item, pass);
  }
  QTreeWidgetItem* chosen = nullptr;
  for (QTreeWidgetItemIterator item(this); *item != nullptr; ++item) {
    const QStringList path = path_of(*item);
    const auto known = was_expanded.find(path);
    (*item)->setExpanded(known != was_expanded.end() ? known->second : path.size() == 1);
    (*item)->setFirstColumnSpanned(path.size() > 1);
    if (session_.debugger()->model()->recording) (*item)->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable);
    if (path == current) chosen = *item;
  }
  doItemsLayout();
  verticalScrollBar()->setValue(scrolled);
  if (chosen != nullptr) setCurrentItem(chosen);
}

void PipelineTree::add_interventions() {
  const PipelineOptions& options = session_.debugger()->options();
  if (options.skipped_steps.empty() && options.hand_steps.empty()) return;
  auto* heading = new QTreeWidgetItem(this, {tr("your changes")});
  heading->setFlags(Qt::ItemIsEnabled);
  const auto add = [&](int step, const QString& text) {
    auto* item = new QTreeWidgetItem(heading, {text});
    item->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsUserCheckable);
    item->setCheckState(0, Qt::Checked);
    item->setData(0, step_role, step);
    item->setToolTip(0, tooltip(text));
  };
  for (const int step : options.skipped_steps) add(step, tr("skip step %1").arg(step));
  for (const auto& [step, hand] : options.hand_steps)
    add(step, tr("step %1: %2 on %3").arg(step).arg(qt(hand.rule), qt(hand.node)));
}

void PipelineTree::add_pass(QTreeWidgetItem& phase, const Pass& pass) {
  const Knobs& knobs = session_.debugger()->options().knobs;
  const auto add_knob = [&](QTreeWidgetItem& item, const Rule& rule) {
    const std::string name = knob_name(pass, rule);
    const auto setting = knobs.find(name);
    item.setCheckState(0, setting == knobs.end() || setting->second ? Qt::Checked : Qt::Unchecked);
    item.setData(0, knob_role, qt(name));
    item.setToolTip(0, tooltip(QString("%1\n%2").arg(qt(name), qt(rule.legal_when)).trimmed()));
  };
  auto* item = new QTreeWidgetItem(&phase, {qt(short_name(pass))});
  item->setFlags(item->flags() & ~Qt::ItemIsDropEnabled);
  if (pass.knob == Pass::Switch::never || pass.rules.empty()) return;
  if (pass.knob == Pass::Switch::whole || pass.rules.size() == 1) {
    add_knob(*item, pass.rules.front());
    return;
  }
  for (const Rule& rule : pass.rules) {
    auto* row = new QTreeWidgetItem(item, {qt(rule.name)});
    row->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsUserCheckable);
    add_knob(*row, rule);
  }
}

PipelineTree::Place PipelineTree::place_of(const QTreeWidgetItem* item) const {
  QModelIndex pass;
  QModelIndex phase = indexFromItem(item);
  while (phase.parent().isValid()) pass = std::exchange(phase, phase.parent());
  if (!phase.data(phase_role).isValid()) return {};
  const Phase& planned = session_.debugger()->plan().at(phase.data(phase_role).toInt());
  return {&planned, pass.isValid() ? &planned.passes.at(pass.row()) : nullptr};
}

void PipelineTree::run_changed(PipelineOptions options) {
  if (options.forget_steps_from(1))
    note(session_, tr("The pipeline has changed, so skips and steps by hand are undone."));
  session_.run_again(std::move(options));
}

void PipelineTree::take_tick(const QTreeWidgetItem* item) {
  PipelineOptions options = session_.debugger()->options();
  if (const int step = item->data(0, step_role).toInt(); step > 0) {
    options.forget_steps_from(step);
    session_.run_again(std::move(options));
    return;
  }
  const std::string knob = item->data(0, knob_role).toString().toStdString();
  if (item->checkState(0) == Qt::Checked) {
    options.knobs.erase(knob);
  } else {
    options.knobs[knob] = false;
  }
  run_changed(std::move(options));
}

void PipelineTree::switch_strategy() {
  using enum Phase::Strategy;
  const Phase* phase = place_of(currentItem()).phase;
  if (phase == nullptr) return;
  PipelineOptions options = session_.debugger()->options();
  options.edits.strategies[std::string(phase->name)] = phase->strategy == restart ? saturate : restart;
  run_changed(std::move(options));
}

void PipelineTree::move_current(bool goes_down) {
  const Place from = place_of(currentItem());
  if (from.pass == nullptr) return;
  if (from.pass != (goes_down ? &from.phase->passes.back() : &from.phase->passes.front())) {
    move(from, {from.phase, from.pass + (goes_down ? 1 : -1)}, goes_down);
    return;
  }
  const Pipeline& plan = session_.debugger()->plan();
  for (Int index = from.phase - plan.data(); (index += goes_down ? 1 : -1) >= 0 && index < std::ssize(plan);) {
    const Phase& phase = plan[index];
    if (phase.passes.empty() || has_one_like(phase, *from.pass)) continue;
    move(from, {&phase, goes_down ? &phase.passes.front() : &phase.passes.back()}, !goes_down);
    return;
  }
}

void PipelineTree::dropEvent(QDropEvent* event) {
  const Place from = place_of(currentItem());
  Place to = place_of(itemAt(event->position().toPoint()));
  const bool goes_after = to.pass != nullptr && dropIndicatorPosition() == BelowItem;
  if (to.phase != nullptr && to.pass == nullptr) to.pass = &to.phase->passes.front();
  // The tree changes only when the new run arrives.
  event->setDropAction(Qt::IgnoreAction);
  event->accept();
  stopAutoScroll();
  setState(NoState);
  viewport()->update();
  if (from.pass != nullptr && to.pass != nullptr && from.pass != to.pass) move(from, to, goes_after);
}

void PipelineTree::move(Place from, Place to, bool goes_after) {
  const Pipeline& plan = session_.debugger()->plan();
  PipelineOptions options = session_.debugger()->options();
  const Move next{address_of(plan, *from.phase, *from.pass), goes_after, address_of(plan, *to.phase, *to.pass)};
  // A pass that is moved several places in a row needs only its last move.
  std::vector<Move>& moves = options.edits.moves;
  if (!moves.empty() && moves.back().pass == next.pass && next.pass == short_name(*from.pass)) moves.pop_back();
  moves.push_back(next);
  wanted_path_ = {qt(to.phase->name), qt(short_name(*from.pass))};
  run_changed(std::move(options));
}

}  // namespace passlens::views
