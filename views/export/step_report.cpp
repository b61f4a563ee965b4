#include "views/export/step_report.h"

#include <fmt/ranges.h>

#include <QObject>

#include "core/debugger/command.h"
#include "core/eval/statistics.h"
#include "views/style/text.h"

namespace passlens::views {
namespace {

using triage::Finding;

QString tr(const char* text) { return QObject::tr(text); }
QString number(double value) { return QString::number(value, 'g', 6); }

/// The element to blame, and then those that moved most.
Ints telling_elements(const Finding& finding, const Numbers& moved) {
  constexpr std::size_t most = 8;
  std::set<std::tuple<bool, double, Int>> ranked;
  moved.scan([&](Int first, std::span<const double> run) {
    for (Int i = 0; i < std::ssize(run); ++i) {
      if (run[i] != 0) ranked.emplace(first + i != finding.element, -magnitude(run[i]), first + i);
      if (ranked.size() > most) ranked.erase(std::prev(ranked.end()));
    }
  });
  Ints elements;
  for (const auto& [is_other, size, element] : ranked) elements.push_back(element);
  return elements;
}

void add_numbers(HtmlPage& page, const Finding& finding) {
  if (!finding.before || !finding.after) return;
  page.heading(tr("The numbers"));
  QList<QStringList> rows;
  for (const auto& [side, tensor] : {std::pair(tr("Before"), finding.before), std::pair(tr("After"), finding.after)}) {
    const Statistics all = statistics_of(tensor);
    rows << QStringList{side,
                        qt(to_string(tensor.type())),
                        number(all.min),
                        number(all.max),
                        number(all.mean),
                        QString::number(all.nans),
                        QString::number(all.infinities)};
  }
  page.table({qt(finding.value_name), tr("Type"), tr("Min"), tr("Max"), tr("Mean"), tr("NaN"), tr("Infinite")}, rows);
  if (finding.before.dims() != finding.after.dims()) return;

  const Numbers moved = difference(Numbers(finding.before), Numbers(finding.after));
  rows.clear();
  for (const Int i : telling_elements(finding, moved)) {
    rows << QStringList{qt(fmt::format("[{}]", fmt::join(unravel(i, moved.dims()), ", "))),
                        qt(element_text(finding.before, i)), qt(element_text(finding.after, i)), number(moved.at(i)),
                        i == finding.element ? tr("the worst; rounding explains %1").arg(number(finding.bound)) : ""};
  }
  page.table({tr("Element"), tr("Before"), tr("After"), tr("Difference"), ""}, rows);
}

void add_rule(HtmlPage& page, const Debugger& debugger, const Step& step) {
  page.heading(tr("The rule"));
  page.paragraph(tr("%1, in the pass %2, at %3.").arg(qt(step.rule), qt(step.pass), qt(to_string(step.source()))));
  if (const std::string_view legal_when = debugger.legal_when(step); !legal_when.empty())
    page.paragraph(qt(legal_when));
  if (const std::optional<std::string> text = debugger.source_text(step.source().file))
    page.source(qt(*text), step.source().line);
}

void add_commands(HtmlPage& page, const Debugger& debugger, int step) {
  const Model& model = *debugger.model();
  const bool has_made_inputs = !model.recording && !model.options.made_inputs.empty();
  std::vector<std::string> words =
      model.recording ? std::vector<std::string>{"passlens-cli", "check", to_string(model.options.file)}
                      : check_command(has_made_inputs ? model.options.fed_from("made-inputs.npz") : model.options,
                                      debugger.options());
  page.heading(tr("To reproduce it"));
  page.paragraph(tr("The first command checks every step. The second opens the window at this one."));
  if (has_made_inputs)
    page.paragraph(tr("The inputs were made in the window, where Values > Save the Inputs writes them."));
  const std::string check = to_command(words);
  words.erase(words.begin());
  words.front() = "passlens";
  words.insert(words.end(), {"--step", std::to_string(step)});
  page.code(qt(check + "\n" + to_command(words)));
}

}  // namespace

HtmlPage report_of_step(const Debugger& debugger, int step, const triage::Report* report) {
  const std::shared_ptr<const History> history = debugger.history();
  const QString model = qt_path(debugger.model()->options.file.filename());
  HtmlPage page(step == 0 ? model
                          : tr("%1: step %2, %3").arg(model, QString::number(step), qt(history->step(step).rule)));

  const Finding* finding = nullptr;
  if (report == nullptr) {
    page.paragraph(tr("The steps have not been checked."));
  } else {
    const auto found = std::ranges::find(report->findings, step, &Finding::step);
    if (found != report->findings.end()) finding = &*found;
    const QString summary = qt(report->summary(history->size()));
    if (finding != nullptr) {
      page.verdict("✗ " + qt(fmt::format("{}", fmt::join(finding->explanation(), " "))), true);
      page.paragraph(summary);
    } else {
      page.verdict(summary, report->verdict() != "agrees");
      if (step > 0 && step <= std::ssize(report->steps))
        page.paragraph(tr("This step: %1.").arg(verdict_text(report->steps[step - 1])));
    }
  }
  if (step > 0) {
    page.heading(tr("The rewrite"));
    page.picture(picture_of_step({history, {step, step}}));
    add_rule(page, debugger, history->step(step));
  }
  if (finding != nullptr) add_numbers(page, *finding);
  add_commands(page, debugger, step);
  return page;
}

}  // namespace passlens::views
