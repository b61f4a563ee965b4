#include <fmt/ranges.h>

#include "app/compiled.h"
#include "app/status.h"
#include "core/debugger/reproducer.h"
#include "core/debugger/rewrites.h"
#include "core/debugger/values.h"
#include "core/ir/text.h"

namespace passlens::commands {
namespace {

using triage::Finding;
using triage::Report;

Json to_json(const Finding& finding, const History& history) {
  Json json = identify(history.step(finding.step), finding.step);
  json["kind"] = to_string(finding.kind);
  json["message"] = finding.message;
  if (!finding.before) return json;
  json["value"] = finding.value_name;
  json["input_set"] = finding.input_set;
  json["injected"] = finding.is_injected;
  json["outputs_change"] = finding.changes_outputs ? Json(*finding.changes_outputs) : Json();
  if (finding.element < 0) return json;
  json["worst"] = {{"index", unravel(finding.element, finding.before.dims())},
                   {"before", finding.before.at(finding.element)},
                   {"after", finding.after.at(finding.element)},
                   {"bound", finding.bound}};
  return json;
}

Json to_json(const Report& report, const History& history) {
  Json json{{"verdict", report.verdict()},
            {"steps", history.size()},
            {"step_verdicts", Json::object()},
            {"findings", Json::array()}};
  for (const auto& [verdict, count] : report.counts()) json["step_verdicts"][std::string(to_string(verdict))] = count;
  for (const Finding& finding : report.findings) json["findings"].push_back(to_json(finding, history));
  if (!report.findings.empty()) json["first_bad"] = to_json(report.findings.front(), history);
  if (!report.why_unchecked.empty()) json["why_unchecked"] = report.why_unchecked;
  return json;
}

void print_report(const Report& report, const std::shared_ptr<const History>& history) {
  Cursor cursor(history);
  for (const Finding& finding : report.findings) {
    cursor.seek(finding.step);
    const Step& step = history->step(finding.step);
    fmt::print("Step {}, {}: {}\n  {}  at {}\n", finding.step, step.rule, to_string(finding.kind),
               spell(cursor.graph(), step, step.main_edit()), to_string(step.source()));
    for (const std::string& line : finding.explanation()) fmt::print("  {}\n", line);
  }
  fmt::print("{}\n", report.summary(history->size()));
}

int exit_status(const Report& report) {
  return !report.findings.empty()       ? status::fault_found
         : report.why_unchecked.empty() ? status::fine
                                        : status::unchecked;
}

/// Tells of each count that is not as expected.
bool meets_expectations(const Request& request, const Debugger& debugger) {
  bool is_met = true;
  for (const auto& [name, expected] : request.expected_counts) {
    const int count = count_steps(*debugger.history(), name);
    // Otherwise a misspelt name would always meet a count of 0.
    require(count > 0 || debugger.knows(name), "--expect: there is no rule or pass called '{}'", name);
    if (count != expected) tell(fmt::format("steps of {}: {}, where {} were expected", name, count, expected));
    is_met &= count == expected;
  }
  return is_met;
}

}  // namespace

int check(const Request& request) {
  require(request.output.empty() || suffix_of(request.output) == ".passlens",
          "{}: the output's suffix must be .passlens", to_string(request.output));
  const Compiled compiled = open_and_compile(request);
  const bool is_as_expected = meets_expectations(request, compiled.debugger);
  const Report report = compiled.debugger.check(compiled.compilation.ending, {request.memory_budget, !request.all});
  if (!request.output.empty()) compiled.debugger.record(request.output, compiled.compilation, report);
  if (request.json) {
    print(to_json(report, *compiled.debugger.history()));
  } else {
    print_report(report, compiled.debugger.history());
  }
  return is_as_expected ? exit_status(report) : status::fault_found;
}

int reduce(const Request& request) {
  const Compiled compiled = open_and_compile(request);
  const Report report = compiled.debugger.check(compiled.compilation.ending, {request.memory_budget});
  if (report.findings.empty()) {
    tell("there is no fault to reduce. " + report.summary(compiled.last_step()));
    return report.why_unchecked.empty() ? status::bad_input : status::unchecked;
  }
  const Reproducer reproducer = write_reproducer(compiled.debugger, report.findings.front(), request.output);
  fmt::print("{} op{} still make {} fail: {}\nIn {}, run\n  {}\n", reproducer.ops, reproducer.ops == 1 ? " can" : "s",
             compiled.debugger.history()->step(report.findings.front().step).rule, reproducer.message,
             to_string(request.output), reproducer.command);
  return status::fine;
}

int why_not(const Request& request) {
  const Compiled compiled = open_and_compile(request);
  for (const Tally& tally : request.values.empty() ? compiled.compilation.tallies : std::vector<Tally>()) {
    fmt::print("{} in {}: {} applied\n", tally.rule, tally.pass, tally.applied);
    for (const auto& [reason, count] : tally.declined) fmt::print("  {:>6} declined: {}\n", count, reason);
  }
  Values values(compiled.debugger.model(), compiled.debugger.history(), 0);
  const Snapshot& graph = values.seek(request.step.value_or(compiled.last_step()));
  for (const std::string& name : request.values) {
    const NodeId node = values.find(name).node;
    fmt::print("{}\n", to_text(graph, graph[node]));
    for (const auto& [pass, rule, outcome, matched] : compiled.debugger.why_not(graph, node)) {
      const std::string objection =
          graph.contains(outcome.objection) ? fmt::format(" ({})", label(graph[outcome.objection])) : "";
      fmt::print("  {}: {}{}{}\n", rule, outcome.is_applied ? "it would apply" : outcome.reason, objection,
                 outcome.where.line > 0 ? "  at " + to_string(outcome.where) : "");
    }
  }
  return status::fine;
}

}  // namespace passlens::commands
