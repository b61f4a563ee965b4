#include <QTest>

#include "core/dialects/canon.h"
#include "core/passes/knobs.h"
#include "core/passes/pipelines.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

namespace {

Rule swap(std::string_view name, OpName from, OpName to) {
  const auto apply = [to](Node node) {
    replace(node).with(node.as(to));
    return applied();
  };
  return {name, from, apply};
}

/// Tanh becomes Exp, once it is the only user of a Neg.
Rule after_neg(int& tries) {
  const auto apply = [&tries](Node tanh) {
    ++tries;
    const Node neg = tanh.input(0).producer();
    if (!neg.is(canon::neg)) return decline("no Neg", neg);
    if (neg.output().use_count() > 1) return decline("shared", neg);
    replace(tanh).with(tanh.as(canon::exp));
    return applied();
  };
  return {"AfterNeg", canon::tanh, apply};
}

Pipeline pass_each(const std::vector<Rule>& rules, Phase::Strategy strategy = Phase::Strategy::restart) {
  Phase phase{"test", strategy, {}};
  for (const Rule& rule : rules) phase.passes.push_back({rule.name, {rule}});
  return {phase};
}

constexpr std::string_view conv_and_add =
    "tf.AddV2(tf.Conv2D(f32[1,2,2,1], f32[1,1,1,2]{~}, strides={1,1,1,1}, padding='SAME'), f32[2]{~})";

}  // namespace

class CompilerTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void restart_goes_back_to_the_top_and_saturate_goes_on() {
    const Snapshot graph = Written("Abs(f32[2]); Tanh(f32[2])").graph;
    const std::vector rules{swap("First", canon::neg, canon::exp), swap("Second", canon::abs, canon::neg),
                            swap("Third", canon::tanh, canon::relu)};
    COMPARE_TEXT(Run(graph, pass_each(rules, Phase::Strategy::restart)).rules(), "Second First Third");
    COMPARE_TEXT(Run(graph, pass_each(rules, Phase::Strategy::saturate)).rules(), "Second Third First");
  }

  void a_declined_node_returns_only_when_something_that_the_rule_read_changes() {
    int tries = 0;
    const Run run(Written("Tanh(Abs(f32[2])); Tanh(Relu(f32[2]))").graph,
                  pass_each({after_neg(tries), swap("ToNeg", canon::abs, canon::neg)}));
    COMPARE_TEXT(ops_of(run.graph), "Neg Exp Relu Tanh");
    QCOMPARE(tries, 3);
  }

  void a_declined_node_returns_when_another_user_goes_away() {
    int tries = 0;
    const auto to_constant = [](Node node) {
      replace(node).with(Tensor::filled(DType::f32, {2}, 0));
      return applied();
    };
    const Run run(Written("n = Neg(f32[2]); Tanh(n); Abs(n)").graph,
                  pass_each({after_neg(tries), {"Drop", canon::abs, to_constant}}));
    COMPARE_TEXT(run.rules(), "Drop AfterNeg");
  }

  void twins_are_found_in_a_crowd_and_so_are_those_that_become_twins() {
    std::string text = "x = f32[3]";
    for (int i = 0; i < 120; ++i)
      text += fmt::format("; Pow(x, Neg(f32[1]{{{}}})); Pow(x, f32[1]{{{}}})", 1 + (i % 50), -1 - (i % 40));
    const Run run(Written(text).graph, builtin_pipeline("canon"));
    QCOMPARE(
        std::ranges::count_if(run.graph.ids(), [&](NodeId id) { return run.graph[id].op->name == canon::pow.name; }),
        50);
  }

  void a_decline_undoes_the_edits_before_it() {
    const auto hesitate = [](Node node) {
      replace(node).with(node.as(canon::neg));
      return decline("on second thoughts");
    };
    const Run run(Written("Abs(f32[2])").graph,
                  pipeline_of({{"Hesitate", canon::abs, hesitate}, swap("ToExp", canon::abs, canon::exp)}));
    COMPARE_TEXT(run.rules(), "ToExp");
    QCOMPARE(run.graph.id_limit(), 4U);
  }

  void a_node_that_cannot_be_evaluated_is_left_alone() {
    const Run run(Written("Abs(!Abs(f32[2]))").graph, pipeline_of({swap("ToExp", canon::abs, canon::exp)}));
    COMPARE_TEXT(ops_of(run.graph), "Abs Exp");
  }

  void skipping_a_step_bans_its_rule_on_its_node_only() {
    const Snapshot graph = Written("Abs(Abs(Abs(f32[2])))").graph;
    const Pipeline pipeline = pipeline_of({swap("ToExp", canon::abs, canon::exp)});
    COMPARE_TEXT(ops_of(Run(graph, pipeline, {2}).graph), "Exp Abs Exp");
    COMPARE_TEXT(ops_of(Run(graph, pipeline, {1, 1}).graph), "Abs Abs Exp");
  }

  void rules_that_undo_each_other_are_named() {
    const Run run(Written("Tanh(f32[2])").graph,
                  pipeline_of({swap("Before", canon::tanh, canon::abs), swap("There", canon::abs, canon::neg),
                               swap("Back", canon::neg, canon::abs)}));
    QCOMPARE(run.compilation.ending.kind, Ending::Kind::cycle);
    QCOMPARE(run.compilation.ending.step, 2);
    QVERIFY(run.compilation.ending.message.ends_with("through There and Back"));
  }

  void a_rule_that_grows_the_graph_spends_the_budget() {
    const auto grow = [](Node node) {
      replace(node).with(create(canon::abs, {node.as(canon::relu)}));
      return applied();
    };
    const Run run(Written("Abs(f32[2])").graph, pipeline_of({{"Grow", canon::abs, grow}}));
    QCOMPARE(run.compilation.ending.kind, Ending::Kind::budget_spent);
    VERIFY_MENTIONS(run.compilation.ending.message, "through Grow");
  }

  void an_invalid_step_is_kept_and_is_the_last() {
    const Run run(Written("Abs(Abs(f32[2]))").graph, pipeline_of({swap("Break", canon::abs, canon::shape)}));
    QCOMPARE(run.compilation.ending.kind, Ending::Kind::invalid);
    QCOMPARE(run.compilation.ending.step, 1);
    COMPARE_TEXT(ops_of(run.graph), "Shape Abs");
  }

  void a_rule_that_throws_is_named_and_leaves_no_step() {
    const auto throwing = [](Node node) {
      replace(node).with(node.as(canon::neg));
      node.get("colour");
      return applied();
    };
    const Run run(Written("Abs(f32[2])").graph, pipeline_of({{"Throw", canon::abs, throwing}}));
    QCOMPARE(run.compilation.ending.kind, Ending::Kind::rule_failed);
    VERIFY_MENTIONS(run.compilation.ending.message, "the rule Throw failed on canon.Abs 'n1'");
    QCOMPARE(run.history->size(), 0);
  }

  void compiling_can_be_cancelled() {
    History history(Written(conv_and_add).graph);
    std::stop_source source;
    source.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, compile(builtin_pipeline("tflite"), history, {}, source.get_token()));
  }

  void a_tally_counts_each_node_by_its_last_answer() {
    int tries = 0;
    const Run run(Written("Tanh(Abs(f32[2])); Tanh(f32[2]); n = Neg(f32[2]); Tanh(n); Tanh(n); n").graph,
                  pass_each({after_neg(tries), swap("ToNeg", canon::abs, canon::neg)}));
    const Tally& tally = run.compilation.tallies.at(0);
    QCOMPARE(tally.applied, 1);
    QVERIFY(tally.declined == (std::map<std::string_view, int>{{"no Neg", 1}, {"shared", 2}}));
  }

  void why_not_gives_each_rule_the_same_graph() {
    int tries = 0;
    const Written written("a = Abs(f32[2]); Tanh(a)");
    const Pipeline pipeline =
        pipeline_of({swap("ToExp", canon::tanh, canon::exp), swap("ToNeg", canon::abs, canon::neg), after_neg(tries)});
    const std::vector<Answer> answers = why_not(pipeline, written.graph, written.root());
    QCOMPARE(answers.size(), 2U);
    QVERIFY(answers[0].outcome.is_applied);
    COMPARE_TEXT(answers[1].outcome.reason, "no Neg");
    QCOMPARE(answers[1].outcome.objection, written["a"]);
    COMPARE_TEXT(answers[1].outcome.where.file, "tests/passes/compiler_test.cpp");
  }

  void a_knob_turns_off_a_pass_or_one_lowering() {
    const auto ops_under = [](const Knobs& knobs) {
      return ops_of(Run(Written(conv_and_add).graph, with_knobs(builtin_pipeline("tflite"), knobs)).graph);
    };
    COMPARE_TEXT(ops_under({}), "CONV_2D");
    COMPARE_TEXT(ops_under({{"UseFuseConv2DAddSubPass", true}}), "CONV_2D");
    COMPARE_TEXT(ops_under({{"UseFuseConv2DAddSubPass", false}}), "CONV_2D ADD");
    COMPARE_TEXT(ops_under({{"ConvertAdd", false}}), "CONV_2D Add");
  }

  void each_knob_is_listed_once_and_inference_has_none() {
    const std::vector<Knob> knobs = knobs_of(builtin_pipeline("tflite"));
    QCOMPARE(std::ranges::count(knobs, "CanonicalizeTanh", &Knob::name), 1);
    QCOMPARE(std::ranges::count(knobs, "UseFoldIntoProducerPass", &Knob::name), 1);
    QCOMPARE(std::ranges::count(knobs, "UseShapeInferencePass", &Knob::name), 0);
  }
};

QTEST_GUILESS_MAIN(CompilerTest)
#include "compiler_test.moc"
