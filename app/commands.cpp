#include "app/commands.h"

#include <fmt/ranges.h>

#include "app/compiled.h"
#include "app/status.h"
#include "core/debugger/op_counts.h"
#include "core/debugger/storage_map.h"
#include "core/debugger/values.h"
#include "core/formats/numpy/numpy.h"
#include "core/ir/text.h"
#include "core/passes/pipelines.h"

namespace passlens::commands {

int run(const Request& request) {
  const Compiled compiled = open_and_compile(request);
  if (!request.step || *request.step > compiled.last_step()) {
    if (const int result = compiled.report(); result != status::fine) return result;
  }
  std::vector<std::pair<std::string, Tensor>> named;
  concerning(to_string(request.model.file), [&] {
    Values values(compiled.debugger.model(), compiled.debugger.history(), 0);
    const Snapshot& graph = values.seek(request.step.value_or(compiled.last_step()));
    values.choose_iterations(request.iterations);
    std::vector<std::string> names = request.values;
    std::vector<ValueId> wanted;
    for (const std::string& name : names) wanted.push_back(values.find(name));
    for (const NodeId id : request.values.empty() ? graph.outputs() : std::vector<NodeId>()) {
      names.push_back(graph[id].name);
      wanted.push_back(graph[id].operands[0]);
    }
    for (Tensor& tensor : values.compute(wanted)) named.emplace_back(names[named.size()], std::move(tensor));
  });
  if (suffix_of(request.output) == ".npy") {
    require(named.size() == 1, "{}: an .npy file holds one tensor, and there are {}: give an .npz file, or one --value",
            to_string(request.output), named.size());
    numpy::write_npy(request.output, named[0].second);
  } else if (!request.output.empty()) {
    numpy::write_npz(request.output, named);
  } else {
    for (const auto& [name, tensor] : named) fmt::print("{}: {} = {}\n", name, tensor.type(), to_string(tensor));
  }
  return status::fine;
}

int compile(const Request& request) {
  const bool records = suffix_of(request.output) == ".passlens";
  Request settled = request;
  if (!records) {
    const FileFormat* format = format_by_suffix(request.output);
    if (format == nullptr || !format->is_target())
      fail("{}: the output's suffix must be {} or .passlens", to_string(request.output),
           fmt::join(target_suffixes(), ", "));
    if (settled.pipeline.name.empty()) settled.pipeline.name = format->pipeline;
  }
  const Compiled compiled = open_and_compile(settled);
  const int result = compiled.report();
  if (records) {
    compiled.debugger.record(request.output, compiled.compilation, std::nullopt, {request.memory_budget});
  } else if (result == status::fine) {
    compiled.debugger.export_model(request.output);
  }
  return result;
}

int steps(const Request& request) {
  const Compiled compiled = open_and_compile(request);
  const std::shared_ptr<const History> history = compiled.debugger.history();
  Cursor cursor(history);
  Json list = Json::array();
  for (int number = 1; number <= history->size(); ++number) {
    cursor.seek(number);
    const Step& step = history->step(number);
    const std::string edit = spell(cursor.graph(), step, step.main_edit());
    if (request.json) {
      list.emplace_back(identify(step, number))["edit"] = edit;
    } else {
      fmt::print("{:>5}  {:<34} {:<54} {}\n", number, step.rule, edit, to_string(step.source()));
    }
  }
  for (const NodeVersion& node : compiled.debugger.problems())
    tell(fmt::format("{}: {}", describe(*node), node->problem));
  const int result = compiled.report();
  if (request.json) {
    print({{"steps", std::move(list)},
           {"ops_before", count_ops(*history, 0)},
           {"ops_after", count_ops(*history, history->size())},
           {"rules", to_json(compiled.compilation.tallies)}});
  }
  return result;
}

int show(const Request& request) {
  const Compiled compiled = open_and_compile(request);
  const Cursor cursor(compiled.debugger.history(), request.step.value_or(compiled.last_step()));
  fmt::print("{}", to_text(cursor.graph()));
  if (cursor.position() == 0 || cursor.history().step(cursor.position()).failure.empty()) {
    const StorageMap map{coco::Storage(cursor.graph())};
    if (!map.bags.empty()) fmt::print("# {}\n", map.summary([](Int bytes) { return fmt::format("{} bytes", bytes); }));
  }
  return request.step ? status::fine : compiled.report();
}

int knobs() {
  Pipeline all;
  for (const std::string& name : pipeline_names()) std::ranges::move(builtin_pipeline(name), std::back_inserter(all));
  for (const Knob& knob : knobs_of(all)) fmt::print("{:<46} {}\n", knob.name, knob.summary);
  return status::fine;
}

int ops() {
  fmt::print(
      "# Supported ops\n\n`passlens-cli ops` writes this page from the op tables. `?` marks an operand that may be "
      "absent, "
      "and `...` one that\nrepeats. Every dialect also has `const`.\n");
  std::string_view dialect;
  for (const Op& op : all_ops()) {
    if (std::exchange(dialect, op.dialect()) != op.dialect()) {
      fmt::print("\n## {}\n\n| Op | Operands | Attributes | Meaning |\n| --- | --- | --- | --- |\n", dialect);
    }
    std::vector<std::string_view> attributes;
    for (const AttributeSpec& spec : op.attributes) attributes.push_back(spec.name);
    fmt::print("| {} | {} | {} | {} |\n", op.short_name(), op.operands.spelling(), fmt::join(attributes, ", "),
               op.summary);
  }
  return status::fine;
}

}  // namespace passlens::commands
