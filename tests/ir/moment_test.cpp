#include "core/ir/moment.h"

#include <QTest>
#include <thread>

#include "core/ir/regions.h"
#include "core/passes/compiler.h"
#include "core/passes/pipelines.h"
#include "tests/support/notation.h"
#include "tests/support/random_graph.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

namespace {

std::shared_ptr<History> compiled(const Snapshot& graph) { return Run(graph, builtin_pipeline("tflite")).history; }

/// Where a moment differs from the graph that replaying the steps gives.
std::string difference_at(const std::shared_ptr<History>& history, int step) {
  const Moment moment(*history, step);
  const Cursor cursor(history, step);
  const Snapshot& graph = cursor.graph();
  std::vector<RegionId> regions(1);
  for (NodeId id = 0; id < graph.id_limit() + 3; ++id) {
    if (moment.version(id) != graph.version(id)) return fmt::format("step {}: the version of {}", step, id);
    if (!std::ranges::equal(moment.uses(id), graph.uses(id))) return fmt::format("step {}: the uses of {}", step, id);
    if (const NodeVersion node = history->latest(id)) std::ranges::copy(regions_of(*node), std::back_inserter(regions));
  }
  for (const RegionId region : regions) {
    if (moment.members(region) != graph.members(region)) return fmt::format("step {}: a region", step);
  }
  return {};
}

}  // namespace

class MomentTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void any_step_is_the_replayed_graph() {
    for (int seed = 1; seed <= 12; ++seed) {
      const auto history = compiled(random_tf_graph(seed));
      Random random(seed);
      for (int jump = 0; jump < 20; ++jump)
        COMPARE_TEXT(difference_at(history, static_cast<int>(random.below(history->size() + 1))), "");
    }
  }

  void regions_follow_their_owners() {
    const auto history =
        compiled(Written("tf.While(f32[]){tf.Less(%0, 20)}"
                         "{tf.If(tf.Less(%0, 0), %0){tf.Neg(tf.Identity(%0))}{tf.Relu(tf.AddV2(%0, %0))}}")
                     .graph);
    QVERIFY(history->size() > 8);
    for (int step = history->size(); step >= 0; --step) COMPARE_TEXT(difference_at(history, step), "");
  }

  void steps_can_be_read_while_they_arrive() {
    const auto history = std::make_shared<History>(random_tf_graph(3));
    const std::jthread compiler([&] { compile(builtin_pipeline("tflite"), *history); });
    for (int look = 0; look < 50; ++look) COMPARE_TEXT(difference_at(history, history->size()), "");
  }

  void a_step_that_is_not_there_is_refused() {
    const History history(Written("Neg(f32[2])").graph);
    COMPARE_TEXT(error_of([&] { return Moment(history, 1); }), "there is no step 1: the last is 0");
  }
};

QTEST_GUILESS_MAIN(MomentTest)
#include "moment_test.moc"
