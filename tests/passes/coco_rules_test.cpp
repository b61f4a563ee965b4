#include <QTest>

#include "core/debugger/storage_map.h"
#include "core/passes/knobs.h"
#include "core/passes/pipelines.h"
#include "core/passes/rules/passes.h"
#include "tests/dialects/tf_examples.h"
#include "tests/support/random_graph.h"
#include "tests/support/scripted.h"

using namespace passlens;
using namespace passlens::test;

namespace {

std::string lowered(const char* graph) {
  const Run run(Written(graph).graph, builtin_pipeline("coco"));
  const triage::Report report = checked(run);
  return report.verdict() == "agrees" ? ops_of(run.graph) : report.summary(run.history->size());
}

StorageMap map_of(const Snapshot& graph) { return StorageMap(coco::Storage(graph)); }

}  // namespace

class CocoRulesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_model_with_channels_first_converts_its_layout_at_both_ends() {
    COMPARE_TEXT(lowered("tf.Relu(tf.Conv2D(f32[1,3,4,5], f32[2,2,3,2]{~}, strides={1,1,1,1}, padding='VALID', "
                         "data_format='NCHW'))"),
                 "Copy View Load Conv2D Relu Eval Copy View");
  }

  void a_reshape_costs_no_copy() { COMPARE_TEXT(lowered("Reshape(Softmax(f32[2,3]), {6})"), "Load Softmax Eval View"); }

  void a_slice_of_a_concatenation_leaves_neither_the_other_part_nor_its_room() {
    const char* graph = "Slice(Concat(Softmax(f32[5,3]), Tanh(f32[2,3]), axis=0), {5,0}, {1,3})";
    COMPARE_TEXT(lowered(graph), "Load Tanh Eval View");
    QCOMPARE(map_of(Run(Written(graph).graph, builtin_pipeline("coco")).graph).peak_bytes, 2 * 3 * 4);
  }

  void a_chain_needs_two_bags_and_a_chain_of_residual_blocks_three() {
    for (const auto& [layer, bags] :
         {std::pair("x = Softmax(x); ", 2), std::pair("x = Add(Softmax(Softmax(Softmax(x))), x); ", 3)}) {
      const Written written(fmt::format("x = f32[10]; {0}{0}{0}{0}{0}x", layer));
      QCOMPARE(map_of(Run(written.graph, builtin_pipeline("coco")).graph).peak_bytes, bags * 40);
      const Pipeline unshared = with_knobs(builtin_pipeline("coco"), {{"UseShareBagPass", false}});
      QCOMPARE(map_of(Run(written.graph, unshared).graph).bags.size(), bags == 2 ? 5U : 15U);
    }
  }

  void a_loop_stays_as_it_is_between_two_objects() {
    const Written written(
        "w = While(i32[]{0}, Softmax(f32[2])){Less(%0, i32[]{3})}{Add(%0, i32[]{1}); Tanh(%1)}; "
        "Softmax(w#1)");
    const Run run(written.graph, pipeline_of(passes::lower_to_coco().rules));
    COMPARE_TEXT(checked(run).verdict(), "agrees");
    for (const NodeId id : run.graph.ids())
      QVERIFY(run.graph[id].region == RegionId() || run.graph[id].op->dialect() != "coco");
    VERIFY_MENTIONS(ops_of(run.graph), "Load Softmax Eval While Eval Load Softmax Eval");
  }

  void every_tf_op_computes_what_tensorflow_does() {
    for (const auto& [graph, outputs] : tf_examples) {
      const Written written(graph);
      const Run run(written.graph, builtin_pipeline("coco"));
      const std::string fault =
          run.compilation.ending.message + disagreement(outputs_of(run.graph, written.given), tensors(outputs), 1e-6);
      QVERIFY2(fault.empty(), fmt::format("{}: {}", graph, fault).c_str());
    }
  }

  void random_graphs_agree_whatever_is_turned_off_or_skipped() {
    const Pipeline whole = builtin_pipeline("coco");
    const std::vector<Knob> knobs = knobs_of(whole);
    for (int seed = 0; seed < 150; ++seed) {
      Knobs settings;
      for (std::size_t i = seed; seed % 3 == 1 && i < seed + knobs.size(); i += 7)
        settings[knobs[i % knobs.size()].name] = false;
      const Snapshot graph = random_tf_graph(seed);
      const int steps = Run(graph, whole).history->size();
      std::multiset<int> skipped;
      for (int number = steps; seed % 3 == 2 && number > steps / 2; number -= 4) skipped.insert({number, number});
      const Run run(graph, with_knobs(whole, settings), skipped);
      const triage::Report report = checked(run);
      QVERIFY2(report.verdict() == "agrees", fmt::format("seed {}: {} {}", seed, report.summary(run.history->size()),
                                                         report.findings.empty() ? "" : report.findings[0].message)
                                                 .c_str());
    }
  }
};

QTEST_GUILESS_MAIN(CocoRulesTest)
#include "coco_rules_test.moc"
