#include <QTest>

#include "core/ir/regions.h"
#include "core/passes/pipelines.h"
#include "tests/support/notation.h"
#include "tests/support/rule_cases.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

namespace {

const std::vector<RuleCase> cases{
    {"FoldConstantCondition", "If(bool[]{1}, f32[2]){Neg(Abs(%0))}{Exp(%0)}", "-> Abs Neg"},
    {"FoldConstantCondition", "If(bool[]{0}, f32[2]){!Neg(%0)}{%0}", "-> "},
    {"FoldConstantCondition", "If(bool[]{0}, bool[], f32[2]){%1}{If(%0, %1){Neg(%0)}{Abs(%0)}}", "-> If Neg Abs"},
    {"FoldConstantCondition", "If(bool[]){1}{2}", "its condition is not a constant"},
    {"FoldConstantCondition", "If(bool[]{1}, f32[2]){!Neg(%0)}{%0}", "a node inside cannot be evaluated"},

    {"RemoveIdleLoop", "w = While(3, f32[2]){Less(%0, 3)}{Add(%0, 1); Neg(%1)}; w#1", "-> "},
    {"RemoveIdleLoop", "w = While(2, f32[2]){Less(%0, 3)}{Add(%0, 1); Neg(%1)}; w#1", "its body may run"},
    {"RemoveIdleLoop", "While(f32[]){Less(%0, 3)}{Add(%0, 1)}", "its body may run"},

    {"UnrollLoop", "w = While(0, f32[2]){Less(%0, 3)}{Add(%0, 1); Mul(%1, %0)}; w#1", "-> Mul Add Mul Add Mul"},
    {"UnrollLoop", "w = While(0, f32[2], f32[2]){Less(%0, 3)}{Add(%0, 1); %2; Neg(%1)}; w#1; w#2", "-> Neg Neg Neg"},
    {"UnrollLoop", "w = While(0, f32[2]){Less(%0, 9)}{Add(%0, 1); Neg(%1)}; w#1", "it runs too often"},
    {"UnrollLoop", "w = While(0, f32[]){Less(%0, 3)}{Add(%0, %1); %1}; w", "constants do not settle how often it runs"},
    {"UnrollLoop",
     "w = While(0, f32[2]){Less(%0, 8)}{Add(%0, 1); "
     "Pack(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)}; w#1",
     "its body is too large to repeat"},

    {"HoistLoopInvariant", "w = While(f32[], f32[]){Less(%0, 9)}{Add(%0, Exp(Abs(%1))); %1}; w",
     "-> Abs Exp While Less Add"},
    {"HoistLoopInvariant", "w = While(0, $i32[]{7}){Less(%0, Cast(%1, dtype=f32))}{Add(%0, 1); %1}; w",
     "-> Cast While Less Add"},
    {"HoistLoopInvariant", "w = While(i32[]{0}, $i32[]{2}){Less(%0, i32[]{9})}{Add(%0, Div(i32[]{8}, %1)); %1}; w",
     "-> Div While Less Add"},
    {"HoistLoopInvariant", "w = While(i32[], i32[]){Less(%0, i32[]{9})}{Add(%0, Div(i32[]{8}, %1)); %1}; w",
     "no node inside gives the same in every iteration and is safe to run early"},
    {"HoistLoopInvariant", "w = While(f32[], f32[]){Less(%0, 9)}{Add(%0, Exp(%1)); Neg(%1)}; w",
     "no node inside gives the same in every iteration and is safe to run early"},

    {"SinkConstantArguments", "If(bool[], Neg(1), 2, f32[2], 3){Mul(%2, %3)}{Sub(%2, %1)}", "-> Neg If Mul Sub"},
    {"SinkConstantArguments", "w = While(7, f32[], 3, 1){Less(%1, %0)}{%0; Add(%1, %3); %2; %3}; w#1; w#2",
     "-> While Less Add"},
    {"SinkConstantArguments", "w = While(f32[], 2, 3){Less(%0, 9)}{Add(%0, %1); %2; %2}; w; w#1", "-> While Less Add"},
    {"SinkConstantArguments", "While(f32[], 3){Less(%0, %1)}{Add(%0, 2); Add(%1, 1)}",
     "no argument is the same constant whenever it runs"},
    {"SinkConstantArguments", "While(3){Less(%0, 1)}{%0}", "no argument is the same constant whenever it runs"},

    {"CanonicalizeTensorListStack", "tf.TensorListStack(tf.TensorListReserve(i32[]{-1}, i32[]{2}), {3,4})",
     "the list does not know the rank of its items"},
    {"CanonicalizeTensorListStack", "tf.TensorListStack(tf.TensorListReserve({-1}, i32[]{2}), {3})",
     "-> TensorListReserve Shape Gather Reshape Reshape Concat Shape Sub Pack Pad"},
    {"CanonicalizeTensorListStack", "tf.TensorListStack(tf.TensorListReserve({3}, i32[]{2}), i32[1])",
     "the shape of its items is not a constant"},
};

}  // namespace

class ControlFlowRulesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void each_case_has_its_outcome_data() {
    QTest::addColumn<std::size_t>("index");
    for (std::size_t i = 0; i < cases.size(); ++i) QTest::addRow("%s %zu", cases[i].rule, i) << i;
  }
  void each_case_has_its_outcome() {
    QFETCH(std::size_t, index);
    COMPARE_TEXT(outcome_of(cases[index]), cases[index].outcome);
  }

  void every_rule_and_decline_has_a_case() {
    COMPARE_TEXT(left_untested(cases, {"control_flow.cpp", "lists.cpp"}), "");
  }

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
