#include "app/export_command.h"

#include "views/export/step_report.h"

namespace passlens {
namespace {

int last_inference(const History& history) {
  int step = 0;
  while (step < history.size() && history.step(step + 1).root == no_node) ++step;
  return step;
}

}  // namespace

void ExportCommand::run(const ModelOptions& model, const PipelineOptions& pipeline) const {
  require(!model.file.empty(), "--export needs a model");
  require(views::Picture::can_write(file) || suffix_of(file) == ".html",
          "{}: --export writes .svg, .png, .pdf or .html", to_string(file));
  Debugger debugger(std::make_shared<const Model>(model), pipeline);
  const Ending ending = debugger.compile().ending;
  const std::shared_ptr<const History> history = debugger.history();
  const std::string why_no_more = ending.kind == Ending::Kind::finished ? "" : ", and then " + ending.message;
  require(step <= history->size(), "there is no step {}: the last is {}{}", step.value_or(0), history->size(),
          why_no_more);

  const std::optional<Recording>& recording = debugger.model()->recording;
  std::optional<triage::Report> report = recording ? recording->report : std::nullopt;
  if (checks && !report) report = debugger.check(ending, {.memory_budget = memory_budget, .stops_at_first = !step});
  std::optional<int> shown = step;
  if (!shown && report && !report->findings.empty()) shown = report->findings.front().step;

  if (suffix_of(file) == ".html") {
    views::report_of_step(debugger, shown.value_or(0), report ? &*report : nullptr).write(file);
  } else if (shown) {
    views::picture_of_step({history, {*shown, *shown}}).write(file);
  } else {
    const int inferred = last_inference(*history);
    views::picture_of_graph(Cursor(history, inferred).graph(), inferred).write(file);
  }
}

}  // namespace passlens
