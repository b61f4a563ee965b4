#include "views/steps/ops_panel.h"

#include <QHeaderView>
#include <QLocale>

#include "views/style/text.h"
#include "views/style/theme.h"
#include "views/window/panels.h"

namespace passlens::views {
namespace {

struct Row {
  int change() const { return result - last_result; }

  std::string_view op;
  int file = 0;
  int last_result = 0;
  int result = 0;
};

QString signed_number(int number) {
  return number == 0 ? QString() : (number > 0 ? "+" : "−") + QLocale().toString(std::abs(number));
}

/// The total goes first, then the largest changes, then the commonest ops of the result.
std::vector<Row> rows_of(const OpCounts& in_file, const OpCounts& last_result, const OpCounts& in_result) {
  std::map<std::string_view, Row> by_op;
  Row total{"All but constants"};
  for (const auto& [counts, field] :
       {std::pair(&in_file, &Row::file), {&last_result, &Row::last_result}, {&in_result, &Row::result}}) {
    for (const auto& [op, count] : *counts) {
      by_op.try_emplace(op, Row{op}).first->second.*field = count;
      if (op != "const") total.*field += count;
    }
  }
  std::vector<Row> rows{total};
  for (const auto& [op, row] : by_op) rows.push_back(row);
  std::ranges::stable_sort(rows.begin() + 1, rows.end(), std::greater<>(), [](const Row& row) {
    return std::tuple(row.op != "const" && row.last_result + row.result > 0, std::abs(row.change()), row.result);
  });
  return rows;
}

}  // namespace

OpsPanel::OpsPanel(MainWindow& window) : session_(window.session()), worker_(session_.add_worker()) {
  setHeaderLabels({tr("Op"), tr("In the file"), tr("Last run"), tr("In the result"), tr("Change")});
  setRootIsDecorated(false);
  header()->setStretchLastSection(false);
  header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  header()->setSectionResizeMode(0, QHeaderView::Stretch);
  window.add_panel({.title = tr("Ops"), .content = this, .key = tr("Alt+0")});
  connect(&session_, &Session::opened, this, [this](bool is_same_model) {
    if (!is_same_model) last_result_.reset();
    clear();
  });
  connect(&session_, &Session::compiled, this, [this] {
    const auto job = [this, history = session_.debugger()->history()](const Worker::Context& context) {
      context.report([this, first = count_ops(*history, 0), last = count_ops(*history, history->size())] {
        show_counts(first, last);
      });
    };
    worker_.start(job, failure_to(session_));
  });
}

void OpsPanel::show_counts(const OpCounts& in_file, const OpCounts& in_result) {
  constexpr qsizetype most_named = 3;
  const std::vector<Row> rows = rows_of(in_file, last_result_.value_or(in_result), in_result);
  const bool compares = std::exchange(last_result_, in_result).has_value();
  for (const int column : {2, 4}) setColumnHidden(column, !compares);
  QStringList changes;
  for (const Row& row : rows) {
    const QLocale locale;
    auto* item = new QTreeWidgetItem(this, {qt(row.op), locale.toString(row.file), locale.toString(row.last_result),
                                            locale.toString(row.result), signed_number(row.change())});
    for (int column = 0; column < columnCount(); ++column) {
      if (column > 0) item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
      if (row.change() != 0) item->setBackground(column, Theme(palette()).changed_background);
    }
    if (row.change() != 0 && &row != rows.data() && row.op != "const")
      changes << qt(row.op) + "\u00A0" + signed_number(row.change());
  }
  if (changes.size() > most_named) changes = changes.first(most_named) << "…";
  const Row& total = rows.front();
  Q_EMIT summarized(
      !compares ? tr("Ops: %L1 in the file, %L2 in the result").arg(total.file).arg(total.result)
      : changes.isEmpty()
          ? tr("Ops in the result: %L1, as in the last run").arg(total.result)
          : tr("Ops in the result: %L1 → %L2 (%3)").arg(total.last_result).arg(total.result).arg(changes.join(", ")));
}

}  // namespace passlens::views
