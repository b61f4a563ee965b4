#include <rapidcheck.h>

#include <QTest>

#include "core/ir/text.h"
#include "core/passes/pipelines.h"
#include "tests/support/random_graph.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

namespace {

/// Empty if the property holds for the graphs of a fixed series of seeds.
std::string counterexample(int graphs, const std::function<void(std::uint64_t)>& property) {
  rc::detail::TestParams parameters;
  parameters.seed = 2;
  parameters.maxSuccess = graphs;
  parameters.disableShrinking = true;  // A smaller seed makes no smaller graph.
  const auto on_any_seed = [&] { property(*rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>())); };
  const rc::detail::TestResult result = rc::detail::checkTestable(on_any_seed, rc::detail::TestMetadata(), parameters);
  std::ostringstream report;
  if (!result.is<rc::detail::SuccessResult>()) rc::detail::printResultMessage(result, report);
  return report.str();
}

bool are_equal(const Snapshot& a, const Snapshot& b) {
  const auto is_same = [&](NodeId id) { return a[id] == b[id] && std::ranges::equal(a.uses(id), b.uses(id)); };
  return a.ids() == b.ids() && std::ranges::all_of(a.ids(), is_same);
}

/// Makes each rule first copy the compiler's own graph, under the number of steps taken so far.
Pipeline spying(Pipeline pipeline, const History& history, std::map<int, Snapshot>& seen) {
  for (Phase& phase : pipeline) {
    for (Pass& pass : phase.passes) {
      for (Rule& rule : pass.rules) {
        rule.apply = [&, apply = rule.apply](Node node) {
          seen.try_emplace(history.size(), node.graph().snapshot());
          return apply(node);
        };
      }
    }
  }
  return pipeline;
}

}  // namespace

class PropertiesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_cursor_shows_the_graph_as_it_was_in_whatever_order_it_moves() {
    const auto property = [](std::uint64_t seed) {
      const auto history = std::make_shared<History>(random_tf_graph(seed));
      std::map<int, Snapshot> seen;
      compile(spying(builtin_pipeline("tflite"), *history, seen), *history);
      RC_ASSERT(std::ssize(seen) >= history->size() - 2);
      std::vector<int> order;
      Random random(seed);
      for (const auto& [step, graph] : seen) order.insert(order.begin() + random.below(std::ssize(order) + 1), step);
      Cursor cursor(history);
      for (const int step : order) {
        cursor.seek(step);
        RC_ASSERT(are_equal(cursor.graph(), seen.at(step)));
      }
    };
    COMPARE_TEXT(counterexample(60, property), "");
  }

  void every_step_keeps_the_outputs() {
    const auto property = [](std::uint64_t seed) {
      const Run run(random_tf_graph(seed), builtin_pipeline("tflite"));
      RC_ASSERT(run.compilation.ending.message == "");
      const NamedTensors inputs = generate_inputs(run.history->initial(), seed, 3);
      const std::vector<Tensor> expected = outputs_of(run.history->initial(), inputs);
      Cursor cursor(run.history);
      for (int step = 1; step <= run.history->size(); ++step) {
        cursor.seek(step);
        const std::string fault = disagreement(outputs_of(cursor.graph(), inputs), expected, 1e-4);
        if (!fault.empty()) RC_FAIL(fmt::format("step {}, {}: {}", step, run.history->step(step).rule, fault));
      }
    };
    COMPARE_TEXT(counterexample(100, property), "");
  }

  void a_seed_always_gives_the_same_steps_and_ends_in_tfl() {
    const auto property = [](std::uint64_t seed) {
      const Run first(random_tf_graph(seed), builtin_pipeline("tflite"));
      const Run second(random_tf_graph(seed), builtin_pipeline("tflite"));
      RC_ASSERT(first.rules() == second.rules());
      RC_ASSERT(are_equal(first.graph, second.graph));
      for (const NodeId id : first.graph.ids()) {
        const NodeData& node = first.graph[id];
        RC_ASSERT(node.op->dialect() == "tfl" || node.is_boundary() || node.is(Category::constant));
      }
      const auto ops = std::ranges::count(ops_of(first.history->initial()), ' ') + 1;
      RC_ASSERT(ops >= 5 && ops <= 40);
    };
    COMPARE_TEXT(counterexample(100, property), "");
  }
};

QTEST_GUILESS_MAIN(PropertiesTest)
#include "properties_test.moc"
