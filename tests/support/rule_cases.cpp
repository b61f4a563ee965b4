#include "tests/support/rule_cases.h"

#include "core/kernels/elementwise.h"
#include "core/passes/pipelines.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"

namespace passlens::test {
namespace {

using RulesByName = std::map<std::string, Rule, std::less<>>;

const RulesByName& builtin_rules(std::string_view pipeline) {
  static std::map<std::string, RulesByName> by_pipeline;
  const auto [entry, is_first] = by_pipeline.try_emplace(std::string(pipeline));
  for (const Phase& phase : is_first ? builtin_pipeline(pipeline) : Pipeline()) {
    for (const Pass& pass : phase.passes) {
      for (const Rule& rule : pass.rules) entry->second.emplace(rule.name, rule);
    }
  }
  return entry->second;
}

std::string changed_output(const Written& before, const Snapshot& after) {
  for (const double scale : {1, 10}) {
    NamedTensors inputs = generate_inputs(before.graph, 1, 2);
    for (auto& [name, tensor] : inputs) {
      if (is_float(tensor.dtype())) tensor = (tensor * kernels::scalar(scale, tensor)).value();
      if (before.given.contains(name)) tensor = before.given.at(name);
    }
    if (std::string fault = disagreement(outputs_of(after, inputs), outputs_of(before.graph, inputs)); !fault.empty())
      return fault;
  }
  return {};
}

}  // namespace

Trial try_rule(const RuleCase& example, std::string_view pipeline) {
  const Written written(example.graph);
  Rule rule = builtin_rules(pipeline).at(example.rule);
  const std::vector<Answer> answers = why_not(pipeline_of({rule}), written.graph, written.root());
  if (answers.empty()) return {"the rule is not tried on this op"};
  if (const Outcome& answer = answers[0].outcome; !answer.is_applied)
    return {std::string(answer.reason), std::string(answer.where.file)};

  bool has_run = false;
  rule.apply = [&, apply = rule.apply](Node node) {
    return node.id() == written.root() && !std::exchange(has_run, true) ? apply(node) : decline("it is not the root");
  };
  const Run run(written.graph, pipeline_of({rule}));
  if (!run.compilation.ending.message.empty()) return {run.compilation.ending.message};
  const std::string fault = changed_output(written, run.graph);
  return {fault.empty() ? "-> " + ops_of(run.graph) : fault};
}

}  // namespace passlens::test
