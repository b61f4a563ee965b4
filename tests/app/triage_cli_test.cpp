#include <QJsonArray>
#include <QTest>

#include "tests/support/command_line.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

class TriageCliTest : public QObject {
  Q_OBJECT

  Command cli(std::string_view arguments) const { return {scratch_ / ".", arguments}; }

  Scratch scratch_;

 private Q_SLOTS:
  void initTestCase() {
    for (const char* name : {"shared.pbtxt", "careless_fusion.lua"}) scratch_.write(name, example(name));
    scratch_.write("opaque.pbtxt",
                   QByteArray::fromStdString(example("shared.pbtxt")).replace("Conv2D", "Mystery").toStdString());
    const auto write_rule = [&](const char* file, const char* body) {
      scratch_.write(file, fmt::format("rule('Mine', {{'tf.Relu', 'tfl.RELU'}}, function(n)\n{}\nend)", body));
    };
    write_rule("drops.lua", "print('noise') replace(n):with(n:input(1))");
    write_rule("invalid.lua", "n:set_input(1, n)");
    write_rule("cycle.lua", "replace(n):with(n:clone())");
    write_rule("grows.lua", "n:set_input(1, n:clone())");
    write_rule("fails.lua", "n:nothing()");
    write_rule("declines.lua", "return decline('not today', n:input(1))");
  }

  void check_gives_a_verdict_and_its_status_data() {
    QTest::addColumn<QString>("verdict");
    QTest::addColumn<int>("status");
    QTest::newRow("shared.pbtxt") << "agrees" << 0;
    QTest::newRow("shared.pbtxt --passes drops.lua") << "differs" << 1;
    QTest::newRow("shared.pbtxt --passes drops.lua --pipeline none") << "differs" << 1;
    QTest::newRow("shared.pbtxt --passes drops.lua --pipeline none --skip 1") << "agrees" << 0;
    QTest::newRow("shared.pbtxt --passes drops.lua --knob Mine=off") << "agrees" << 0;
    QTest::newRow("shared.pbtxt --passes invalid.lua") << "invalid" << 1;
    QTest::newRow("shared.pbtxt --passes cycle.lua") << "cycle" << 1;
    QTest::newRow("shared.pbtxt --passes grows.lua") << "cycle" << 1;
    QTest::newRow("opaque.pbtxt --passes drops.lua") << "unchecked" << 3;
    QTest::newRow("opaque.pbtxt --pipeline none") << "unchecked" << 3;
  }
  void check_gives_a_verdict_and_its_status() {
    QFETCH(QString, verdict);
    QFETCH(int, status);
    const std::string arguments = QTest::currentDataTag();
    QCOMPARE(cli("check " + arguments).status, status);
    const Command check = cli("check --json " + arguments);
    QCOMPARE(check.status, status);
    const QJsonObject json = check.json();
    QCOMPARE(json["verdict"].toString(), verdict);
    QCOMPARE(json.contains("first_bad"), status == 1);
    if (status != 1) return;
    const QJsonValue first_bad = json["first_bad"];
    QCOMPARE(first_bad["rule"].toString(), "Mine");
    QCOMPARE(first_bad["source"].toString(), first_bad["pass"].toString() + ":2");
    const QJsonObject steps = cli("steps --json " + arguments).json();
    int first_of_mine = 1;
    while (steps["steps"][first_of_mine - 1]["rule"].toString("Mine") != "Mine") ++first_of_mine;
    QCOMPARE(first_bad["step"].toInt(), first_of_mine);
  }

  void a_finding_names_the_bystanders_value_and_the_line() {
    const std::string out = cli("check shared.pbtxt --passes careless_fusion.lua").out;
    VERIFY_MENTIONS(out, "careless_fusion.lua:8");
    VERIFY_MENTIONS(out, "'conv' was -");
    VERIFY_MENTIONS(out, "the model's outputs change");
  }

  void bad_usage_gives_status_2_data() {
    QTest::addColumn<QString>("message");
    QTest::newRow("check shared.pbtxt --json --passes fails.lua") << "fails.lua:2";
    QTest::newRow("check shared.pbtxt --json --passes absent.lua") << "absent.lua";
    QTest::newRow("check shared.pbtxt -o report.txt") << ".passlens";
    QTest::newRow("reduce shared.pbtxt -o small") << "no fault to reduce";
    QTest::newRow("reduce shared.pbtxt --passes drops.lua -o drops.lua") << "drops.lua";
  }
  void bad_usage_gives_status_2() {
    QFETCH(QString, message);
    const Command command = cli(QTest::currentDataTag());
    QCOMPARE(command.status, 2);
    COMPARE_TEXT(command.out, "");
    VERIFY_MENTIONS(command.errors, message.toStdString());
  }

  void reduce_writes_a_reproducer_and_gives_status_0() {
    QCOMPARE(cli("reduce shared.pbtxt --passes careless_fusion.lua -o small").status, 0);
    for (const char* name : {"model.pb", "inputs.npz", "expected.npz", "careless_fusion.lua", "command.txt"})
      QVERIFY2(exists(scratch_ / "small" / name), name);
  }

  void the_names_in_a_reproducer_differ_by_more_than_case() {
    create_directory(scratch_ / "other");
    for (const char* name : {"other/Careless_Fusion.lua", "other/MODEL.lua"})
      scratch_.write(name, "rule('Idle" + std::string(1, name[6]) + "', '*', function() return false end)");
    const Command reduce =
        cli("reduce shared.pbtxt --passes careless_fusion.lua --passes other/Careless_Fusion.lua "
            "--passes other/MODEL.lua -o cased");
    COMPARE_TEXT(reduce.errors, "");
    for (const char* name : {"careless_fusion.lua", "rules_Careless_Fusion.lua", "rules_MODEL.lua"})
      QVERIFY2(exists(scratch_ / "cased" / name), name);
  }

  void why_not_asks_about_a_node_or_counts_the_answers() {
    const std::string out = cli("why-not shared.pbtxt --passes declines.lua --node relu").out;
    VERIFY_MENTIONS(out, "Mine: not today (");
    VERIFY_MENTIONS(out, "at declines.lua:2");
    VERIFY_MENTIONS(cli("why-not shared.pbtxt --passes declines.lua").out, "1 declined: not today");
  }
};

QTEST_GUILESS_MAIN(TriageCliTest)
#include "triage_cli_test.moc"
