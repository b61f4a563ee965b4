#include "views/knobs_panel.h"

#include <QHeaderView>
#include <QScrollBar>

#include "views/text.h"

namespace passlens::views {
namespace {

constexpr int skipped_step_role = Qt::UserRole;

}  // namespace

KnobsPanel::KnobsPanel(Session& session, QWidget* parent) : QTreeWidget(parent), session_(session) {
  setHeaderLabels({tr("Knob"), tr("Legal when")});
  header()->resizeSection(0, fontMetrics().averageCharWidth() * 48);
  connect(&session, &Session::opened, this, &KnobsPanel::refresh);
  connect(this, &QTreeWidget::itemChanged, this, &KnobsPanel::apply);
}

void KnobsPanel::refresh() {
  const QSignalBlocker blocker(this);
  const Debugger& debugger = *session_.debugger();
  const int scrolled = verticalScrollBar()->value();
  QSet<QString> expanded{"optimize", "user rules", tr("skipped steps")};
  for (int row = 0; row < topLevelItemCount(); ++row) {
    if (topLevelItem(row)->isExpanded()) expanded << topLevelItem(row)->text(0);
  }
  clear();
  const auto add = [&](const QString& group, const QStringList& texts, bool is_on) {
    QTreeWidgetItem* heading = topLevelItem(topLevelItemCount() - 1);
    if (heading == nullptr || heading->text(0) != group) heading = new QTreeWidgetItem(this, {group});
    auto* item = new QTreeWidgetItem(heading, texts);
    item->setCheckState(0, is_on ? Qt::Checked : Qt::Unchecked);
    item->setToolTip(1, tooltip(texts.value(1)));
    item->setDisabled(debugger.model()->recording.has_value());
    heading->setExpanded(expanded.contains(group));
    return item;
  };
  for (const int number : debugger.options().skipped_steps) {
    add(tr("skipped steps"), {tr("step %1").arg(number)}, false)->setData(0, skipped_step_role, number);
  }
  for (const Knob& knob : knobs_of(debugger.plan())) {
    const auto setting = debugger.options().knobs.find(knob.name);
    add(qt(knob.phase), {qt(knob.name), qt(knob.summary)},
        setting == debugger.options().knobs.end() || setting->second);
  }
  doItemsLayout();
  verticalScrollBar()->setValue(scrolled);
}

void KnobsPanel::apply(const QTreeWidgetItem* item) {
  PipelineOptions options = session_.debugger()->options();
  if (const int number = item->data(0, skipped_step_role).toInt(); number > 0) {
    std::erase_if(options.skipped_steps, [&](int other) { return other >= number; });
  } else {
    options.knobs[item->text(0).toStdString()] = item->checkState(0) == Qt::Checked;
    options.skipped_steps.clear();  // Their numbers belong to the run that is being replaced.
  }
  session_.run_again(std::move(options));
}

}  // namespace passlens::views
