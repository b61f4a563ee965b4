#include "views/compare/comparison_report.h"

#include <fmt/ranges.h>

#include <QObject>

#include "core/debugger/command.h"
#include "core/layout/layouter.h"
#include "core/triage/compare/contrast.h"
#include "views/compare/error_paint.h"
#include "views/compare/pairs_model.h"
#include "views/style/text.h"

namespace passlens::views {
namespace {

using pairing::Pair;
using pairing::Report;

constexpr std::size_t most_nodes_drawn = 24;

QString tr(const char* text) { return QObject::tr(text); }

void add_findings(HtmlPage& page, const Report& report) {
  page.verdict(qt(fmt::format("{}", fmt::join(report.summary, " "))), report.verdict() != "agrees");
  for (const std::string& note : report.notes) page.paragraph(qt(note));
}

void add_pairs(HtmlPage& page, const Report& report) {
  PairsModel model;
  model.show(&report);
  QStringList header;
  QList<QStringList> rows(model.rowCount());
  for (int column = 0; column < model.columnCount(); ++column) {
    header << model.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
    for (int row = 0; row < model.rowCount(); ++row) rows[row] << model.index(row, column).data().toString();
  }
  page.table(header, rows);
}

}  // namespace

Picture picture_of_pair(const Comparison& comparison, const Report& report, const Pair& pair) {
  Picture picture{
      .heading = {
          status_text(pair.local.status) + "  " + qt(fmt::format("{} and {}", pair.name(0), pair.name(1))),
          tr("Error made here: %1. With inherited error: %2.").arg(error_text(pair, true), error_text(pair, false))}};
  for (std::size_t side = 0; side < 2; ++side) {
    if (!comparison.models()[side]) continue;
    std::vector<NodeId> nodes = pair.regions[side].nodes;
    nodes.resize(std::min(nodes.size(), most_nodes_drawn));
    nodes.push_back(pair.values[side].node);
    layout::Layouter layouter(std::make_shared<History>(pair.subjects[side]->graph()));
    picture.panels.push_back(
        {QString("%1: %2").arg(qt(pairing::letters[side]), qt_path(comparison.models()[side]->options.file.filename())),
         layouter.show_around(0, nodes, 1)});
    picture.panels.back().overlay.annotations = paint_errors(report, side, true);
  }
  return picture;
}

HtmlPage report_of_comparison(const Comparison& comparison, const Comparison::Result& result,
                              const std::vector<pairing::Both<std::string>>& pins) {
  const ComparisonOptions& options = comparison.options();
  HtmlPage page(tr("A: %1, and B: %2").arg(qt_path(options.model.file.filename()), qt_path(options.other.filename())));
  add_findings(page, result.report);
  if (const Pair* first = result.report.first_divergence()) {
    page.heading(tr("The first divergence"));
    page.picture(picture_of_pair(comparison, result.report, *first));
    QList<QStringList> rows;
    for (const pairing::Contrast& line : contrast(*first))
      rows << QStringList{(line.differs ? "≠ " : "") + qt(line.name), qt(line.texts[0]), qt(line.texts[1])};
    page.table({"", "A", "B"}, rows);
  }
  page.heading(tr("To reproduce it"));
  page.code(qt(to_command(comparison.command(pins))));
  page.heading(tr("Every pair of tensors"));
  add_pairs(page, result.report);
  if (result.device) {
    page.heading(tr("With %1 as A, and the saved tensors as B")
                     .arg(qt_path(comparison.models()[result.device_side]->options.file.filename())));
    add_findings(page, *result.device);
    add_pairs(page, *result.device);
  }
  return page;
}

void export_comparison(const Path& path, const Comparison& comparison, const Comparison::Result& result,
                       const std::vector<pairing::Both<std::string>>& pins, const Pair* pair) {
  comparison.options().refuse_to_overwrite(path);
  if (suffix_of(path) == ".html") {
    report_of_comparison(comparison, result, pins).write(path);
    return;
  }
  const Report& report = result.report;
  require(!report.pairs.empty(), "{}: there is no pair to draw", to_string(path));
  if (pair == nullptr) pair = report.first_divergence();
  picture_of_pair(comparison, report, pair != nullptr ? *pair : report.pairs.back()).write(path);
}

}  // namespace passlens::views
