#include "core/eval/control_flow.h"

#include <QTest>

#include "core/eval/memo.h"
#include "core/ir/verifier.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

namespace {

/// Doubles a vector `count` times. The loop is `w`.
std::string doubling(Int count) {
  return fmt::format(
      "w = While(i32[]{{0}}, $i32[]{{{}}}, $f32[2]{{1,-3}}){{Less(%0, %1)}}"
      "{{Add(%0, i32[]{{1}}); %1; Mul(%2, 2)}}; w#2",
      count);
}

Terms operands_of(const Written& written, NodeId id) {
  Interpreter interpreter = interpreter_of(written.graph, written.given);
  Terms operands;
  for (const ValueId operand : written.graph[id].operands) operands.push_back(interpreter.term(operand));
  return operands;
}

std::string error_of_running(const Written& written) {
  return error_of([&] { outputs_of(written.graph, written.given); });
}

void add_rows(const std::vector<std::pair<std::string, const char*>>& rows) {
  QTest::addColumn<QByteArray>("graph");
  QTest::addColumn<QByteArray>("expected");
  for (const auto& [graph, expected] : rows)
    QTest::newRow(graph.c_str()) << QByteArray(graph.c_str()) << QByteArray(expected);
}

}  // namespace

class ControlFlowTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void conditionals_and_loops_give_their_values_data() {
    add_rows({
        {"If($bool[]{1}, $f32[2]{1,2}){Neg(%0)}{Square(%0)}", "f32[2]{-1,-2}"},
        {"If($bool[1]{0}, $f32[2]{1,2}){Neg(%0)}{Square(%0)}", "f32[2]{1,4}"},
        {"If($bool[]{0}){1}{2}", "2"},
        {"If($bool[]{0}, $f32[2]{1,2}){%0}{Concat(%0, %0)}", "f32[4]{1,2,1,2}"},
        {"If($bool[]{1}, $f32[2]{1,2}, $i32[]{7}){Sum(%0, {0})}{Gather(%0, %1)}", "3"},
        {"If($bool[]{1}, $f32[2]{1,2}){%0}{!Neg(%0)}", "f32[2]{1,2}"},
        {doubling(0), "f32[2]{1,-3}"},
        {doubling(5), "f32[2]{32,-96}"},
        // Fibonacci: the carried values change all at once.
        {"w = While($i32[]{1}, $i32[]{1}){Less(%1, i32[]{50})}{%1; Add(%0, %1)}; w; w#1", "i32[]{34}; i32[]{55}"},
        {"Neg(While($f32[1]{3}){Less(Sum(%0, {0}), 10)}{Concat(%0, %0)})", "f32[4]{-3}"},
        // Collatz from 6 takes 8 steps.
        {"w = While($i32[]{6}, i32[]{0}){Greater(%0, i32[]{1})}"
         "{If(Equal(FloorMod(%0, i32[]{2}), i32[]{0}), %0){FloorDiv(%0, i32[]{2})}{Add(Mul(%0, i32[]{3}), i32[]{1})};"
         "Add(%1, i32[]{1})}; w#1",
         "i32[]{8}"},
        // 0 + 1 + 2 + 3, by ones.
        {"w = While(0, $f32[]{0}){Less(%0, 4)}{Add(%0, 1); v = While(%0, %1){Greater(%0, 0)}{Sub(%0, 1); Add(%1, 1)}; "
         "v#1};"
         "w#1",
         "6"},
    });
  }
  void conditionals_and_loops_give_their_values() {
    QFETCH(QByteArray, graph);
    QFETCH(QByteArray, expected);
    const Written written(graph.constData());
    COMPARE_TEXT(disagreement(outputs_of(written.graph, written.given), tensors(expected.constData()), 0), "");
  }

  void inference_keeps_only_what_holds_on_every_path_data() {
    add_rows({
        {"If(bool[], f32[2,3]){%0}{Concat(%0, %0)}", "float32[?,3]"},
        {"If(bool[], f32[2,3]){%0}{Sum(%0, {0})}", "float32[*]"},
        {"While(f32[2,3]){bool[]{1}}{Tanh(%0)}", "float32[2,3]"},
        {"While(f32[2,3]){bool[]{1}}{Concat(%0, %0)}", "float32[?,3]"},
        {"While(f32[2], f32[2]){bool[]{1}}{%1; Concat(%1, %1)}", "float32[?]"},
    });
  }
  void inference_keeps_only_what_holds_on_every_path() {
    QFETCH(QByteArray, graph);
    QFETCH(QByteArray, expected);
    const Written written(graph.constData());
    COMPARE_TEXT(to_string(written.graph.type({written.root()})), expected.constData());
  }

  void what_does_not_fit_is_named_data() {
    add_rows({
        {"If($f32[]{1}){1}{2}", "its condition must be a single bool, not float32[]"},
        {"If($bool[2]{1}){1}{2}", "its condition must be a single bool, not bool[2]"},
        {"If($bool[]{1}){1; 2}{2}", "it has 1 results, but its then branch gives 2"},
        {"If($bool[]{1}){1}{i32[]{2}}", "result 0 is float32[] in its then branch, but int32[] in its else branch"},
        {"While(1){%0}{%0}", "its condition must be a single bool, not float32[]"},
        {"While(1){bool[]{0}; bool[]{0}}{%0}", "its condition must give one result, not 2"},
        {"While(1){bool[]{0}}{%0; %0}", "it carries 1 values, but its body gives 2"},
        {"While(1){bool[]{0}}{i32[]{1}}", "result 0 of its body is int32[], but argument 0 of its body is float32[]"},
        {"While(i32[]{0}){Less(Gather(f32[2]{0}, %0), 1)}{Add(%0, i32[]{1})}",
         "in its condition at iteration 2: canon.Gather"},
    });
  }
  void what_does_not_fit_is_named() {
    QFETCH(QByteArray, graph);
    QFETCH(QByteArray, expected);
    VERIFY_MENTIONS(error_of_running(Written(graph.constData())), expected.constData());
  }

  void operands_must_fit_the_arguments() {
    const Written written("x = f32[3]; w = While(f32[2]){bool[]{0}}{%0}; w");
    NodeData loop = written.graph[written["w"]];
    loop.operands = {{written["x"]}};
    COMPARE_TEXT(error_of([&] { infer_types(written.graph, loop); }),
                 "operand 0 is float32[3], but argument 0 of its condition is float32[2]");
    loop.operands.push_back({written["x"]});
    COMPARE_TEXT(error_of([&] { infer_types(written.graph, loop); }), "it passes 2 values, but its condition takes 1");
  }

  void a_loop_may_reach_the_cap_but_not_pass_it() {
    COMPARE_TEXT(error_of_running(Written(doubling(10'000))), "no error");
    VERIFY_MENTIONS(error_of_running(Written(doubling(10'001))),
                    "canon.While 'n3': the loop has not ended at the cap of 10000");
    const LoopLimits limits(3);
    COMPARE_TEXT(error_of_running(Written(doubling(3))), "no error");
    VERIFY_MENTIONS(error_of_running(Written(doubling(4))), "the cap of 3 iterations");
    VERIFY_MENTIONS(error_of_running(Written("While($f32[1]{3}){bool[]{1}}{Concat(%0, %0)}")),
                    "the cap of 3 iterations");
  }

  void a_loop_can_be_cancelled() {
    const std::stop_source source;
    source.request_stop();
    const LoopLimits limits(std::numeric_limits<Int>::max(), source.get_token());
    const Written written("While($f32[]{0}){bool[]{1}}{Neg(%0)}");
    QVERIFY_THROWS_EXCEPTION(Cancelled, outputs_of(written.graph, written.given));
  }

  void any_iteration_can_be_read() {
    const Written written(doubling(5));
    const RegionId body{written["w"], body_region};
    const RegionId condition{written["w"], condition_region};
    const Terms operands = operands_of(written, body.owner);
    QCOMPARE(run_count(written.graph, body, operands).integer(), 5);
    QCOMPARE(run_count(written.graph, condition, operands).integer(), 6);
    const auto first_element = [&](RegionId region, Int iteration) {
      return region_arguments(written.graph, region, operands, iteration)[2].value().at(0);
    };
    QCOMPARE(first_element(body, 0), 1);
    QCOMPARE(first_element(body, 3), 8);
    QCOMPARE(first_element(body, last_iteration), 16);
    QCOMPARE(first_element(condition, last_iteration), 32);
  }

  void the_count_tells_which_branch_ran() {
    const Written written("If($bool[]{0}){1}{2}");
    const Terms operands = operands_of(written, written.root());
    QCOMPARE(run_count(written.graph, {written.root(), then_region}, operands).integer(), 0);
    QCOMPARE(run_count(written.graph, {written.root(), else_region}, operands).integer(), 1);
  }

  void a_loop_runs_once_for_all_its_results_and_not_until_it_is_asked() {
    const Written written(doubling(5));
    const Terms results = flow_results(written.graph, written.graph[written["w"]], operands_of(written, written["w"]));
    Memo memo(1U << 20U);
    memo.compute(results[0]);
    const std::size_t runs = memo.kernel_runs();
    QVERIFY(runs > 15);
    memo.compute(results[2]);
    QCOMPARE(memo.kernel_runs(), runs + 1);
  }
};

QTEST_GUILESS_MAIN(ControlFlowTest)
#include "control_flow_test.moc"
