#include <QTest>

#include "core/debugger/reproducer.h"
#include "core/formats/graphdef/graphdef.h"
#include "core/ir/text.h"
#include "core/passes/pipelines.h"
#include "tests/support/scratch.h"
#include "tests/support/scripted.h"

using namespace passlens;
using namespace passlens::test;

namespace {

/// A loop that runs `count` times, with `site` in the middle of its body. That reads `x` and the counter `%0`.
std::string loop_around(std::string_view site, int count) {
  return fmt::format(
      "w = tf.While(i32[]{{0}}, $i32[]{{{}}}, tf.Tanh(f32[4,6])){{tf.Less(%0, %1)}}"
      "{{x = tf.Sin(tf.Mul(%2, f32[6]{{~}})); x = {}; tf.AddV2(%0, i32[]{{1}}); %1; tf.Cos(x)}}; tf.Abs(w#2)",
      count, site);
}

std::string rule(std::string_view op, std::string_view body) {
  return fmt::format("rule('Tried', '{}', function(n) {} end)", op, body);
}

const std::string drops_limit = rule("tfl.RELU6", "replace(n):with(n:as('tfl.RELU'))");
const std::string takes_row_0 = rule("tfl.GATHER", "if not n:input(2):is_constant() then n:set_input(2, 0) end");
const std::string always_then = rule("tfl.IF", R"(
    local branch, arguments = n:region('then'), n:inputs()
    table.remove(arguments, 1)
    replace(n):with(branch:copy_out(branch:results(), arguments)))");
const std::string runs_once = rule("tfl.WHILE", R"(
    local body = n:region('body')
    replace(n):with(body:copy_out(body:results(), n:inputs())))");

}  // namespace

class ControlFlowCheckTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_fault_is_blamed_on_its_step_and_reduces_data() {
    QTest::addColumn<std::string>("graph");
    QTest::addColumn<std::string>("script");
    QTest::addColumn<bool>("is_injected");
    QTest::addColumn<int>("most_ops");
    QTest::newRow("in a body") << loop_around("tf.Relu6(tf.Exp(tf.Mul(x, 20)))", 12) << drops_limit << false << 1;
    QTest::newRow("in a body that does not run")
        << loop_around("tf.Relu6(tf.Exp(tf.Mul(x, 20)))", 0) << drops_limit << true << 1;
    QTest::newRow("only after the first iteration")
        << loop_around("tf.AddV2(x, tf.Gather(f32[12,6]{~}, %0))", 12) << takes_row_0 << true << 1;
    QTest::newRow("in a branch in a body")
        << loop_around("tf.If(tf.Less(%0, i32[]{0}), x){tf.Relu6(%0)}{tf.Neg(%0)}", 3) << drops_limit << true << 1;
    QTest::newRow("behind an index that is out of range")
        << std::string("tf.If($bool[]{0}, f32[6,3], $i32[]{9}){tf.Relu6(tf.Gather(%0, %1))}{tf.Sum(%0, {0})}")
        << drops_limit << true << 1;
    QTest::newRow("in the choice of a branch")
        << std::string("tf.Sin(tf.If($bool[]{1}, f32[5]){tf.Neg(%0)}{tf.Exp(tf.Abs(%0))})") << always_then << true << 2;
    QTest::newRow("in a long loop that grows")
        << std::string(
               "w = tf.While(i32[]{0}, $i32[]{500}, f32[1,2]){tf.Less(%0, %1)}"
               "{tf.AddV2(%0, i32[]{1}); %1; tf.ConcatV2(%2, tf.Max(%2, {0}, keep_dims=true), i32[]{0})}; w#2")
        << runs_once << false << 6;
    QTest::newRow("in the count of a loop") << loop_around("tf.Neg(x)", 1) << runs_once << true << 4;
  }
  void a_fault_is_blamed_on_its_step_and_reduces() {
    QFETCH(std::string, graph);
    QFETCH(std::string, script);
    QFETCH(bool, is_injected);
    QFETCH(int, most_ops);
    const Scratch scratch;
    const Written written(graph);
    graphdef::write(scratch / "model.pb", written.graph);
    Model model({.file = scratch / "model.pb", .seed = 1});
    model.given_inputs = written.given;
    Debugger debugger(std::make_shared<const Model>(model), {.rule_files = {scratch.write("rules.lua", script)}});
    const triage::Report report = debugger.check(debugger.compile().ending, {});
    COMPARE_TEXT(report.verdict(), "differs");
    const triage::Finding& finding = report.findings[0];
    COMPARE_TEXT(debugger.history()->step(finding.step).rule, "Tried");
    QCOMPARE(finding.kind, triage::Finding::Kind::differs);
    QCOMPARE(finding.is_injected, is_injected);
    const int ops = write_reproducer(debugger, finding, scratch / "small").ops;
    QVERIFY2(ops <= most_ops, qPrintable(QString::number(ops)));
  }

  void correct_rewrites_agree_data() {
    QTest::addColumn<std::string>("graph");
    QTest::newRow("a layer") << loop_around("tf.Relu(tf.BiasAdd(tf.MatMul(x, f32[6,6]{~}), f32[6]{~}))", 100);
    QTest::newRow("a loop that does not run") << loop_around("tf.Div(x, f32[6]{+})", 0);
    QTest::newRow("hoisting") << std::string(
        "tf.While(f32[], f32[3]){tf.Less(%0, 50)}{tf.AddV2(%0, tf.Sum(tf.Exp(%1), {0})); %1}");
    QTest::newRow("unrolling") << std::string(
        "w = tf.While(0, f32[3]){tf.Less(%0, 4)}{tf.AddV2(%0, 1); tf.Sub(tf.Sin(%1), %0)}; w#1");
    QTest::newRow("a constant that only later turns out to be passed on")
        << std::string("tf.While(f32[], 3){tf.Less(%0, 50)}{tf.AddV2(%0, %1); tf.Mul(%1, 1)}");
    QTest::newRow("a loop that made-up values keep from ending")
        << std::string("tf.While($f32[]{1}, $f32[]{2}){tf.Less(%0, 50)}{tf.Mul(%0, tf.Neg(tf.Neg(%1))); %1}");
    QTest::newRow("a growing shape") << std::string(
        "w = tf.While(i32[]{0}, f32[1,2]){tf.Less(%0, i32[]{10})}{tf.AddV2(%0, i32[]{1}); tf.ConcatV2(%1, "
        "tf.Softsign(%1), i32[]{0})}; w#1");
    QTest::newRow("a guarded division") << std::string(
        "tf.If($bool[]{0}, i32[3], $i32[]{0}){tf.Square(tf.AddN(tf.Div(%0, %1), %0, %0))}{%0}");
  }
  void correct_rewrites_agree() {
    QFETCH(std::string, graph);
    const Written written(graph);
    const triage::Report report = checked(Run(written.graph, builtin_pipeline("tflite")), written.given);
    COMPARE_TEXT(report.findings.empty() ? report.why_unchecked : report.findings[0].message, "");
  }

  void a_loop_that_reaches_the_cap_is_not_said_to_agree() {
    const Written written("tf.While($f32[]{1}){tf.Greater(%0, 0)}{tf.Abs(%0)}");
    const triage::Report report = checked(Run(written.graph, builtin_pipeline("tflite")), written.given);
    COMPARE_TEXT(report.verdict(), "unchecked");
    VERIFY_MENTIONS(report.why_unchecked, "the cap of 10000");
  }

  void a_script_can_read_and_widen_regions() {
    const Written written("While($f32[]{1}, $f32[]{2}){Less(%0, 50)}{Add(%0, Square(%1)); %1}");
    const Run run(written.graph, scripted(R"(
      rule('Hoist', 'canon.Square', function(square)
        local loop = square:owner()
        if not loop then return decline('it is outside') end
        assert(loop:region_count() == 2 and #loop:region('body'):nodes() == 2)
        assert(square:input(1) == loop:region(2):arguments()[2])
        local outside = loop:region('body'):copy_out({ square }, loop:inputs())[1]
        local wider = loop:as(loop.op)
        replace(loop):with(wider)
        wider:region('condition'):add_argument(outside)
        local argument = wider:region('body'):add_argument(outside)
        wider:region('body'):add_result(argument)
        wider:set_input(3, outside)
        replace(square):with(argument)
      end))"));
    COMPARE_TEXT(run.compilation.ending.message, "");
    COMPARE_TEXT(ops_of(run.graph), "Square While Less Add");
    QCOMPARE(outputs_of(run.graph, written.given)[0].at(0), 53);
    COMPARE_TEXT(checked(run, written.given).verdict(), "agrees");
  }

  void a_clone_has_regions_of_its_own_and_a_recording_keeps_them() {
    const Scratch scratch;
    graphdef::write(scratch / "model.pb", Written(loop_around("tf.If(bool[]{1}, x){tf.Neg(%0)}{%0}", 2)).graph);
    const Path rules = scratch.write("rules.lua", rule("tfl.WHILE", R"(
        for _, node in ipairs(n:region('body'):nodes()) do
          if node.op == 'tfl.COS' then
            local copy = n:clone()
            for _, inner in ipairs(copy:region('body'):nodes()) do
              if inner.op == 'tfl.COS' then replace(inner):with(create('tfl.SIN', { create('tfl.ADD', { inner:input(1), math.pi / 2 }) })) end
            end
            return replace(n):with(copy)
          end
        end)"));
    Debugger debugger(std::make_shared<const Model>(ModelOptions{scratch / "model.pb"}), {.rule_files = {rules}});
    const Compilation compilation = debugger.compile();
    COMPARE_TEXT(compilation.ending.message, "");
    debugger.record(scratch / "run.passlens", compilation, std::nullopt, {});
    const Recording recording = read_recording(scratch / "run.passlens");
    COMPARE_TEXT(recording.report.value_or(triage::Report{.why_unchecked = "none"}).verdict(), "agrees");
    const int last = debugger.history()->size();
    COMPARE_TEXT(debugger.history()->step(last).rule, "Tried");
    for (int step = 0; step <= last; ++step)
      COMPARE_TEXT(to_text(Cursor(recording.history, step).graph()), to_text(Cursor(debugger.history(), step).graph()));
  }
};

QTEST_GUILESS_MAIN(ControlFlowCheckTest)
#include "control_flow_check_test.moc"
