// Runs the cases in faulty/ and correct/. Their fields, in the notation of tests/support/notation.h:
//
//     site    reads `x` and defines `y`. In a faulty case, the rule goes wrong at the node called `root`.
//     right   another site, where a faulty rule happens to be right
//     x       the model's input, if it is not f32[1,4,4,4]
//     kind    the finding, if it is not "differs"
//     says    part of its explanation

#include <QTest>

#include "tests/support/scripted.h"

using namespace passlens;
using namespace passlens::test;

namespace {

const std::vector<ScriptCase> faulty = script_cases("tests/triage/faulty");
const std::vector<ScriptCase> correct = script_cases("tests/triage/correct");

std::string input_of(const ScriptCase& item) { return fmt::format("x = {}; ", item.field("x", "f32[1,4,4,4]")); }

/// Layers for the built-in rules to work on, with the sites between them. Each site's result is mixed back in.
std::string deep_model(const ScriptCase& item, int layers) {
  std::string text = input_of(item);
  for (int layer = 0; layer < layers; ++layer) {
    for (int i = 0; i < 8; ++i) text += "x = tf.Identity(x); ";
    text +=
        "x = tf.Tanh(tf.BiasAdd(tf.Mul(tf.Conv2D(x, f32[1,1,4,4]{~}, strides={1,1,1,1}, padding='SAME'), "
        "0.25), f32[4]{~})); ";
    const std::string site = layer == (layers / 2) + 1 ? item.field("site") : layer % 5 == 0 ? item.field("right") : "";
    if (!site.empty()) text += site + "; x = SIN(ADD(x, TANH(MEAN(RESHAPE(y, {-1}), {0})))); ";
  }
  return text + "x";
}

void add_rows(const std::vector<ScriptCase>& cases) {
  QTest::addColumn<int>("index");
  QTest::addColumn<bool>("is_buried");
  for (int index = 0; index < std::ssize(cases); ++index) {
    QTest::addRow("%s", cases[index].name.c_str()) << index << false;
    QTest::addRow("%s buried", cases[index].name.c_str()) << index << true;
  }
}

int times_applied(const Run& run, std::string_view rule) {
  int count = 0;
  for (const Tally& tally : run.compilation.tallies) count += tally.rule == rule ? tally.applied : 0;
  return count;
}

}  // namespace

class BlameTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_faulty_rule_is_blamed_at_its_step_data() { add_rows(faulty); }
  void a_faulty_rule_is_blamed_at_its_step() {
    QFETCH(int, index);
    QFETCH(bool, is_buried);
    const ScriptCase& item = faulty[index];
    const Written model(is_buried ? deep_model(item, 80) : input_of(item) + item.field("site") + "; y");
    const Run run(model.graph, scripted(item.script, is_buried ? "tflite" : "none"));
    QVERIFY2(run.compilation.ending.kind != Ending::Kind::rule_failed, run.compilation.ending.message.c_str());
    const triage::Report report = checked(run, model.given);
    QVERIFY2(!report.findings.empty(),
             fmt::format("applied {} times. {}", times_applied(run, item.name), report.summary(run.history->size()))
                 .c_str());
    const triage::Finding& finding = report.findings.front();
    const Step& step = run.history->step(finding.step);
    const std::string explanation = fmt::to_string(fmt::join(finding.explanation(), " "));
    QVERIFY2(to_string(finding.kind) == item.field("kind", "differs"), explanation.c_str());
    COMPARE_TEXT(step.rule, item.name);
    if (model.named.contains("root")) QCOMPARE(step.root, model["root"]);
    VERIFY_MENTIONS(explanation, item.field("says"));
    if (is_buried && !item.field("right").empty()) QVERIFY(times_applied(run, item.name) > 8);
    if (is_buried && finding.kind == triage::Finding::Kind::differs) QVERIFY(run.history->size() > 2000);
  }

  void a_correct_rule_raises_no_alarm_data() { add_rows(correct); }
  void a_correct_rule_raises_no_alarm() {
    QFETCH(int, index);
    QFETCH(bool, is_buried);
    ScriptCase item = correct[index];
    item.script += "\n-- right: " + item.field("site");
    const Written model(is_buried ? deep_model(item, 30) : input_of(item) + item.field("site") + "; y");
    const Run run(model.graph, scripted(item.script, is_buried ? "tflite" : "none"));
    COMPARE_TEXT(run.compilation.ending.message, "");
    QVERIFY(times_applied(run, item.name) >= (is_buried ? 7 : 1));
    const triage::Report report = checked(run, model.given);
    if (!report.findings.empty()) COMPARE_TEXT(fmt::to_string(fmt::join(report.findings[0].explanation(), " ")), "");
    COMPARE_TEXT(report.why_unchecked, "");
  }
};

QTEST_GUILESS_MAIN(BlameTest)
#include "blame_test.moc"
