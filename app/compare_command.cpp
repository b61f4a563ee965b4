#include "app/compare_command.h"

#include <fmt/ranges.h>

#include "app/compiled.h"
#include "app/status.h"
#include "core/ir/text.h"

namespace passlens::commands {
namespace {

using pairing::letters;
using pairing::Pair;
using pairing::Report;

constexpr std::size_t most_ops_printed = 12;

Json to_json(const pairing::Deviation& deviation, double step) {
  Json json{{"worst", deviation.worst}, {"rms", deviation.rms}};
  if (step > 0) json["worst_steps"] = deviation.worst / step;
  return json;
}

Json to_json(const Pair& pair) {
  constexpr std::array roles{"input", "inner", "output"};
  Json json{{"a", pair.name(0)},
            {"b", pair.name(1)},
            {"role", roles.at(static_cast<std::size_t>(pair.role))},
            {"evidence", pair.grounds()},
            {"status", to_string(pair.local.status)},
            {"local_error", to_json(pair.local.deviation, pair.local.step)}};
  if (pair.total) json["total_error"] = to_json(*pair.total, pair.local.step);
  if (pair.local.step > 0) json["step"] = pair.local.step;
  if (pair.local.clipped > 0) json["clipped"] = pair.local.clipped;
  if (!pair.local.why.empty()) json["why"] = pair.local.why;
  if (!pair.place.empty()) json["inside"] = pair.place;
  return json;
}

Json to_json(const Report& report) {
  Json json{{"verdict", report.verdict()}};
  if (const Pair* first = report.first_divergence()) {
    Json& divergence = json["first_divergence"] = {{"a", first->names_in_region(0)},
                                                   {"b", first->names_in_region(1)},
                                                   {"pair", to_json(*first)},
                                                   {"bound", first->local.bound}};
    if (first->local.deviation.element >= 0)
      divergence["index"] = unravel(first->local.deviation.element, first->fed[0].raw.dims());
  }
  if (!report.why_unchecked.empty()) json["why_unchecked"] = report.why_unchecked;
  json["summary"] = fmt::to_string(fmt::join(report.summary, " "));
  json["notes"] = report.notes;
  json["fed_from"] = lower_case(letters[report.leader]);
  json["pairs"] = Json::array();
  for (const Pair& pair : report.pairs) json["pairs"].push_back(to_json(pair));
  for (std::size_t side = 0; side < 2; ++side) {
    Json& names = json["unpaired"][lower_case(letters[side])] = Json::array();
    for (const ValueId value : report.unpaired[side]) names.push_back(report.subjects[side]->name(value));
  }
  return json;
}

void print_table(const Report& report) {
  constexpr std::string_view row = "{:<10} {:>12} {:>12}  {} = {}  ({})\n";
  fmt::print(row, "", "made here", "in all", "A", "B", "evidence");
  for (const Pair& pair : report.pairs) {
    const bool is_known = pair.local.status != pairing::Status::unchecked;
    fmt::print(row, to_string(pair.local.status), is_known ? pair.amount(pair.local.deviation.worst) : "?",
               pair.total ? pair.amount(pair.total->worst) : "?", pair.name(0), pair.name(1), pair.grounds());
  }
  fmt::print("\n");
}

void print_report(const Report& report, bool has_table) {
  if (has_table) print_table(report);
  for (const std::string& line : report.summary) fmt::print("{}\n", line);
  const Pair* first = report.first_divergence();
  for (std::size_t side = 0; first != nullptr && side < 2; ++side) {
    const Snapshot& graph = first->subjects[side]->graph();
    const std::vector<NodeId>& nodes = first->regions[side].nodes;
    if (!nodes.empty()) fmt::print("The region of {}:\n", letters[side]);
    for (const NodeId id : nodes | std::views::take(most_ops_printed)) fmt::print("  {}\n", to_text(graph, graph[id]));
    if (nodes.size() > most_ops_printed) fmt::print("  and {} more ops\n", nodes.size() - most_ops_printed);
  }
  for (const std::string& note : report.notes) fmt::print("{}\n", note);
}

int exit_status(const Report& report) {
  return report.first_divergence() != nullptr ? status::fault_found
         : report.why_unchecked.empty()       ? status::fine
                                              : status::unchecked;
}

}  // namespace

int compare(const CompareRequest& request) {
  const Comparison comparison(request.options);
  // Never freed: the process is about to end.
  static const auto* const result = new Comparison::Result(comparison.run(request.options.pairing.pins));
  const Report& report = result->report;
  std::string command;
  if (const Pair* first = report.first_divergence(); first != nullptr && !request.folder.empty()) {
    command = comparison.write_reproducer(report, *first, request.folder);
  } else if (!request.folder.empty()) {
    tell("there is no divergence, so no reproducer is written");
  }
  if (request.json) {
    Json json = to_json(report);
    if (result->device) {
      json["device"] = to_json(*result->device);
      json["device"]["model"] = lower_case(letters[result->device_side]);
    }
    print(json);
    return exit_status(report);
  }
  print_report(report, request.table);
  if (!command.empty()) fmt::print("In {}, run\n  {}\n", to_string(request.folder), command);
  if (result->device) {
    fmt::print("\nWith {} as A, and the saved tensors as B:\n",
               to_string(comparison.models()[result->device_side]->options.file));
    print_report(*result->device, request.table);
  }
  return exit_status(report);
}

}  // namespace passlens::commands
