// Runs the cases in storage_faulty/ and storage_correct/ under the coco pipeline. Their fields are those of
// blame_test.cpp. A faulty rule goes wrong at the node called `culprit`, whose name its script is told.

#include <QTest>

#include "tests/support/scripted.h"

using namespace passlens;
using namespace passlens::test;

namespace {

const std::vector<ScriptCase> faulty = script_cases("tests/triage/storage_faulty");
const std::vector<ScriptCase> correct = script_cases("tests/triage/storage_correct");

/// The site, with `layers` residual blocks on either side for the built-in rules to work on.
Written model_of(const ScriptCase& item, int layers) {
  std::string blocks;
  for (int layer = 0; layer < layers; ++layer)
    blocks += "x = Tanh(Add(Conv2D(Relu(Conv2D(x, f32[4,1,1,4]{~})), f32[4,1,1,4]{~}), x)); ";
  const std::string rest = layers == 0 ? "y" : "x = Add(x, Mean(Reshape(y, {-1}), {0})); " + blocks + "x";
  return Written(fmt::format("x = {}; {}{}; {}", item.field("x", "f32[1,4,4,4]"), blocks, item.field("site"), rest));
}

void add_rows(const std::vector<ScriptCase>& cases) {
  QTest::addColumn<int>("index");
  QTest::addColumn<int>("layers");
  for (int index = 0; index < std::ssize(cases); ++index) {
    QTest::addRow("%s", cases[index].name.c_str()) << index << 0;
    QTest::addRow("%s buried", cases[index].name.c_str()) << index << 30;
  }
}

std::string explanation_of(const triage::Report& report) {
  return report.findings.empty() ? "" : fmt::to_string(fmt::join(report.findings.front().explanation(), " "));
}

}  // namespace

class StorageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_faulty_rule_is_blamed_at_its_step_and_no_later_rule_is_data() { add_rows(faulty); }
  void a_faulty_rule_is_blamed_at_its_step_and_no_later_rule_is() {
    QFETCH(int, index);
    QFETCH(int, layers);
    const ScriptCase& item = faulty[index];
    const Written model = model_of(item, layers);
    const std::string& culprit = model.graph[model["culprit"]].name;
    const Run run(model.graph, scripted(fmt::format("local culprit = '{}'\n{}", culprit, item.script), "coco"));
    QVERIFY2(run.compilation.ending.kind != Ending::Kind::rule_failed, run.compilation.ending.message.c_str());
    const triage::Report report = triage::check(run.history, run.compilation.ending, generate_inputs(model.graph, 0, 1),
                                                {.stops_at_first = false});
    QVERIFY2(!report.findings.empty(), run.rules().c_str());
    const triage::Finding& finding = report.findings.front();
    QVERIFY2(to_string(finding.kind) == item.field("kind", "differs"), explanation_of(report).c_str());
    COMPARE_TEXT(run.history->latest(run.history->step(finding.step).root)->name, culprit);
    VERIFY_MENTIONS(explanation_of(report), item.field("says"));
    for (const triage::Finding& each : report.findings) COMPARE_TEXT(run.history->step(each.step).rule, item.name);
  }

  void a_correct_rule_raises_no_alarm_data() { add_rows(correct); }
  void a_correct_rule_raises_no_alarm() {
    QFETCH(int, index);
    QFETCH(int, layers);
    const ScriptCase& item = correct[index];
    const Run run(model_of(item, layers).graph, scripted(item.script, "coco"));
    COMPARE_TEXT(run.compilation.ending.message, "");
    VERIFY_MENTIONS(run.rules(), item.name);
    const triage::Report report = checked(run);
    COMPARE_TEXT(explanation_of(report), "");
    COMPARE_TEXT(report.why_unchecked, "");
  }
};

QTEST_GUILESS_MAIN(StorageTest)
#include "storage_test.moc"
