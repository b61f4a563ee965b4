#include "views/course/course.h"

#include <QCommandLinkButton>
#include <QSignalSpy>
#include <QStandardPaths>

#include "tests/support/command_line.h"
#include "tests/support/dialogs.h"
#include "tests/support/scratch.h"
#include "tests/support/window_driver.h"
#include "views/panels/why_not_panel.h"
#include "views/steps/pipeline_tree.h"
#include "views/style/text.h"
#include "views/values/value_panel.h"

namespace passlens::test {
namespace {

using namespace views;

const Path lessons = Path(PASSLENS_SOURCE_DIR) / "resources/lessons";

struct Student : WindowDriver {
  Student() { window.resize(1366, 740); }

  void rest() {
    require(QTest::qWaitFor([this] { return !course.is_busy() && session.is_idle(); }, 60000),
            "the lesson did not come to rest");
    QTest::qWait(1);
    settle();
    window.activateWindow();
    require(QTest::qWaitForWindowActive(&window), "the window did not come back");
  }

  QAction& action(const QString& start) {
    for (QAction* each : window.findChildren<QAction*>()) {
      if (each->text().remove('&').startsWith(start)) return *each;
    }
    fail("there is no action '{}'", start.toStdString());
  }

  void choose(const QString& start) {
    action(start).trigger();
    rest();
  }

  void turn_page() {
    QTest::mouseClick(&find<QPushButton>("next page"), Qt::LeftButton);
    rest();
  }

  QTextBrowser& page() { return find<QTextBrowser>("lesson text"); }
  LuaEditor& editor() { return find<LuaEditor>("your rules"); }

  void click_link(const QString& words) {
    QTextCursor place = page().document()->find(words);
    require(!place.isNull(), "the page does not say '{}'", words.toStdString());
    place.setPosition(place.position() - 1);
    page().setTextCursor(place);
    QTest::mouseClick(page().viewport(), Qt::LeftButton, {}, page().cursorRect(place).center());
    rest();
  }

  void type_over(const QString& old_text, const QString& new_text) {
    editor().moveCursor(QTextCursor::Start);
    require(editor().find(old_text), "the editor does not have '{}'", old_text.toStdString());
    QTest::keyClicks(&editor(), new_text);
    rest();
  }

  /// The After column of the selected node's result, or of an operand.
  QStringList numbers(const QString& operand = {}) {
    auto& chooser = find<QComboBox>("which value");
    chooser.setCurrentIndex(operand.isEmpty() ? 0 : chooser.findText(operand, Qt::MatchContains));
    Q_EMIT chooser.activated(chooser.currentIndex());
    rest();
    const QAbstractItemModel& table = *find<ValuePanel>().findChild<QTableView*>()->model();
    QStringList column;
    for (int row = 0; row < table.rowCount(); ++row)
      column << table.index(row, std::min(table.columnCount() - 1, 1)).data().toString();
    return column;
  }

  QString why_not() { return find<WhyNotPanel>().topLevelItem(0)->text(1); }
  bool has_passed() { return text("exercise verdict").contains("Passed"); }

  Course& course = *session.findChild<Course*>();
};

}  // namespace

class CourseTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() { QStandardPaths::setTestModeEnabled(true); }
  void init() { QDir(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation)).removeRecursively(); }
  void cleanupTestCase() { init(); }

  void a_lab_from_the_start_page_to_the_teachers_table() {
    const Scratch scratch;
    const Path own = scratch / "class" / "ada";
    create_directories(own);
    Student s;
    const QList<QCommandLinkButton*> buttons = s.window.findChildren<QCommandLinkButton*>();
    QTest::mouseClick(*std::ranges::find(buttons, "1. What replace does", &QCommandLinkButton::text), Qt::LeftButton);
    s.rest();

    // Predict, and then step.
    QVERIFY(!s.page().toPlainText().contains("two users"));
    s.press(Qt::Key_F11);
    QCOMPARE(s.rule(), "RemoveIdentity");
    s.click_link("Check your prediction");
    QVERIFY(s.page().toPlainText().contains("two users"));
    s.choose("3. ");
    s.press(Qt::Key_F11);
    s.press(Qt::Key_F11);
    QCOMPARE(s.rule(), "FoldConstant");
    QCOMPARE(s.numbers(), QStringList({"2", "4", "6", "8"}));
    s.choose("Reset the Page");
    QCOMPARE(s.rule(), "CanonicalizePush");

    // Check a fold that was done by hand.
    s.choose("6. ");
    s.turn_page();
    QCOMPARE(s.numbers("filter"), QStringList({"1.5", "3", "4.5", "6"}));
    QCOMPARE(s.numbers("bias"), QStringList({"-2"}));

    // A fusion vanishes, and a cycle is named.
    s.choose("7. ");
    s.press(Qt::Key_End);
    QCOMPARE(s.rule(), "Fuse");
    s.click_link("Pipeline");
    auto& pipeline = s.find<PipelineTree>();
    pipeline.setCurrentItem(pipeline.findItems("Lower", Qt::MatchRecursive).at(0));
    s.choose("Run the Pass Earlier");
    QCOMPARE(s.session.step(1).rule, "Lower");
    s.turn_page();
    QCOMPARE(s.rule(), "Lower");
    QCOMPARE(s.why_not(), "its input is not a Sub");
    s.turn_page();
    QVERIFY(s.text("banner").contains("Lower and Raise"));

    // Ask why not until the rule fires.
    s.choose("8. ");
    s.turn_page();
    QCOMPARE(s.why_not(), "the orders do not cancel");
    s.type_over("first[i] ~= second[i]", "first[second[i] + 1 ~= i - 1");
    QCOMPARE(s.editor().marked_line(), 3);
    QVERIFY(s.text("exercise remark").startsWith("Line 3: ']' expected"));
    s.type_over("+ 1 ~=", "+ 1] ~=");
    QCOMPARE(s.session.step_count(), 1);
    QVERIFY(!s.has_passed());
    auto& cases = s.find<QListWidget>("cases");
    QTest::mouseClick(cases.viewport(), Qt::LeftButton, {}, cases.visualItemRect(cases.currentItem()).center());
    s.rest();
    QCOMPARE(s.why_not(), "the first has another user");
    s.type_over("inner:use_count() > 1", "false");
    QVERIFY(s.has_passed());
    will_choose(own);
    s.click_link("hand in your rule");

    // Hunt the planted bug.
    will_press(QMessageBox::Discard);
    s.turn_page();
    s.click_link("(x·a)·b becomes");
    QVERIFY(s.text("value summary").contains("Elements that differ"));
    s.click_link("√(x²) becomes");
    QVERIFY(s.text("value summary").contains("Every element is the same"));
    s.turn_page();
    s.press(Qt::Key_F5);
    QCOMPARE(s.rule(), "DropRoot");
    QVERIFY(s.text("banner").contains("outputs do not change"));
    for (const int step : {0, 2}) QCOMPARE(s.session.report().steps.at(step).verdict, triage::Verdict::within_rounding);
    will_choose(own);
    s.click_link("hand in a counterexample");
    will_choose(own / "report.html");
    s.click_link("a report");
    QTRY_VERIFY(exists(own / "report.html"));
    s.turn_page();
    s.type_over("with(x)", "with(create('tf.Abs', { x }))");
    QVERIFY(s.text("exercise verdict").contains("agrees on these"));
    will_choose(own);
    s.click_link("hand it in");
    QVERIFY(read_file(own / "09-hidden-bug.txt").starts_with("09-hidden-bug: right on 3 of 3"));

    // The teacher grades both exercises at once, with a graph that the students have not seen.
    scratch.write("class/idle.lua", read_file(lessons / "08-transposes/start.lua"));
    for (const std::string lesson : {"08-transposes", "09-hidden-bug"}) {
      create_directories(scratch / "hidden" / lesson);
      copy(WindowDriver::example("tanh.pbtxt"), scratch / "hidden" / lesson);
      scratch.write("hidden/" + lesson + "/exercise.txt", "decline: unrelated\nmodel: tanh.pbtxt");
    }
    const QString table =
        qt(Command(scratch / "", "grade 08-transposes 09-hidden-bug class --hidden hidden").out).simplified();
    QVERIFY2(table.contains("ada pass 6/6") && table.contains("ada pass 4/4 2/2 2/2 4/4 yes") &&
                 table.count("idle FAIL") == 2,
             qPrintable(table));
  }

  void every_page_opens_every_link_leads_somewhere_and_the_window_stays_small() {
    Student s;
    const QSignalSpy failures(&s.session, &Session::failed);
    int links = 0;
    for (const Path& folder : teaching::lessons_in(lessons)) {
      s.course.open(folder);
      s.rest();
      const teaching::Lesson lesson(folder);
      for (const teaching::Page& page : lesson.pages) {
        if (&page != lesson.pages.data()) s.turn_page();
        QVERIFY(s.page().toPlainText().startsWith(qt(page.title)));
        QCOMPARE(s.editor().isVisible(), page.setup.runs_own_rules());
        QCOMPARE(s.find<ValuePanel>().isVisible(), !page.setup.runs_own_rules());
        QVERIFY(!s.find<LuaEditor>("answer").isVisible());
        const QString text = qt(page.text);
        for (const auto& link : QRegularExpression("][(]<?([a-z]+):([^)>]+)").globalMatch(text)) {
          ++links;
          if (link.captured(1) == "menu") {
            QVERIFY(s.action(link.captured(2)).isEnabled());
            continue;
          }
          if (link.captured(1) == "node") s.course.follow_link("step", "end");
          s.course.follow_link(link.captured(1), link.captured(2));
          s.rest();
        }
        QVERIFY2(failures.isEmpty(), qPrintable(qt(page.title) + ": " + failures.value(0).value(0).toString()));
        QCOMPARE(s.window.size(), QSize(1366, 740));
      }
    }
    QVERIFY(links > 15);
  }

  void unsaved_rules_are_asked_about_and_saved_ones_come_back() {
    {
      Student s;
      s.choose("1. ");
      s.turn_page();
      s.turn_page();
      s.type_over("with(inner)", "with(inner:input(1))");
      will_press(QMessageBox::Cancel);
      QVERIFY(!s.window.close());
      will_press(QMessageBox::Cancel);
      s.choose("2. ");
      QVERIFY(s.has_passed());
      will_press(QMessageBox::Save);
      QVERIFY(s.window.close());
    }
    Student s;
    s.choose("1. ");
    s.turn_page();
    s.turn_page();
    QVERIFY(s.has_passed());
    s.choose("Start Over");
    QVERIFY(!s.has_passed());
    s.choose("Show or Hide the Answer");
    QVERIFY(s.find<LuaEditor>("answer").isVisible() && !s.has_passed());
    s.choose("Show or Hide the Answer");
    QTest::keyClick(&s.editor(), Qt::Key_Z, Qt::ControlModifier);
    s.rest();
    QVERIFY(s.has_passed());
    QVERIFY(s.window.close());
  }

  void a_teachers_folder_opens_and_a_faulty_one_says_why_not() {
    const Scratch scratch;
    Student s;
    s.course.open(scratch / "");
    QVERIFY(s.text("banner").contains("lesson.md"));
    create_directories(scratch / "mine");
    copy(WindowDriver::example("tanh.pbtxt"), scratch / "mine/model.pbtxt");
    scratch.write("mine/lesson.md", "# Mine\n## First\n<!-- step: ConvertTanh -->\nHello");
    will_choose(scratch / "");
    s.choose("Open a Lesson Folder");
    QCOMPARE(s.rule(), "ConvertTanh");
    scratch.write("mine/lesson.md", "# Mine\n## First\n<!-- stop: 1 -->");
    s.choose("Mine");
    QVERIFY(s.text("banner").contains("lesson.md:3"));
    QVERIFY(s.page().toPlainText().contains("Hello"));
  }

  void a_page_that_is_still_loading_gives_way() {
    Student s;
    s.choose("1. ");
    s.turn_page();
    s.action("Next Page").trigger();
    s.session.open({Student::example("tanh.pbtxt")}, {});
    s.rest();
    QVERIFY(s.window.windowTitle().startsWith("tanh"));
    s.action("Reset the Page").trigger();
    s.session.cancel();
    QVERIFY(QTest::qWaitFor([&] { return !s.course.is_busy(); }, 60000));
  }
};

}  // namespace passlens::test

QTEST_MAIN(passlens::test::CourseTest)
#include "course_test.moc"
