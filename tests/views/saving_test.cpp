// Nothing that the user saves is dropped, and nothing that is open is harmed.

#include <QClipboard>
#include <QSemaphore>

#include "tests/support/command_line.h"
#include "tests/support/dialogs.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"
#include "tests/support/window_driver.h"
#include "views/values/inputs_panel.h"
#include "views/values/value_panel.h"

using namespace passlens;
using namespace passlens::test;
using namespace passlens::views;

namespace {

struct Desk : WindowDriver {
  Desk() {
    session.open({model}, {.rule_files = {rules}});
    settle();
  }

  /// A save that takes until `gate` opens.
  void save_slowly(const Path& path) {
    session.save(path, [this, path](const std::stop_token&) {
      gate.acquire();
      write_file(path, "slow");
    });
  }

  void choose(const QString& start, const Path& file) {
    will_choose(file);
    for (QAction* action : window.findChildren<QAction*>()) {
      if (action->text().remove('&').startsWith(start)) action->trigger();
    }
    settle();
  }

  Scratch scratch;
  Path model = scratch.write("model.pbtxt", test::example("shared.pbtxt"));
  Path rules = scratch.write("rules.lua", test::example("careless_fusion.lua"));
  QSemaphore gate;
};

}  // namespace

class SavingTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void saves_outlast_later_saves_another_model_and_closing() {
    Desk d;
    d.save_slowly(d.scratch / "first");
    d.session.save_recording(d.scratch / "second.passlens");
    d.session.export_model(d.scratch / "third.tflite");
    d.session.open({Desk::example("tanh.pbtxt")}, {});
    const bool has_opened = QTest::qWaitFor([&] { return d.window.windowTitle().startsWith("tanh"); }, 60000);
    const bool has_closed = d.window.close();
    d.gate.release();
    d.settle();
    QVERIFY(has_opened && !has_closed && !d.window.isVisible());
    COMPARE_TEXT(read_file(d.scratch / "first"), "slow");
    for (const char* file : {"second.passlens", "third.tflite"})
      QCOMPARE(input_named(Model({d.scratch / file}).graph, "image").index(), 0);
  }

  void a_save_that_fails_keeps_the_window_open() {
    Desk d;
    d.save_slowly(d.scratch / "no" / "folder");
    d.window.close();
    d.gate.release();
    d.settle();
    QVERIFY(d.text("banner").contains("cannot be written"));
  }

  void no_save_replaces_an_input() {
    Desk d;
    const Path picture = d.scratch.write("cat.png", "a cat");
    ModelOptions options{d.model};
    options.made_inputs["image"] = {d.session.debugger()->model()->inputs().at("image"), "a picture", picture};
    d.session.change_inputs(options);
    d.settle();
    auto& viewer = d.find<ValuePanel>();
    for (const Path& input : {d.model, d.rules, picture}) {
      const std::string before = read_file(input);
      for (const auto& save : std::vector<std::function<void()>>{
               [&] { viewer.save(0, false, input); }, [&] { save_inputs(d.session, input); },
               [&] { d.session.save_recording(input); }, [&] { d.session.export_model(input); }}) {
        d.window.banner().hide();
        save();
        d.settle();
        QVERIFY(d.text("banner").contains("would overwrite an input"));
      }
      COMPARE_TEXT(read_file(input), before);
    }
  }

  void a_name_without_a_suffix_gets_one() {
    Desk d;
    d.choose("Save Recording", d.scratch / "é 1");
    d.choose("Export the Result", d.scratch / "é 1");
    d.choose("Save the Inputs", d.scratch / "é 1");
    for (const char* file : {"é 1.passlens", "é 1.tflite", "é 1.npz"}) QVERIFY2(exists(d.scratch / file), file);
  }

  void a_copied_command_brings_the_inputs_that_were_made() {
    Desk d;
    const Tensor made = Tensor::filled(DType::f32, d.session.debugger()->model()->inputs().at("image").dims(), 7);
    d.session.change_inputs({.file = d.model, .made_inputs = {{"image", {made, "sevens"}}}});
    d.settle();
    d.choose("Copy as a Command", d.scratch / "made.npz");
    VERIFY_MENTIONS(QApplication::clipboard()->text().toStdString(), "made.npz");
    QVERIFY(Model({.file = d.model, .inputs_file = d.scratch / "made.npz"}).inputs().at("image") == made);
  }

  void an_open_model_needs_its_file_no_more_data() {
    QTest::addColumn<QString>("name");
    for (const char* name : {"m.tflite", "m.tosa", "m.passlens", "m.pb"}) QTest::newRow(name) << name;
  }
  void an_open_model_needs_its_file_no_more() {
    QFETCH(QString, name);
    const Scratch scratch;
    const Path file = scratch.write(name.toStdString(), example("shared.pbtxt"));
    if (name == "m.pb") {
      const Model text({file});
      text.write_part(file, text.graph);
    } else {
      QCOMPARE(Command(Desk::example(""), "compile shared.pbtxt -o " + to_string(file)).status, 0);
    }
    const Model untouched({scratch.write("copy", read_file(file))});
    const std::vector<Tensor> expected = outputs_of(untouched.graph, untouched.inputs());
    WindowDriver w(file);
    const std::shared_ptr<const Model> open = w.session.debugger()->model();
    const std::string garbage(file_size(file), 'x');
    std::fstream(file, std::ios::in | std::ios::out | std::ios::binary) << garbage;
    COMPARE_TEXT(disagreement(outputs_of(open->graph, open->inputs()), expected), "");
    resize_file(file, 0);
    COMPARE_TEXT(disagreement(outputs_of(open->graph, open->inputs()), expected), "");
    remove(file);
    w.press(Qt::Key_R, Qt::ControlModifier);
    QVERIFY(w.text("banner").contains("cannot be opened") && w.session.debugger()->model() == open);
    w.session.check();
    w.settle();
    COMPARE_TEXT(w.session.report().verdict(), "agrees");
  }
};

QTEST_MAIN(SavingTest)
#include "saving_test.moc"
