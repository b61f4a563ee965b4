#include <QDir>
#include <QRegularExpression>
#include <QTest>

#include "core/formats/files.h"
#include "core/passes/pipelines.h"
#include "tests/passes/cases/coco.h"
#include "tests/passes/cases/control_flow.h"
#include "tests/passes/cases/fusion.h"
#include "tests/passes/cases/instance_norm.h"
#include "tests/passes/cases/layer.h"
#include "tests/passes/cases/lowering.h"
#include "tests/passes/cases/shape.h"
#include "tests/passes/cases/tosa.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

namespace {

/// Each case, with the pipeline that has its rule.
std::vector<std::pair<RuleCase, std::string_view>> all_cases() {
  std::vector<std::pair<RuleCase, std::string_view>> all;
  const auto add = [&](std::string_view pipeline, std::initializer_list<std::vector<RuleCase>> tables) {
    for (const RuleCase& example : std::views::join(tables)) all.emplace_back(example, pipeline);
  };
  add("circle", {lowering_cases, shape_cases, layer_cases, control_flow_cases, fusion_cases, instance_norm_cases});
  add("tosa", {tosa_cases});
  add("coco", {coco_cases});
  return all;
}

}  // namespace

class RulesTest : public QObject {
  Q_OBJECT

  const std::vector<std::pair<RuleCase, std::string_view>> cases_ = all_cases();

 private Q_SLOTS:
  void a_rule_keeps_the_values_or_says_why_it_declines_data() {
    QTest::addColumn<int>("row");
    for (int row = 0; const auto& [example, pipeline] : cases_)
      QTest::addRow("%s %s", example.rule, example.graph.c_str()) << row++;
  }
  void a_rule_keeps_the_values_or_says_why_it_declines() {
    QFETCH(int, row);
    const auto& [example, pipeline] = cases_[row];
    COMPARE_TEXT(try_rule(example, pipeline).outcome, example.outcome);
  }

  // Lowerings need not fire here, because the tests of the ops run them all.
  void every_rule_fires_in_some_case() {
    std::set<std::string_view> idle;
    for (const std::string& name : pipeline_names()) {
      for (const Phase& phase : builtin_pipeline(name)) {
        for (const Pass& pass : phase.passes) {
          for (const Rule& rule : pass.rules) idle.insert(rule.name);
        }
      }
    }
    std::erase_if(
        idle, [](std::string_view rule) { return rule.starts_with("Canonicalize") || rule.starts_with("Convert"); });
    QVERIFY(!idle.empty());
    for (const auto& [example, pipeline] : cases_) {
      if (std::string_view(example.outcome).starts_with("->")) idle.erase(example.rule);
    }
    COMPARE_TEXT(fmt::to_string(fmt::join(idle, " ")), "");
  }

  void every_reason_for_declining_is_given_in_some_case() {
    // NOLINTNEXTLINE(modernize-raw-string-literal): moc misreads a raw string that holds a quote.
    const QRegularExpression reason("decline\\(\\s*\"([^\"]+)");
    std::set<std::string> unseen;
    for (const QString& name : QDir(PASSLENS_SOURCE_DIR "/core/passes/rules").entryList({"*.cpp"})) {
      const std::string file = "core/passes/rules/" + name.toStdString();
      const QString source = QString::fromStdString(read_file(Path(PASSLENS_SOURCE_DIR) / file));
      for (const QRegularExpressionMatch& match : reason.globalMatch(source))
        unseen.insert(file + ": " + match.captured(1).toStdString());
    }
    QVERIFY(!unseen.empty());
    for (const auto& [example, pipeline] : cases_) {
      const Trial trial = try_rule(example, pipeline);
      unseen.erase(fmt::format("{}: {}", trial.declined_in, trial.outcome));
    }
    COMPARE_TEXT(fmt::to_string(fmt::join(unseen, " ")), "");
  }
};

QTEST_GUILESS_MAIN(RulesTest)
#include "rules_test.moc"
