#include <QJsonArray>
#include <QRegularExpression>
#include <QTest>

#include "tests/support/command_line.h"
#include "tests/support/scratch.h"

namespace passlens::test {
namespace {

const Path lessons = Path(PASSLENS_SOURCE_DIR) / "resources/lessons";

struct Class {
  void hand_in(const std::string& file, std::string_view text) const {
    create_directories((scratch / "in" / file).parent_path());
    scratch.write("in/" + file, text);
  }

  /// Each student's row, by name.
  std::map<QString, QJsonObject> grade(const std::string& lesson, const std::string& options = "") const {
    const Command command(scratch / "", "grade " + lesson + " in --json" + options);
    std::map<QString, QJsonObject> rows;
    for (const auto& row : command.json()["exercises"][QString::fromStdString(lesson)].toArray())
      rows[row.toObject()["student"].toString()] = row.toObject();
    return rows;
  }

  Scratch scratch;
};

}  // namespace

class GradeTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void no_submission_spoils_the_table() {
    const Class c;
    const std::vector<std::array<std::string, 3>> failing{
        {"unchanged.lua", read_file(lessons / "08-transposes/start.lua"), "starting file"},
        {"idle.lua", "rule('R', 'tf.Transpose', function() end)", "It leaves 2 tf.Transpose"},
        {"empty.lua", "", "defines no rule"},
        {"typo.lua", "\nrule(", "Line 2"},
        {"noisy.lua", "print('x') error('one\\ntwo' .. string.char(27, 255, 10))\n", "one"},
        {"cycle.lua", "rule('R', 'tf.Transpose', function(n) replace(n):with(n:clone()) end)", "earlier state"},
        {"endless.lua", "rule('R', '*', function() while true do end end)", "it was stopped"},
        {"backtracking.lua", "string.rep('a', 200):find(string.rep('a*', 20) .. 'b')", "stopped after 1 s"},
        {"essay.docx", "words", "not a Lua file"},
        {"folder/notes.txt", "", "it has no 08-transposes.lua"},
    };
    for (const auto& [file, text, remark] : failing) c.hand_in(file, text);
    c.hand_in("zoë/08-transposes.lua", read_file(lessons / "08-transposes/answer.lua"));
    c.hand_in("zoë/01-replace.lua", "");

    const Command table(c.scratch / "", "grade 08-transposes in --time-limit 1");
    QCOMPARE(table.status, 1);
    QCOMPARE(table.errors, "");
    const QStringList lines = QString::fromStdString(table.out).trimmed().split('\n');
    QCOMPARE(lines.size(), std::ssize(failing) + 4);
    QCOMPARE(lines.last(), "Passed: 1 of 11.");
    QCOMPARE(lines[lines.size() - 2].simplified(), "zoë pass 5/5 3/3 2/2 5/5");
    QVERIFY(!lines.join("").contains('\x1B'));
    for (const auto& [file, text, remark] : failing) {
      const QString row = lines.filter(QRegularExpression("^" + QString::fromStdString(file.substr(0, 4)))).value(0);
      QVERIFY2(row.contains("FAIL") && row.contains(QString::fromStdString(remark)), qPrintable(row));
    }
  }

  void hidden_graphs_catch_a_rule_that_knows_the_names() {
    const Class c;
    c.hand_in("honest.lua", read_file(lessons / "01-replace/answer.lua"));
    c.hand_in("sly.lua",
              "rule('R', 'tf.Neg', function(n) if n.name == 'outer' or n.name == 'second' then "
              "replace(n):with(n:input(1):input(1)) end end)");
    QCOMPARE(Command(c.scratch / "", "grade 01-replace in").status, 0);
    create_directories(c.scratch / "secret");
    const QString model = QString::fromStdString(read_file(lessons / "01-replace/model.pbtxt"));
    c.scratch.write("secret/renamed.pbtxt", QString(model).replace("outer", "again").toStdString());
    c.scratch.write("secret/exercise.txt", "fire: other names\nmodel: renamed.pbtxt\nleave: 0 tf.Neg\n");
    auto rows = c.grade("01-replace", " --hidden secret");
    QVERIFY(rows["honest"]["passes"].toBool());
    QCOMPARE(rows["sly"]["graphs"].toObject(), QJsonObject({{"right", 4}, {"of", 5}}));
    QVERIFY(rows["sly"]["remark"].toString().startsWith("other names"));
  }

  void a_counterexample_must_show_the_bug() {
    const Class c;
    const Path lesson = lessons / "09-hidden-bug";
    for (const std::string student : {"found", "missed", "none"})
      c.hand_in(student + "/rule.lua", read_file(lesson / "answer.lua"));
    for (const char* file : {"model.pbtxt", "suspects.lua"}) copy(lesson / file, c.scratch / file);
    QCOMPARE(
        Command(c.scratch / "", "reduce model.pbtxt --pipeline none --passes suspects.lua -o in/found/small").status,
        0);
    // The outputs of the model are never negative, and so make inputs that hide the bug.
    c.hand_in("missed/small/model.pbtxt",
              QString::fromStdString(read_file(lesson / "model.pbtxt")).replace("\"y\"", "\"z\"").toStdString());
    c.scratch.write("rename.pbtxt", QString::fromStdString(read_file(lesson / "model.pbtxt"))
                                        .replace("\"x\"", "\"given\"")
                                        .replace("\"y\"", "\"x\"")
                                        .toStdString());
    QCOMPARE(Command(c.scratch / "", "run rename.pbtxt -o in/missed/small/inputs.npz").status, 0);
    auto rows = c.grade("09-hidden-bug");
    QVERIFY(rows["found"]["passes"].toBool());
    QVERIFY(!rows["missed"]["passes"].toBool() && rows["missed"]["remark"].toString().contains("does not change"));
    QVERIFY(!rows["none"]["passes"].toBool() && rows["none"]["remark"].toString().contains("no counterexample"));
  }

  void bad_usage_grades_nobody() {
    const Class c;
    c.hand_in("a.lua", "");
    for (const char* arguments :
         {"grade in", "grade 99-nothing in", "grade 01-replace out", "grade 01-replace in --hidden in"}) {
      const Command command(c.scratch / "", arguments);
      QCOMPARE(command.status, 2);
      QVERIFY2(command.out.empty() && !command.errors.empty(), arguments);
    }
  }
};

}  // namespace passlens::test

QTEST_GUILESS_MAIN(passlens::test::GradeTest)
#include "grade_test.moc"
