#include "views/panels/watch_panel.h"

#include <QHeaderView>
#include <QLocale>
#include <QMenu>

#include "views/style/text.h"
#include "views/style/theme.h"
#include "views/window/panels.h"

namespace passlens::views {
namespace {

constexpr int node_role = Qt::UserRole;

QString number(double value) { return QString::number(value, 'g', 4); }

}  // namespace

WatchPanel::WatchPanel(MainWindow& window) : session_(window.session()), worker_(session_.add_worker()) {
  setAccessibleName(tr("Watched values"));
  setColumnCount(2);
  setHeaderHidden(true);
  setIndentation(12);
  setTextElideMode(Qt::ElideMiddle);
  setExpandsOnDoubleClick(false);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  header()->setSectionResizeMode(QHeaderView::Stretch);
  show_when_empty(*this, tr("Shift+F9 watches the selected value from step to step."));

  const std::function<void()> refresh =
      when_seen(*window.add_panel({tr("Watch"), this, Qt::LeftDockWidgetArea, tr("History"), tr("Alt+4")}),
                [this] { request(); });
  QMenu* menu = window.menus().menu(tr("&Debug"));
  window.menus().add(menu, tr("&Watch the Selected Value"), {tr("Shift+F9")}, [this, &window] {
    window.show_panel(tr("Watch"));
    add_selected();
  });
  confine_to(*this, window.menus().add(menu, tr("Re&move Watch"), {tr("Shift+Del")}, [this] { remove_current(); }));
  connect(&session_, &Session::opened, this, [this] {
    retire(std::exchange(values_, std::make_shared<std::optional<Values>>()));
    const Path& file = session_.debugger()->model()->options.file;
    if (std::exchange(model_file_, file) != file) {
      watches_.clear();
      clear();
    }
    for (int row = 0; row < topLevelItemCount(); ++row) topLevelItem(row)->setData(0, node_role, {});
  });
  connect(&session_, &Session::step_changed, this, refresh);
  connect(&session_, &Session::compiled, this, refresh);
  connect(&session_, &Session::inspected, this, [this, refresh, iterations = Ints()]() mutable {
    if (std::exchange(iterations, session_.iterations()) != session_.iterations()) refresh();
  });
  connect(this, &QTreeWidget::itemActivated, this, [this] {
    const QVariant node = topLevelItem(current_row())->data(0, node_role);
    if (node.isValid()) session_.reveal(node.toUInt());
  });
}

int WatchPanel::current_row() const {
  return (currentIndex().parent().isValid() ? currentIndex().parent() : currentIndex()).row();
}

void WatchPanel::add_selected() {
  const History& history = *session_.debugger()->history();
  const Selection& selection = session_.selection();
  ValueId value = selection.either();
  const NodeVersion node = history.latest(value.node);
  if (node && node->results.empty()) value = node->operands.empty() ? ValueId() : node->operands.front();
  if (!value) return;
  const Watch watch(history, value);
  if (std::ranges::count(watches_, watch) == 0) {
    watches_.push_back(watch);
    auto* item = new QTreeWidgetItem(this, {qt(watch.name)});
    item->setToolTip(0, tooltip(qt(watch.name)));
    item->setExpanded(true);
    setCurrentItem(item);
  }
  request();
}

void WatchPanel::remove_current() {
  const int row = current_row();
  if (row < 0) return;
  watches_.erase(watches_.begin() + row);
  delete topLevelItem(row);
  request();
}

void WatchPanel::request() {
  worker_.cancel();
  if (watches_.empty() || !session_.shown_steps()) return;
  // Numbers of another step must not pass for those of this one.
  for (int row = 0; row < topLevelItemCount(); ++row) {
    QTreeWidgetItem& item = *topLevelItem(row);
    item.setText(1, "…");
    item.setData(0, node_role, {});
    for (int line = 0; line < item.childCount(); ++line) item.child(line)->setDisabled(true);
  }
  const auto job = [this, watches = watches_, values = values_, model = session_.debugger()->model(),
                    history = session_.debugger()->history(), shown = session_.shown_range(),
                    iterations = session_.iterations(),
                    budget = session_.memory_budget() / 4](const Worker::Context& context) {
    hold_back(context);
    Values& reader = values->has_value() ? values->value() : values->emplace(model, history, budget);
    reader.choose_iterations(iterations);
    for (int row = 0; row < std::ssize(watches); ++row) {
      context.report([this, row, reading = read_watch(watches[row], *history, reader, shown, context.stop)] {
        show_reading(row, reading);
      });
    }
  };
  worker_.start(job, failure_to(session_));
}

void WatchPanel::show_reading(int row, const WatchReading& reading) {
  QTreeWidgetItem& item = *topLevelItem(row);
  qDeleteAll(item.takeChildren());
  const auto add_line = [&](const QString& name, const QString& text) {
    (new QTreeWidgetItem(&item, {name, text}))->setToolTip(1, tooltip(text));
  };
  const auto moved = [](double by) { return by == 0 ? tr("the same") : tr("≠ by %1").arg(number(by)); };
  const bool has_changed = reading.change.value_or(0) != 0;
  item.setText(1, !reading.value         ? qt(reading.place)
                  : reading.change       ? moved(*reading.change)
                  : reading.type.empty() ? tr("no value")
                                         : tr("new"));
  item.setToolTip(1,
                  tooltip(reading.change ? tr("The largest change of an element from Before to After") : item.text(1)));
  for (const int column : {0, 1})
    item.setBackground(column, has_changed ? Theme(palette()).changed_background : QBrush());
  if (!reading.value) return;
  item.setData(0, node_role, reading.value.node);
  add_line(qt(reading.place), qt(reading.type.empty() ? reading.error : reading.type));
  if (reading.type.empty()) return;
  const Statistics& numbers = reading.statistics;
  add_line(tr("range"), QString("%1 … %2").arg(number(numbers.min), number(numbers.max)));
  if (numbers.nans + numbers.infinities > 0)
    add_line(tr("not finite"), QLocale().toString(numbers.nans + numbers.infinities));
  add_line(tr("since its start"), reading.drift ? moved(*reading.drift) : qt(reading.error));
}

}  // namespace passlens::views
