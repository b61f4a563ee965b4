#include <QTest>

#include "core/passes/pipelines.h"
#include "tests/support/random_graph.h"
#include "tests/support/scripted.h"

using namespace passlens;
using namespace passlens::test;
using triage::Finding;
using triage::Report;
using triage::Verdict;

namespace {

constexpr std::string_view drop_relu = R"(rule("DropRelu", "tfl.RELU", function(n) replace(n):with(n:input(1)) end))";

constexpr std::string_view design_example = R"(
rule("FuseRelu", "tfl.RELU", function(relu)
  local conv = relu:input(1):producer()
  if conv.op ~= "tfl.CONV_2D" then return decline("its input is not a convolution", conv) end
  if conv:output(1):use_count() > 1 then return decline("the convolution has another user", conv) end
  if conv:get("fused_activation_function") ~= "NONE" then return decline("it has an activation", conv) end
  local fused = conv:clone()
  fused:set("fused_activation_function", "RELU")
  replace(relu):with(fused)
end)

rule("ConstantLast", "tfl.ADD", function(add)
  local a, b = add:input(1), add:input(2)
  if not a:is_constant() or b:is_constant() then return decline("the order is right already") end
  add:set_input(1, b)
  add:set_input(2, a)
end)

rule("SubOfNeg", "tfl.SUB", function(sub)
  local neg = sub:input(2):producer()
  if neg.op ~= "tfl.NEG" then return decline("it does not subtract a negation", neg) end
  local activation = sub:get("fused_activation_function")
  replace(sub):with(create("tfl.ADD", { sub:input(1), neg:input(1) }, { fused_activation_function = activation }))
end)
)";

Report check_script(std::string_view model, std::string_view script) {
  const Written written(model);
  return checked(Run(written.graph, scripted(script)), written.given);
}

}  // namespace

class CheckTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void the_built_in_rules_agree_on_random_graphs() {
    const int count = std::max(200, qEnvironmentVariableIntValue("PASSLENS_RANDOM_GRAPHS"));
    const Pipeline pipeline = builtin_pipeline("tflite");
    std::string alarms;
    for (int seed = 0; seed < count; ++seed) {
      const Report report = checked(Run(random_tf_graph(seed), pipeline));
      if (report.verdict() == "agrees") continue;
      alarms += fmt::format("{}: {}\n", seed,
                            report.findings.empty() ? report.why_unchecked
                                                    : fmt::to_string(fmt::join(report.findings[0].explanation(), " ")));
    }
    QVERIFY2(alarms.empty(), alarms.c_str());
  }

  void the_three_example_rules_fire_and_agree() {
    const Written model("SUB(2, NEG(RELU(CONV_2D(f32[?,4,4,3], f32[2,3,3,3]{~}, f32[2]{~}))))");
    const Run run(model.graph, scripted(design_example));
    COMPARE_TEXT(run.rules(), "FuseRelu SubOfNeg ConstantLast");
    COMPARE_TEXT(checked(run).verdict(), "agrees");
  }

  void flips_in_a_large_tensor_raise_no_alarm() {
    const Report report = check_script("CAST(MUL(MUL(f32[2048,64], f32[64]{+}), 70), out_data_type='INT32')", R"(
      rule("Reassociate", "tfl.CAST", function(cast)
        local outer = cast:input(1):producer()
        local inner = outer:input(1):producer()
        if inner.op ~= "tfl.MUL" then return false end
        local product = create("tfl.MUL", { inner:input(1), inner:input(2):constant() * outer:input(2):constant() })
        replace(cast):with(create("tfl.CAST", { product }, cast:attributes()))
      end))");
    QVERIFY(report.steps.at(0).verdict == Verdict::within_rounding);
    COMPARE_TEXT(report.verdict(), "agrees");
  }

  void flips_in_a_large_tensor_do_not_hide_a_fault() {
    const Report report = check_script("FLOOR(ADD(MUL(f32[2048,64], 70), 0.5))", R"(
      rule("Misround", "tfl.FLOOR", function(floor)
        local add = floor:input(1):producer()
        if add:input(1):producer().op ~= "tfl.MUL" or not add:input(2):is_all(0.5) then return false end
        replace(floor):with(create("tfl.FLOOR", { create("tfl.ADD", { add:input(1), 0.49 }) }))
      end))");
    COMPARE_TEXT(report.verdict(), "differs");
  }

  void rows_that_the_real_indices_never_reach_are_tried() {
    const auto clamping = [](int highest) {
      return check_script("GATHER(f32[500,4]{~}, $i32[3]{0,1,0})", fmt::format(R"(
        rule("ClampIndices", "tfl.GATHER", function(gather)
          if gather:input(2):producer().op == "tfl.MINIMUM" then return false end
          replace(gather):with(create("tfl.GATHER", {{ gather:input(1), create("tfl.MINIMUM", {{ gather:input(2), {} }}) }}))
        end))",
                                                                               highest));
    };
    COMPARE_TEXT(clamping(499).verdict(), "agrees");
    COMPARE_TEXT(clamping(498).findings.at(0).input_set, "signed, with indices below 500");
  }

  void a_finding_names_the_worst_element() {
    const Finding finding = check_script("RELU($f32[2,2]{1,-2,-7,3})", drop_relu).findings.at(0);
    QCOMPARE(finding.element, 2);
    QCOMPARE(finding.before.at(2), 0.0);
    QCOMPARE(finding.after.at(2), -7.0);
    QVERIFY(!finding.is_injected);
    QVERIFY(finding.changes_outputs == true);
  }

  void a_finding_says_when_the_models_inputs_hide_the_fault() {
    const Finding finding = check_script("RELU($f32[2]{1,2})", drop_relu).findings.at(0);
    QVERIFY(finding.is_injected);
    QVERIFY(finding.changes_outputs == false);
  }

  void a_fault_behind_an_op_that_cannot_be_evaluated_is_unchecked() {
    const Report report = check_script("RELU(!TANH(f32[4]))", drop_relu);
    COMPARE_TEXT(report.verdict(), "unchecked");
    QVERIFY(report.steps.at(0).verdict == Verdict::unchecked);
  }

  void a_fault_before_such_an_op_is_still_found() {
    COMPARE_TEXT(check_script("!TANH(RELU(f32[4]))", drop_relu).verdict(), "differs");
  }

  void a_step_with_no_finite_element_is_unchecked() {
    const Report report = check_script("MUL(f32[4], nan)", R"(
      rule("DropMul", "tfl.MUL", function(n) replace(n):with(n:input(1)) end))");
    COMPARE_TEXT(report.verdict(), "unchecked");
    QVERIFY(report.steps.at(0).verdict == Verdict::unchecked);
  }

  void a_rule_that_fails_leaves_the_model_unchecked() {
    COMPARE_TEXT(check_script("RELU(f32[4])", R"(rule("Fails", "*", error))").verdict(), "unchecked");
  }

  void it_can_go_on_after_the_first_finding() {
    const Run run(Written("RELU(NEG(RELU(f32[4])))").graph, scripted(drop_relu));
    const NamedTensors inputs = generate_inputs(run.history->initial(), 0);
    QCOMPARE(triage::check(run.history, {}, inputs).findings.size(), 1U);
    QCOMPARE(triage::check(run.history, {}, inputs, {.stops_at_first = false}).findings.size(), 2U);
  }

  void drift_is_bisected_to_the_step_that_tips_the_balance() {
    // Each step is off by 12 ulps, all in the same direction, while rounding only adds up like a random walk.
    std::string text = "x = f32[64]; ";
    for (int i = 0; i < 400; ++i) text += "x = NEG(x); ";
    const Written model(text + "x");
    const Pipeline pipeline = scripted(R"(
      rule("Nudge", "tfl.NEG", function(n) replace(n):with(create("tfl.MUL", { n:input(1), -1 - 12 * 2^-23 })) end))");
    const Run run(model.graph, pipeline);
    const Report report = checked(run);
    COMPARE_TEXT(report.verdict(), "differs");
    QVERIFY(report.findings.at(0).kind == Finding::Kind::drift);
    const auto verdict_after = [&](int last) {
      const auto part = std::make_shared<History>(model.graph);
      for (int number = 1; number <= last; ++number) part->append(run.history->step(number));
      return triage::check(part, {}, generate_inputs(model.graph, 0)).verdict();
    };
    COMPARE_TEXT(verdict_after(report.findings[0].step - 1), "agrees");
    COMPARE_TEXT(verdict_after(report.findings[0].step), "differs");
  }
};

QTEST_GUILESS_MAIN(CheckTest)
#include "check_test.moc"
