#include <QTest>

#include "core/teaching/marking.h"
#include "tests/support/scratch.h"

namespace passlens::test {
namespace {

using namespace teaching;
using Kind = CaseMark::Kind;

const Path lessons = Path(PASSLENS_SOURCE_DIR) / "resources/lessons";

/// The rule of the first lesson, with another last line.
Marks mark_negs(std::string_view last_line, std::string_view options = "{}") {
  return mark(Exercise(Lesson(lessons / "01-replace")),
              fmt::format("rule('R', 'tf.Neg', function(outer)\n local inner = outer:input(1):producer()\n"
                          " if inner.op ~= 'tf.Neg' then return decline('no pair') end\n {}\nend, {})",
                          last_line, options));
}

std::string complaint(std::string_view lesson, std::string_view exercise) {
  const Scratch scratch;
  copy(lessons / "01-replace/model.pbtxt", scratch / "model.pbtxt");
  scratch.write("lesson.md", lesson);
  scratch.write("exercise.txt", exercise);
  try {
    return Exercise(Lesson(scratch / "")).cases.at(0).about;
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

class LessonsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void each_answer_passes_and_each_starting_file_fails() {
    QVERIFY(lessons_in(lessons).size() >= 10);
    for (const Path& folder : lessons_in(lessons)) {
      const Lesson lesson(folder);
      const Exercise exercise(lesson);
      const Marks answer = mark(exercise, lesson.answer());
      QVERIFY2(answer.passes(), report_text(exercise, answer).c_str());
      QVERIFY2(answer.fires.of > 0 && answer.declines.of > 0, exercise.name.c_str());
      const Marks start = mark(exercise, lesson.start());
      QVERIFY2(!start.passes(), exercise.name.c_str());
      QVERIFY2(!mark(exercise, "rule('Idle', '*', function() end)").passes(), exercise.name.c_str());
    }
  }

  void each_model_has_a_dozen_nodes_at_most() {
    for (const Path& folder : lessons_in(lessons)) {
      for (const Page& page : Lesson(folder).pages) {
        const Snapshot graph = Model(page.setup.model).graph;
        const auto is_in_file = [&](NodeId id) {
          return !graph[id].is(Category::output) && (!graph[id].is(Category::input) || graph[id].region == RegionId());
        };
        QVERIFY2(std::ranges::count_if(graph.ids(), is_in_file) <= 12, page.title.c_str());
      }
    }
  }

  void each_kind_of_mistake_is_told_apart_and_has_its_line() {
    const auto first = [](std::string_view last_line) {
      const CaseMark made = mark_negs(last_line).cases.at(0);
      return std::pair(made.kind, made.remark.line);
    };
    QCOMPARE(first("replace(outer):with(inner:input(1))"), std::pair(Kind::right, 0));
    QCOMPARE(first("replace(outer):with(inner)"), std::pair(Kind::changes_values, 4));
    QCOMPARE(first("return decline('shy')"), std::pair(Kind::does_too_little, 4));
    QCOMPARE(first("replace(outer):with(create('tf.Abs', { inner }))").first, Kind::changes_values);
    QCOMPARE(first("replace(outer):with(outer:clone())"), std::pair(Kind::breaks, 4));
    QCOMPARE(first("replace(outer):with(constant(tensor({ 1, 2 })))"), std::pair(Kind::breaks, 4));
    QCOMPARE(first("outer:frobnicate()"), std::pair(Kind::error, 4));
    QCOMPARE(first("local = 3"), std::pair(Kind::error, 4));
    // It fires and keeps the values, but the inner Neg stays.
    QCOMPARE(first("replace(outer):with(create('tf.Mul', { inner, -1 }))").first, Kind::does_too_little);
  }

  void a_declared_loss_buys_no_tolerance() {
    const Marks marks = mark_negs("replace(outer):with(create('tf.Mul', { inner:input(1), 0.9 }))", "{ loss = 0.5 }");
    QCOMPARE(marks.graphs.right, 0);
    QVERIFY(marks.error.value_or(Remark()).text.find("loss") != std::string::npos);
  }

  void an_answer_is_hidden_until_it_is_revealed() {
    const Page page{.text = "Q\n<details><summary>Why?</summary>\none\n</details>\nR\n<details>two</details>"};
    const auto shown = [&](const std::set<int>& revealed) {
      return QString::fromStdString(page.markdown(revealed)).simplified();
    };
    QCOMPARE(shown({}), "Q [▸ Why?](reveal:0) R [▸ The answer](reveal:1)");
    QCOMPARE(shown({1}), "Q [▸ Why?](reveal:0) R [▾ The answer](reveal:1) > two");
  }

  void a_teachers_mistake_is_named_with_its_place() {
    const char* lesson = "# T\r\n## P\r\n";
    const char* exercise = "fire: fine\nmodel: model.pbtxt\n";
    const std::vector<std::array<const char*, 3>> mistakes{
        {lesson, exercise, "fine"},
        {"## P", exercise, "lesson.md: it has no title"},
        {"# T", exercise, "lesson.md: it has no page"},
        {"# T\n## P\n<!-- colour: red -->", exercise, "lesson.md:3: there is no setting 'colour'"},
        {"# T\n## P\n<!-- rules: gone.lua -->", exercise, "lesson.md:3: there is no file 'gone.lua'"},
        {"# T\n## P\n<!-- rules: native.so -->", exercise, "cannot load the plug-in"},
        {"# T\n<!-- range: 0, much -->\n## P", exercise, "lesson.md:2: 'much' is not a number"},
        {lesson, "", "exercise.txt: it has no line 'fire"},
        {lesson, "fire: f", "'f' needs a line 'model: FILE'"},
        {lesson, "decline: d\nleave: 0 tf.Neg", "exercise.txt:2: 'leave' must follow"},
        {lesson, "fire: f\nleave: 0 tf.Nag", "tf.Nag"},
        {lesson, "off: UseNothing\nfire: f\nmodel: model.pbtxt", "no knob called 'UseNothing'"},
    };
    for (const auto& [lesson_text, exercise_text, expected] : mistakes) {
      const std::string message = complaint(lesson_text, exercise_text);
      QVERIFY2(message.find(expected) != std::string::npos, message.c_str());
    }
  }
};

}  // namespace passlens::test

QTEST_GUILESS_MAIN(passlens::test::LessonsTest)
#include "lessons_test.moc"
