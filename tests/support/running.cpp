#include "tests/support/running.h"

#include <fmt/ranges.h>

#include <cmath>

#include "core/passes/pipelines.h"

namespace passlens::test {

Run::Run(const Snapshot& initial, const Pipeline& pipeline, std::multiset<int> skipped)
    : history(std::make_shared<History>(initial)),
      compilation(compile(pipeline, *history, std::move(skipped))),
      graph(Cursor(history, history->size()).graph()) {}

std::string Run::rules() const {
  std::vector<std::string_view> names;
  for (int number = 1; number <= history->size(); ++number) names.push_back(history->step(number).rule);
  return fmt::to_string(fmt::join(names, " "));
}

Pipeline pipeline_of(std::vector<Rule> rules) {
  return {{"test", Phase::Strategy::saturate, {{"TestPass", std::move(rules)}}}};
}

Pipeline lowerings(std::string_view name) {
  Pipeline pipeline = builtin_pipeline(name);
  for (Phase& phase : pipeline)
    std::erase_if(phase.passes, [](const Pass& pass) { return pass.knob != Pass::Switch::each_rule; });
  return pipeline;
}

Interpreter interpreter_of(const Snapshot& graph, const NamedTensors& inputs) {
  return {graph, [&](ValueId value) {
            const NodeData& node = graph[value.node];
            return node.is(Category::input) && inputs.contains(node.name) ? Term(inputs.at(node.name)) : Term();
          }};
}

std::vector<Tensor> outputs_of(const Snapshot& graph, const NamedTensors& inputs) {
  Interpreter interpreter = interpreter_of(graph, inputs);
  Terms terms;
  for (const NodeId id : graph.outputs()) terms.push_back(interpreter.term(graph[id].operands[0]));
  return Evaluation().compute(terms);
}

std::string disagreement(const std::vector<Tensor>& actual, const std::vector<Tensor>& expected, double tolerance) {
  if (actual.size() != expected.size()) return fmt::format("{} tensors, not {}", actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const Tensor& is = actual[i];
    const Tensor& wanted = expected[i];
    if (is.type() != wanted.type()) return fmt::format("tensor {} is {}, not {}", i, is.type(), wanted.type());
    double scale = 1;
    for (Int k = 0; k < wanted.size(); ++k) {
      if (std::isfinite(wanted.at(k))) scale = std::max(scale, std::abs(wanted.at(k)));
    }
    const double bound = is_float(is.dtype()) ? tolerance * scale : 0;
    for (Int k = 0; k < wanted.size(); ++k) {
      const double a = is.at(k);
      const double b = wanted.at(k);
      if (a == b || std::abs(a - b) <= bound || (std::isnan(a) && std::isnan(b))) continue;
      return fmt::format("element {} of tensor {} is {}, not {}", k, i, a, b);
    }
  }
  return {};
}

std::string ops_of(const Snapshot& graph) {
  std::vector<std::string_view> names;
  for (const NodeId id : graph.post_order()) {
    if (!graph[id].is_boundary() && !graph[id].is(Category::constant)) names.push_back(graph[id].op->short_name());
  }
  return fmt::to_string(fmt::join(names, " "));
}

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace passlens::test
