#include "tests/fuzz/trial.h"

#include "core/debugger/debugger.h"
#include "core/debugger/inspection.h"
#include "core/debugger/values.h"
#include "core/ir/limits.h"
#include "core/ir/text.h"
#include "core/layout/layouter.h"

namespace passlens::fuzz {
namespace {

constexpr std::size_t memory_budget = 16 * mebibyte;
constexpr NodeId most_nodes_compiled = 200;

bool compute_outputs(const Debugger& debugger) {
  return attempt([&] {
    Values values(debugger.model(), debugger.history(), memory_budget);
    const Snapshot& graph = values.seek(debugger.history()->size());
    std::ignore = to_text(graph);
    std::vector<ValueId> wanted;
    for (const NodeId id : graph.outputs()) wanted.push_back(graph[id].operands[0]);
    for (const Tensor& tensor : values.compute(wanted)) std::ignore = to_string(tensor);
  });
}

/// As the window does. It has no way to show an error here, so a file that has opened must give none.
void step_through(const std::shared_ptr<const History>& history) {
  layout::Layouter layouter(history);
  layouter.show(0);
  for (int number = 1; number <= history->size(); ++number) {
    const Moment now(*history, number);
    std::ignore = spell(now);
    inspect(now, select_rewrite(now), *history);
    if (number == history->size() / 2 || number == history->size()) layouter.show(number);
  }
}

}  // namespace

void lower_limits() {
  limits() = {.file_bytes = 16 * mebibyte,
              .tensor_bytes = 1 << 16,
              .nodes = 10'000,
              .results = 1'000,
              .unfolded_bytes = mebibyte,
              .repeated_bytes = 4 * mebibyte};
}

bool attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (*error.what() == '\0') throw;
    return false;
  }
}

bool evaluate(const Model& model) {
  bool has_values = false;
  attempt([&] { has_values = compute_outputs(Debugger(std::make_shared<const Model>(model), {.name = "none"})); });
  return has_values;
}

void compile(const Model& model, std::size_t choice, const test::Scratch& scratch) {
  if (model.graph.id_limit() > most_nodes_compiled) return;
  const std::array<std::string, 4> pipelines{std::string(model.format->pipeline), "tosa", "circle", "coco"};
  const std::string& pipeline = pipelines.at(choice % pipelines.size());
  std::optional<Debugger> debugger;
  attempt([&] { debugger.emplace(std::make_shared<const Model>(model), PipelineOptions{pipeline}); });
  if (!debugger) return;
  const LoopLimits loops(model.options.iteration_cap);
  const Compilation compilation = debugger->compile();
  // The driver stops a rule whatever it throws, and these are the standard library's words.
  for (const char* word : {"std::", "::_M_", "bad optional"}) {
    if (!model.recording && compilation.ending.message.find(word) != std::string::npos)
      throw std::logic_error(compilation.ending.message);
  }
  // Drawing is slow, and only a recording can hold steps that no rule would take.
  if (model.recording || choice % 31 == 0) step_through(debugger->history());
  compute_outputs(*debugger);
  const Path recorded = scratch / "recorded.passlens";
  // What passlens has recorded must open again.
  if (attempt([&] { debugger->record(recorded, compilation, {}, {memory_budget}); })) read_recording(recorded);
  if (pipeline != "coco") attempt([&] { debugger->export_model(scratch / ("exported." + pipeline)); });
}

}  // namespace passlens::fuzz
