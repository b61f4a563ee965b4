#include <QTest>

#include "core/passes/knobs.h"
#include "tests/support/scripted.h"

using namespace passlens;
using namespace passlens::test;

namespace {

constexpr std::string_view two_rules = R"(rule("DropAbs", "tfl.ABS", function(abs)
  local source = abs:input(1):producer()
  if source.op ~= "tfl.EXP" then return decline("it may be negative", source) end
  replace(abs):with(source)
end)
rule("ExpandSquare", "tfl.SQUARE", function(n) replace(n):with(create("tfl.MUL", { n:input(1), n:input(1) })) end))";

constexpr std::string_view model = "a = SQUARE(ABS(EXP(ABS(EXP(f32[2]))))); b = NEG(a); ABS(b)";

}  // namespace

class RuleFileTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void rules_run_where_the_file_says_data() {
    QTest::addColumn<QString>("expected");
    QTest::newRow("") << "import canonicalize simplify convert optimize *";
    QTest::newRow("run_before('convert')") << "import canonicalize simplify * convert optimize";
    QTest::newRow("run_after('canonicalize')") << "import canonicalize * simplify convert optimize";
    QTest::newRow("run_inside('simplify')") << "import canonicalize simplify* convert optimize";
    QTest::newRow("run_before('import')") << "import * canonicalize simplify convert optimize";
  }
  void rules_run_where_the_file_says() {
    QFETCH(QString, expected);
    std::vector<std::string> phases;
    for (const Phase& phase : scripted(fmt::format("{} rule('A', '*', print)", QTest::currentDataTag()), "tflite")) {
      phases.push_back(fmt::format("{}{}", phase.name == "user rules" ? "" : phase.name,
                                   phase.passes.back().name == "rules.lua" ? "*" : ""));
    }
    COMPARE_TEXT(fmt::to_string(fmt::join(phases, " ")), expected.toStdString());
  }

  void an_earlier_rule_goes_first() {
    COMPARE_TEXT(Run(Written(model).graph, scripted(two_rules)).rules(), "DropAbs DropAbs ExpandSquare");
  }

  void a_rule_has_a_knob_of_its_name() {
    COMPARE_TEXT(Run(Written(model).graph, with_knobs(scripted(two_rules), {{"DropAbs", false}})).rules(),
                 "ExpandSquare");
  }

  void skipping_a_step_spares_only_its_node() {
    COMPARE_TEXT(Run(Written(model).graph, scripted(two_rules), {1}).rules(), "DropAbs ExpandSquare");
  }

  void tallies_count_each_answer() {
    const Tally tally = Run(Written(model).graph, scripted(two_rules)).compilation.tallies.at(0);
    QCOMPARE(tally.applied, 2);
    QCOMPARE(tally.declined.at("it may be negative"), 1);
  }

  void why_not_gives_the_reason_the_node_and_the_line() {
    const Written written(model);
    const Outcome outcome = why_not(scripted(two_rules), written.graph, written.root()).at(0).outcome;
    COMPARE_TEXT(outcome.reason, "it may be negative");
    QCOMPARE(outcome.objection, written["b"]);
    QCOMPARE(outcome.where.line, 3);
  }

  void the_next_rule_sees_no_trace_of_one_that_failed() {
    const Written written("SUB(f32[2], 2)");
    const std::vector<Answer> answers = why_not(scripted(R"(
      rule("Fails", "tfl.SUB", function(n) n:set_input(2, 7) replace(n):with(n:clone()) error("midway") end)
      rule("Looks", "tfl.SUB", function(n) return decline(n:input(2):constant():at(1) .. " " .. n:use_count()) end))"),
                                                written.graph, written.root());
    VERIFY_MENTIONS(std::string(answers.at(0).outcome.reason), "midway");
    COMPARE_TEXT(answers.at(1).outcome.reason, "2.0 1");
  }

  void a_byte_order_mark_and_crlf_keep_the_line_numbers() {
    const QByteArray text = "\xEF\xBB\xBF" + QByteArray::fromStdString(std::string(two_rules)).replace("\n", "\r\n");
    QCOMPARE(Run(Written(model).graph, scripted(text.data())).history->step(1).source().line, 4);
  }

  void a_cycle_with_a_built_in_rule_is_blamed_on_the_users() {
    const Run run(Written("RELU6(MUL(f32[2], f32[2]))").graph, scripted(R"(
      run_inside("optimize")
      rule("Unfuse", "tfl.MUL", function(mul)
        if mul:get("fused_activation_function") ~= "RELU6" then return false end
        replace(mul):with(create("tfl.RELU6", { mul:as("tfl.MUL") }))
      end))",
                                                                        "tflite"));
    QVERIFY(run.compilation.ending.kind == Ending::Kind::cycle);
    COMPARE_TEXT(run.history->step(run.compilation.ending.step).rule, "Unfuse");
    VERIFY_MENTIONS(run.compilation.ending.message, "Unfuse and FuseRelu");
  }
};

QTEST_GUILESS_MAIN(RuleFileTest)
#include "rule_file_test.moc"
