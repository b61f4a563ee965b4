// Times evaluation inside a process, and prints one JSON object for each model.
//   evaluation_bench again MODEL...     the seconds that all outputs take on new inputs
//   evaluation_bench recall MODEL...    the kernels that run when a value is asked for after an unrelated step

#include <chrono>
#include <iostream>
#include <nlohmann/json.hpp>

#include "core/debugger/debugger.h"
#include "core/debugger/values.h"
#include "core/eval/interpreter.h"

using namespace passlens;

namespace {

double seconds_to_evaluate(const Snapshot& graph, const NamedTensors& inputs) {
  const auto start = std::chrono::steady_clock::now();
  Interpreter interpreter(graph, [&](ValueId value) {
    const NodeData& node = graph[value.node];
    return node.is(Category::input) && node.region == RegionId() ? Term(inputs.at(node.name)) : Term();
  });
  Terms outputs;
  for (const NodeId output : graph.outputs()) outputs.push_back(interpreter.term(graph[output].operands[0]));
  Evaluation().compute(outputs);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

nlohmann::json again(const std::shared_ptr<const Model>& model) {
  constexpr int repeats = 7;
  const auto once = [&](int seed) { return seconds_to_evaluate(model->graph, generate_inputs(model->graph, seed)); };
  const double first = once(0);
  double best = std::numeric_limits<double>::max();
  for (int seed = 1; seed <= repeats; ++seed) best = std::min(best, once(seed));
  return {{"first", first}, {"again", best}};
}

/// The last computed value above the step's root that depends on nothing that the step changed.
ValueId unaffected_value(const Snapshot& before, const Step& step) {
  std::set<NodeId> affected;
  ValueId found;
  for (const NodeId id : before.post_order({&step.root, 1})) {
    const NodeData& node = before[id];
    const auto is_affected = [&](ValueId operand) { return affected.contains(operand.node); };
    if (step.change(id) != nullptr || std::ranges::any_of(node.operands, is_affected)) {
      affected.insert(id);
    } else if (!node.operands.empty() && !node.results.empty() && node.region == RegionId()) {
      found = {id};
    }
  }
  return found;
}

nlohmann::json recall(const std::shared_ptr<const Model>& model) {
  constexpr int samples = 8;
  constexpr std::size_t memory_budget = std::size_t{1} << 30U;
  Debugger debugger(model, {});
  debugger.compile();
  const History& history = *debugger.history();
  Values values(model, debugger.history(), memory_budget);
  int asked = 0;
  std::size_t kernels = 0;
  for (int sample = 1; sample <= std::min(samples, history.size()); ++sample) {
    const int number = history.size() * sample / std::min(samples, history.size());
    const ValueId value = unaffected_value(values.seek(number - 1), history.step(number));
    if (!value) continue;
    values.compute(value);
    const std::size_t runs = values.memo().kernel_runs();
    values.seek(number);
    values.compute(value);
    kernels += values.memo().kernel_runs() - runs;
    ++asked;
  }
  return {{"asked", asked}, {"kernels_before", values.memo().kernel_runs() - kernels}, {"kernels_again", kernels}};
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  require(words.size() > 1 && (words[0] == "again" || words[0] == "recall"),
          "usage: evaluation_bench again|recall MODEL...");
  for (const std::string& file : std::span(words).subspan(1)) {
    const auto model = std::make_shared<const Model>(ModelOptions{.file = file});
    std::cout << (words[0] == "again" ? again(model) : recall(model)) << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
