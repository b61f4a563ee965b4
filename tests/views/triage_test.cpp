#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QTableView>
#include <QTextBlock>

#include "tests/support/scratch.h"
#include "tests/support/window_driver.h"
#include "views/panels/findings_panel.h"
#include "views/panels/why_not_panel.h"
#include "views/steps/pipeline_tree.h"
#include "views/steps/tally_panel.h"

using namespace passlens;
using namespace passlens::views;
using test::WindowDriver;

namespace {

const QTreeWidgetItem& item_named(const QTreeWidget& tree, const QString& text) {
  return *tree.findItems(text, Qt::MatchExactly | Qt::MatchRecursive).at(0);
}

QString marked_line(WindowDriver& w) { return w.find<QPlainTextEdit>("source").textCursor().block().text(); }

}  // namespace

class TriageTest : public QObject {
  Q_OBJECT

  test::Scratch folder_;
  const Path model_ = WindowDriver::example("shared.pbtxt");
  const std::string careless_ = read_file(WindowDriver::example("careless_fusion.lua"));
  const Path script_ = folder_ / "rules.lua";

  static void save_and_wait(WindowDriver& w, const Path& path, std::string_view text) {
    QSignalSpy reloaded(&w.session, &Session::compiled);
    QSignalSpy failed(&w.session, &Session::failed);
    write_file(path, text);
    QTRY_VERIFY_WITH_TIMEOUT(reloaded.size() + failed.size() > 0, 20000);
    w.settle();
  }

 private Q_SLOTS:
  void init() { write_file(script_, careless_); }

  void one_key_shows_the_bad_rewrite_its_line_and_its_numbers() {
    WindowDriver w(model_, {.rule_files = {script_}});
    w.press(Qt::Key_F5);
    QCOMPARE(w.rule(), "CarelessFuseRelu");
    QVERIFY(marked_line(w).contains("replace(relu):with(conv)"));
    QVERIFY(w.text("banner").contains("'conv' was -") && w.text("banner").contains("outputs change"));
    const QModelIndex worst = w.find<QTableView>().currentIndex();
    QVERIFY(worst.siblingAtColumn(0).data().toDouble() < 0);
    QCOMPARE(worst.siblingAtColumn(1).data().toString(), "0");
    const QAbstractItemModel& tree = *w.find<StepTree>().model();
    QCOMPARE(tree.index(0, 1).data().toString(), "2 ✓");
    QCOMPARE(tree.index(tree.rowCount() - 1, 1).data().toString(), "1 ✗");
  }

  void a_sound_pipeline_agrees() {
    WindowDriver w(WindowDriver::example("residual.pbtxt"));
    w.press(Qt::Key_F5);
    QVERIFY(w.text("banner").contains("agrees on these inputs"));
  }

  void skipping_the_bad_step_mends_the_model() {
    WindowDriver w(model_, {.rule_files = {script_}});
    w.press(Qt::Key_F5);
    const int bad = w.session.current_step();
    w.raise("Findings");
    QTest::mouseClick(&w.find<QPushButton>("skip"), Qt::LeftButton);
    w.settle();
    QCOMPARE(w.session.step_count(), bad - 1);
    QCOMPARE(w.session.current_step(), bad - 1);
    QVERIFY(w.session.has_whole_report());
    QCOMPARE(w.session.report().verdict(), "agrees");
  }

  void saving_a_script_reloads_it_and_a_mistake_gives_its_line() {
    WindowDriver w(model_, {.rule_files = {script_}});
    w.press(Qt::Key_F5);
    save_and_wait(w, script_, "rule('A', 'tfl.RELU', function(relu)\n  if then\nend)");
    QVERIFY(w.text("banner").contains("rules.lua:2:"));
    QCOMPARE(w.rule(), "CarelessFuseRelu");

    w.click_node(layout::after, "gate");
    std::string mended = careless_;
    mended.insert(mended.find("  conv:set("),
                  "  if conv:use_count() > 1 then return decline('it is shared', conv) end\n");
    save_and_wait(w, script_, mended);
    QVERIFY(w.session.has_whole_report());
    QCOMPARE(w.session.report().verdict(), "agrees");
    QCOMPARE(item_named(w.find<TallyPanel>(), "it is shared").text(2), "1");
    QCOMPARE(item_named(w.find<TallyPanel>(), "Gone since the last run").child(0)->text(0),
             "CarelessFuseRelu on 'relu'");
    QCOMPARE(item_named(w.find<TallyPanel>(), "Gone since the last run").childCount(), 1);
    QCOMPARE(w.session.debugger()->history()->latest(w.session.selection().after.node)->name, "gate");
  }

  void turning_a_knob_keeps_the_place() {
    WindowDriver w(WindowDriver::example("conv_add_sub.pbtxt"));
    w.session.go_to(w.session.step_count() - 1);
    w.settle();
    QCOMPARE(w.rule(), "FuseConv2DSub");
    const int number = w.session.current_step();
    w.raise("Pipeline");
    auto& knobs = w.find<PipelineTree>();
    knobs.setCurrentItem(knobs.findItems("ConstantFoldingPass", Qt::MatchRecursive).at(0));
    QTest::keyClick(&knobs, Qt::Key_Space);
    w.settle();
    QCOMPARE(w.session.debugger()->options().knobs.at("UseConstantFoldingPass"), false);
    QCOMPARE(item_named(knobs, "ConstantFoldingPass").checkState(0), Qt::Unchecked);
    QCOMPARE(w.rule(), "FuseConv2DSub");
    knobs.setCurrentItem(knobs.findItems("ConvertRelu", Qt::MatchRecursive).at(0));
    QTest::keyClick(&knobs, Qt::Key_Space);
    w.settle();
    QCOMPARE(w.rule(), "FuseConv2DSub");
    QVERIFY(w.session.current_step() != number);
  }

  void why_not_gives_the_reason_the_node_and_the_line() {
    WindowDriver w(model_);
    w.press(Qt::Key_End);
    w.raise("Why not");
    w.click_node(layout::after, "relu");
    auto& answers = w.find<WhyNotPanel>();
    const QTreeWidgetItem& answer = item_named(answers, "FuseRelu");
    QCOMPARE(answer.text(1), "the layer has another user");
    QVERIFY(answer.text(2).startsWith("conv_2d_"));
    const QModelIndex line = answers.indexFromItem(&answer, 3);
    answers.scrollTo(line);
    QTest::mouseClick(answers.viewport(), Qt::LeftButton, {}, answers.visualRect(line).center());
    QVERIFY(std::ranges::any_of(w.session.highlighted(), [&](NodeId id) {
      return w.session.debugger()->history()->latest(id)->name == "conv";
    }));
    QVERIFY(marked_line(w).contains("decline(\"the layer has another user\""));
  }

  void a_recording_opens_on_its_finding_without_the_script() {
    const Path recording = folder_ / "run.passlens";
    {
      WindowDriver w(model_, {.rule_files = {script_}});
      w.session.save_recording(recording);
      w.settle();
    }
    QVERIFY(std::filesystem::remove(script_));
    WindowDriver w(recording);
    QCOMPARE(w.rule(), "CarelessFuseRelu");
    QVERIFY(marked_line(w).contains("replace(relu):with(conv)"));
    QVERIFY(w.text("banner").contains("'conv' was -"));
  }

  void a_finding_reduces_to_a_folder() {
    WindowDriver w(model_, {.rule_files = {script_}});
    w.press(Qt::Key_F5);
    const Path reduced = folder_ / "reduced";
    w.session.reduce(w.session.report().findings.at(0), reduced);
    w.settle();
    QVERIFY(w.text("banner").contains("passlens-cli check model.pb"));
    QVERIFY(exists(reduced / "model.pb") && exists(reduced / "inputs.npz"));
  }

  void a_cycle_is_named_and_its_steps_stay_browsable() {
    write_file(script_,
               "rule('Swap', 'tfl.ADD', function(add)\n local a, b = add:input(1), add:input(2)\n add:set_input(1, "
               "b)\n add:set_input(2, a)\nend)");
    WindowDriver w(model_, {.rule_files = {script_}});
    QVERIFY(w.text("banner").contains("earlier state") && w.text("banner").contains("Swap"));
    w.press(Qt::Key_End);
    w.press(Qt::Key_Left);
    QCOMPARE(w.rule(), "Swap");
    QVERIFY(w.session.is_drawn());
  }
};

QTEST_MAIN(TriageTest)
#include "triage_test.moc"
