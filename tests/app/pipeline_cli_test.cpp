#include <QJsonArray>
#include <QTest>

#include "core/debugger/command.h"
#include "core/recording/recording.h"
#include "tests/support/command_line.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

class PipelineCliTest : public QObject {
  Q_OBJECT

  Command cli(std::string_view arguments) const { return {scratch_ / ".", arguments}; }

  QString rules(std::string_view arguments) const {
    QStringList names;
    for (const auto& step : cli(fmt::format("steps --json {}", arguments)).json()["steps"].toArray())
      names << step.toObject()["rule"].toString();
    return names.join(' ');
  }

  Scratch scratch_;

 private Q_SLOTS:
  void initTestCase() {
    for (const char* name : {"tanh.pbtxt", "conv_add_sub.pbtxt"}) scratch_.write(name, example(name));
    // Each of these turns one op into the next, except that Early and Late compete for a sine.
    scratch_.write(
        "chain.lua",
        "local function turn(name, from, to) rule(name, from, function(n) replace(n):with(n:as(to)) end) end\n"
        "turn('Early', 'tf.Sin', 'tf.Exp') turn('Start', 'tf.Tanh', 'tf.Sin') turn('Late', 'tf.Sin', 'tf.Cos')");
    scratch_.write("inside.lua", "run_inside('import') " + read_file(scratch_ / "chain.lua"));
  }

  void order_and_strategy_decide_which_rule_gets_there_first() {
    const std::string chain = "tanh.pbtxt --pipeline none --passes chain.lua ";
    QCOMPARE(rules(chain + "--move Late=before:Early"), "Start Late");
    QCOMPARE(rules(chain + "--move Late=before:Early --move Late=after:Start"), "Start Early");
    // With all three at the end of one phase, a restart comes back to Early, and going on reaches Late.
    const std::string inside = "tanh.pbtxt --passes inside.lua ";
    QVERIFY(rules(inside + "--strategy import=restart").contains("Start Early"));
    QVERIFY(rules(inside + "--strategy import=saturate").contains("Start Late"));
  }

  void a_rule_is_applied_by_hand_although_its_knob_is_off() {
    const std::string off = "conv_add_sub.pbtxt --knob UseFuseConv2DAddSubPass=off";
    const int next = static_cast<int>(rules(off).split(' ').indexOf("ConvertSub")) + 2;
    const std::string by_hand = fmt::format("{} --apply {}=FuseConv2DAdd@add", off, next);
    QVERIFY2(rules(by_hand).endsWith("ConvertSub FuseConv2DAdd FuseRelu"), qPrintable(rules(by_hand)));
    QCOMPARE(cli("check " + by_hand + " --expect FuseConv2DAdd=1 --expect FuseConv2DSub=0").status, 0);
    QCOMPARE(rules("tanh.pbtxt --pipeline none --passes chain.lua --apply 1=Start@tanh_1 --apply 2=Late@y"),
             "Start Late");
  }

  void a_count_that_is_not_met_fails_the_check() {
    const Command command = cli("check conv_add_sub.pbtxt --expect FuseConv2DAddSubPass=3");
    QCOMPARE(command.status, 1);
    VERIFY_MENTIONS(command.errors, "FuseConv2DAddSubPass: 2, where 3");
  }

  void a_recording_keeps_the_edits() {
    QCOMPARE(
        cli("compile tanh.pbtxt --passes chain.lua --move Late=before:Early --strategy simplify=saturate -o a.passlens")
            .status,
        0);
    const PipelineEdits edits = read_recording(scratch_ / "a.passlens").edits;
    COMPARE_TEXT(to_string(edits.moves.at(0)), "Late=before:Early");
    QCOMPARE(edits.strategies.at("simplify"), Phase::Strategy::saturate);
    QVERIFY(rules("a.passlens").endsWith("ConvertTanh"));
    VERIFY_MENTIONS(cli("steps a.passlens --strategy simplify=restart").errors, "takes no pipeline options");
  }

  void a_bad_edit_is_named_data() {
    QTest::addColumn<QString>("message");
    QTest::newRow("--move FuseReluPass") << "PASS=before:OTHER";
    QTest::newRow("--move Nothing=after:FuseReluPass") << "no pass called 'Nothing'";
    QTest::newRow("--move FuseReluPass=after:FuseReluPass") << "next to itself";
    QTest::newRow("--move CanonicalizePass=after:FuseReluPass") << "canonicalize/CanonicalizePass or simplify/";
    QTest::newRow("--move simplify/CanonicalizePass=after:canonicalize/CanonicalizePass")
        << "has a CanonicalizePass already";
    QTest::newRow("--strategy simplify=twice") << "PHASE=saturate";
    QTest::newRow("--strategy nothing=restart") << "no phase called 'nothing'";
    QTest::newRow("--apply 0=FuseRelu@relu") << "STEP=RULE@NODE";
    QTest::newRow("--apply 3=Nothing@relu") << "no rule called 'Nothing'";
    QTest::newRow("--apply 3=FuseRelu@relu") << "no such node";
    QTest::newRow("--apply 3=FoldConstant@relu") << "it declines";
    QTest::newRow("--apply 999=FuseRelu@relu") << "cannot be step 999";
    QTest::newRow("--expect Nothing=0") << "no rule or pass called 'Nothing'";
    QTest::newRow("--expect FuseRelu=few") << "must be a count";
  }

  void a_bad_edit_is_named() {
    QFETCH(const QString, message);
    const Command command = cli(fmt::format("check conv_add_sub.pbtxt {}", QTest::currentDataTag()));
    QCOMPARE(command.status, 2);
    VERIFY_MENTIONS(command.errors, message.toStdString());
  }

  void a_command_quotes_what_a_shell_would_read() {
#ifndef _WIN32
    COMPARE_TEXT(to_command({"a=before:b/c", "two words", "it's $HOME", ""}),
                 "a=before:b/c 'two words' 'it'\\''s $HOME' ''");
#endif
  }
};

QTEST_GUILESS_MAIN(PipelineCliTest)
#include "pipeline_cli_test.moc"
