#include <QTest>

#include "core/ir/regions.h"
#include "core/passes/pipelines.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

class ControlFlowRulesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void weights_from_outside_are_fused_inside_a_branch() {
    const Written written(
        "tf.If(bool[], f32[1,4,4,2], f32[1,1,2,3]{~}, f32[3]{~})"
        "{tf.Relu(tf.BiasAdd(tf.Conv2D(%0, %1, strides={1,1,1,1}, padding='VALID'), %2))}{tf.Neg(%0)}");
    const Run run(written.graph, builtin_pipeline("tflite"));
    COMPARE_TEXT(run.compilation.ending.message, "");
    COMPARE_TEXT(ops_of(run.graph), "IF CONV_2D NEG");
    QCOMPARE(run.graph[region_results(run.graph, {})[0].node].operands.size(), 2U);
  }

  void a_lowering_leaves_the_nodes_inside_their_ids() {
    const Written written("While(f32[]){Less(%0, 9)}{inner = Add(%0, 1); inner}");
    Graph graph(written.graph);
    graph.begin(written.root());
    const Node loop(graph, written.root());
    const Node lowered = loop.as(op_named("tfl.WHILE"));
    replace(loop).with(lowered);
    COMPARE_TEXT(graph.commit().value_or(Step{.failure = "nothing changed"}).failure, "");
    QCOMPARE(graph.snapshot()[written["inner"]].region.owner, lowered.id());
  }

  void a_node_that_is_robbed_of_its_regions_is_invalid() {
    const Written written("root = While(f32[]){Less(%0, 9)}{Add(%0, 1)}; root");
    Graph graph(written.graph);
    graph.begin(written.root());
    Node(graph, written.root()).as(op_named("tfl.WHILE"));
    VERIFY_MENTIONS(graph.commit().value_or(Step()).failure, "input 0 is no longer");
  }
};

QTEST_GUILESS_MAIN(ControlFlowRulesTest)
#include "control_flow_rules_test.moc"
