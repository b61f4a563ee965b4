#include "core/debugger/reproducer.h"

#include "core/debugger/command.h"
#include "core/debugger/rewrites.h"
#include "core/eval/interpreter.h"
#include "core/formats/numpy/numpy.h"
#include "core/ir/text.h"
#include "core/triage/reduce.h"

namespace passlens {
namespace {

using NamedList = std::vector<std::pair<std::string, Tensor>>;

NamedList outputs_of(const triage::Specimen& specimen) {
  const Snapshot& graph = specimen.graph;
  Interpreter interpreter(graph, [&](ValueId value) {
    return graph[value.node].is(Category::input) ? Term(specimen.inputs.at(graph[value.node].name)) : Term();
  });
  NamedList outputs;
  for (const NodeId id : graph.outputs())
    outputs.emplace_back(graph[id].name, interpreter.term(graph[id].operands[0]).value());
  return outputs;
}

/// Copies the files of rules into `draft`, unless `folder` has them already, and gives their names there.
std::vector<Path> copy_rule_files(const Debugger& debugger, const Path& folder, const Path& draft) {
  std::vector<Path> copies;
  std::set<std::string> names;
  for (const RuleFile& file : debugger.rule_files()) {
    Path name = file.path().filename();
    // Only the model may be called model.*, and two files may have come from different folders. Some systems ignore
    // case.
    while (lower_case(to_string(name.stem())) == "model" || !names.insert(lower_case(to_string(name))).second)
      name = Path("rules_").concat(name.native());
    std::error_code ignored;
    if (!equivalent(file.path(), folder / name, ignored)) {
      concerning(to_string(draft / name),
                 [&] { write_file(draft / name, is_plugin(file.path()) ? read_file(file.path()) : file.text()); });
    }
    copies.push_back(name);
  }
  return copies;
}

/// A smaller model numbers its steps anew, so a skip is carried over as the rewrite that it bans.
std::set<Rewrite> skipped_rewrites(const Debugger& debugger, const std::stop_token& stop) {
  std::set<Rewrite> rewrites;
  std::multiset<int> earlier;
  for (const int number : debugger.options().skipped_steps) {
    PipelineOptions options = debugger.options();
    options.forget_steps_from(number);
    options.skipped_steps = earlier;
    Debugger unskipped(debugger.model(), options);
    unskipped.compile(stop);
    if (number <= unskipped.history()->size()) rewrites.insert(rewrite_at(*unskipped.history(), number));
    earlier.insert(number);
  }
  return rewrites;
}

struct Trial {
  std::shared_ptr<const History> history;
  Ending ending;
  std::multiset<int> skipped_steps;
};

Trial compile_without(const std::set<Rewrite>& banned, const Debugger& debugger, const Snapshot& graph,
                      const std::stop_token& stop) {
  Trial trial;
  for (std::set<Rewrite> left = banned;;) {
    std::tie(trial.history, trial.ending) = debugger.compile_other(graph, trial.skipped_steps, stop);
    if (left.empty()) return trial;
    int number = trial.skipped_steps.empty() ? 1 : *trial.skipped_steps.rbegin();
    while (number <= trial.history->size() && left.erase(rewrite_at(*trial.history, number)) == 0) ++number;
    if (number > trial.history->size()) return trial;
    trial.skipped_steps.insert(number);
  }
}

}  // namespace

Reproducer write_reproducer(const Debugger& debugger, const triage::Finding& finding, const Path& folder,
                            const std::stop_token& stop) {
  const std::string model_name = "model" + debugger.model()->suffix();
  for (const char* name : {model_name.c_str(), "inputs.npz", "expected.npz"})
    debugger.refuse_to_overwrite(folder / name);
  const Int cap = debugger.model()->options.iteration_cap;
  const LoopLimits limits(cap, stop);
  const Step& guilty = debugger.history()->step(finding.step);
  const std::set<Rewrite> banned = skipped_rewrites(debugger, stop);
  const auto reproduce = [&](const triage::Specimen& specimen) -> std::optional<triage::Finding> {
    const auto [history, ending, skipped] = compile_without(banned, debugger, specimen.graph, stop);
    // Compiling is quick and checking is not, and most candidates no longer make the rule fire.
    const auto is_guilty = [&, &steps = *history](int number) {
      return steps.step(number).pass == guilty.pass && steps.step(number).rule == guilty.rule;
    };
    bool has_fired = false;
    for (int number = 1; number <= history->size() && !has_fired; ++number) has_fired = is_guilty(number);
    if (!has_fired) return std::nullopt;
    const triage::Report report = triage::check(history, ending, specimen.inputs, {.stop = stop});
    if (report.findings.empty() || report.findings[0].kind != finding.kind || !is_guilty(report.findings[0].step))
      return std::nullopt;
    return report.findings[0];
  };
  const triage::Specimen smallest = triage::reduce(*debugger.history(), debugger.model()->inputs(), finding, reproduce);
  const NamedList expected = smallest.can_run() ? outputs_of(smallest) : NamedList();

  std::string command;
  const auto write = [&](const Path& draft) {
    debugger.model()->write_part(draft / model_name, smallest.graph);
    numpy::write_npz(draft / "inputs.npz", NamedList(smallest.inputs.begin(), smallest.inputs.end()));
    numpy::write_npz(draft / "expected.npz", expected);
    const PipelineOptions& options = debugger.options();
    const Model numbered({.file = draft / model_name, .inputs_file = draft / "inputs.npz"});
    command = to_command(
        check_command({.file = model_name, .inputs_file = "inputs.npz", .iteration_cap = cap},
                      {.name = options.name,
                       .knobs = options.knobs,
                       .skipped_steps = compile_without(banned, debugger, numbered.graph, stop).skipped_steps,
                       .rule_files = copy_rule_files(debugger, folder, draft),
                       .edits = options.edits}));
    concerning(to_string(draft / "command.txt"), [&] { write_file(draft / "command.txt", command + "\n"); });
  };
  replace_files_in(folder, write, [&](const Path& file) { debugger.refuse_to_overwrite(file); });

  // What counts is the files, so they are read back and tried.
  const Model written({.file = folder / model_name, .inputs_file = folder / "inputs.npz"});
  const triage::Specimen reread{written.graph, written.inputs()};
  const std::optional<triage::Finding> again = reproduce(reread);
  if (!again) fail("{}: the reduced model fails in memory, but not once it is read back", to_string(folder));
  return {static_cast<int>(reread.ops().size()), command, again->message};
}

}  // namespace passlens
