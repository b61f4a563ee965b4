#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>

#include "tests/support/scratch.h"
#include "tests/support/window_driver.h"
#include "views/panels/diff_panel.h"
#include "views/panels/inspector.h"
#include "views/panels/watch_panel.h"
#include "views/steps/ops_panel.h"
#include "views/steps/pipeline_tree.h"
#include "views/style/text.h"

using namespace passlens;
using namespace passlens::views;
using test::WindowDriver;

namespace {

constexpr auto control = Qt::ControlModifier;
constexpr auto control_shift = Qt::ControlModifier | Qt::ShiftModifier;

/// The first column of a model's rows, depth first.
QStringList rows_of(const QAbstractItemModel& model, const QModelIndex& parent = {}) {
  QStringList texts;
  for (int row = 0; row < model.rowCount(parent); ++row)
    texts << model.index(row, 0, parent).data().toString() << rows_of(model, model.index(row, 0, parent));
  return texts;
}

QString selected_op(WindowDriver& w) {
  return qt(w.session.debugger()->history()->latest(w.session.selection().after.node)->op->name);
}

void add_breakpoint(WindowDriver& w, const QString& kind, const QString& subject) {
  w.press(Qt::Key_B, control);
  w.find<QComboBox>("breakpoint kind").setCurrentText(kind);
  w.settle();
  w.find<QLineEdit>("breakpoint subject").setText(subject);
  QTest::keyClick(&w.find<QLineEdit>("breakpoint subject"), Qt::Key_Return);
  QTest::qWait(1);
  w.pane(layout::after).setFocus();
  w.settle();
}

/// The rules at which F5 stops from the start.
QStringList stops(WindowDriver& w, int count) {
  QStringList rules;
  w.session.go_to(0);
  for (int i = 0; i < count; ++i) {
    w.press(Qt::Key_F5);
    rules << qt(w.rule());
  }
  return rules;
}

}  // namespace

class DebuggingTest : public QObject {
  Q_OBJECT

  test::Scratch folder_;
  // image → conv1 → add → relu → conv2 → sub. The Add, the Relu and the Sub end up inside the convolutions.
  const Path model_ = WindowDriver::example("conv_add_sub.pbtxt");

 private Q_SLOTS:
  void breakpoints_stop_in_both_directions_and_outlast_a_new_run() {
    WindowDriver w(model_);
    w.click_node(layout::after, "relu");
    w.press(Qt::Key_F9);
    QCOMPARE(stops(w, 3), QStringList({"CanonicalizeRelu", "ConvertRelu", "FuseRelu"}));
    QCOMPARE(rows_of(*w.find<StepTree>().model()).filter(QRegularExpression("^● \\d")).size(), 3);
    w.press(Qt::Key_F5, control_shift);
    QCOMPARE(w.rule(), "ConvertRelu");
    w.press(Qt::Key_R, control);
    QCOMPARE(stops(w, 1), QStringList({"CanonicalizeRelu"}));
    w.press(Qt::Key_F5, control_shift);
    QCOMPARE(w.session.current_step(), 0);

    w.press(Qt::Key_F9, control_shift);
    add_breakpoint(w, "pass", "FuseConv2DAddSub");
    add_breakpoint(w, "op", "tf.Sub");
    add_breakpoint(w, "rule", "ConvertAdd");
    QCOMPARE(stops(w, 3), QStringList({"CanonicalizeSub", "ConvertAdd", "FuseConv2DAdd"}));
    auto& list = w.find<QTreeWidget>("breakpoints");
    list.topLevelItem(1)->setCheckState(0, Qt::Unchecked);
    QCOMPARE(stops(w, 1), QStringList({"ConvertAdd"}));
    w.press(Qt::Key_F9);
    QCOMPARE(list.topLevelItemCount(), 2);
  }

  void a_breakpoint_on_a_verdict_waits_for_the_check() {
    const PipelineOptions careless{.rule_files = {WindowDriver::example("careless_fusion.lua")}};
    WindowDriver w(WindowDriver::example("shared.pbtxt"), careless);
    add_breakpoint(w, "verdict", "nonsense");
    QCOMPARE(w.find<QTreeWidget>("breakpoints").topLevelItemCount(), 0);
    add_breakpoint(w, "verdict", "differs");
    QCOMPARE(stops(w, 1), QStringList({"CarelessFuseRelu"}));
    QVERIFY(w.text("banner").contains("'conv' was -"));
  }

  void with_no_breakpoint_backwards_goes_to_a_bad_rewrite() {
    const Path script = folder_.write(
        "drop.lua", "run_after('import') rule('Drop', 'tf.Relu', function(n) replace(n):with(n:input(1)) end)");
    WindowDriver w(model_, {.rule_files = {script}});
    w.press(Qt::Key_End);
    w.press(Qt::Key_F5, control_shift);
    QCOMPARE(w.rule(), "Drop");
  }

  void a_filter_lists_fewer_steps_and_stepping_keeps_to_them() {
    WindowDriver w(model_);
    auto& tree = w.find<StepTree>();
    const QAbstractItemModelTester tester(tree.model());
    w.press(Qt::Key_F, control_shift);
    QTest::keyClicks(QApplication::focusWidget(), "fuse conv2d");
    w.settle();
    QCOMPARE(w.text("filter note"), QString("2 of %1 steps").arg(w.session.step_count()));
    w.press(Qt::Key_F11);
    QCOMPARE(w.rule(), "FuseConv2DAdd");
    w.press(Qt::Key_F11);
    w.press(Qt::Key_F11);
    QCOMPARE(w.rule(), "FuseConv2DSub");

    w.press(Qt::Key_T, control_shift);
    w.press(Qt::Key_F11, control_shift);
    w.press(Qt::Key_F11, control_shift);
    QCOMPARE(w.rule(), "ConvertSub");
    w.press(Qt::Key_F11, control_shift);
    w.press(Qt::Key_R, control_shift);
    QCOMPARE(tree.steps().listed().size(), 2);
    for (const int step : tree.steps().listed()) QCOMPARE(w.session.step(step).rule, "ConvertConv2D");
  }

  void the_steps_that_touch_a_node_are_listed_and_idle_passes_on_request() {
    WindowDriver w(model_);
    auto& tree = w.find<StepTree>();
    const QAbstractItemModelTester tester(tree.model());
    w.click_node(layout::after, "image");
    w.press(Qt::Key_T, control);
    QCOMPARE(w.session.step(tree.steps().listed().back()).rule, "CanonicalizePlaceholder");
    QVERIFY(w.text("filter note").endsWith("touch 'image'"));
    w.press(Qt::Key_T, control);
    QVERIFY(!rows_of(*tree.model()).contains("FusePadPass"));
    w.find<QAction>("idle passes").trigger();
    const QStringList rows = rows_of(*tree.model());
    QVERIFY(rows.indexOf("FuseGeluPass") > 0 && rows.indexOf("FuseGeluPass") < rows.indexOf("FuseReluPass"));
    QVERIFY(rows.indexOf("FusePadPass") > rows.indexOf("FuseReluPass"));
    w.press(Qt::Key_End);
    QVERIFY(tree.currentIndex().data().toString().startsWith(QString::number(w.session.step_count())));
  }

  void the_selection_follows_a_value_and_the_history_leads_back() {
    WindowDriver w(model_);
    w.click_node(layout::after, "relu");
    w.press(Qt::Key_End);
    w.press(Qt::Key_Left);
    QCOMPARE(selected_op(w), "tfl.RELU");
    w.press(Qt::Key_End);
    QCOMPARE(selected_op(w), "tfl.CONV_2D");
    w.press(Qt::Key_Home);
    QCOMPARE(selected_op(w), "tf.Relu");

    w.press(Qt::Key_End);
    w.pane(layout::after).setFocus();
    w.press(Qt::Key_Escape);
    QVERIFY(!w.session.followed());
    auto& history = w.find<QTreeWidget>("history");
    const QStringList rows = rows_of(*history.model());
    for (const char* source : {"tf.Conv2D 'conv1'", "tf.AddV2 'add'", "tf.Relu 'relu'", "const 'add/amount'"})
      QVERIFY2(rows.mid(rows.indexOf("Made from, in the file")).contains(source), source);
    QVERIFY(rows.filter("conv2'").isEmpty());
    history.setCurrentItem(history.findItems("becomes relu_", Qt::MatchStartsWith).at(0));
    QTest::keyClick(&history, Qt::Key_Return);
    w.settle();
    QCOMPARE(w.rule(), "CanonicalizeRelu");
    QCOMPARE(rows_of(*history.model()), rows);
  }

  void a_watch_tells_when_its_value_changes_or_goes() {
    const Path script = folder_.write(
        "drop.lua", "run_after('import') rule('Drop', 'tf.Relu', function(n) replace(n):with(n:input(1)) end)");
    WindowDriver w(model_, {.rule_files = {script}});
    for (const char* name : {"conv1", "relu"}) {
      w.click_node(layout::after, name);
      w.press(Qt::Key_F9, Qt::ShiftModifier);
    }
    const auto& watches = w.find<WatchPanel>();
    const auto state = [&](int row) { return watches.topLevelItem(row)->text(1); };
    QVERIFY(watches.topLevelItem(1)->child(1)->text(1).startsWith("0 … "));
    w.press(Qt::Key_F11);
    QCOMPARE(w.rule(), "Drop");
    QCOMPARE(state(0), "the same");
    QVERIFY(state(1).startsWith("≠ by"));
    // The Relu is gone, so its value changes by the size of the lowest element.
    QVERIFY(watches.topLevelItem(1)->child(1)->text(1).startsWith("-" + state(1).section(' ', -1)));
    w.press(Qt::Key_End);
    QVERIFY(state(0).startsWith("gone since step"));
    QVERIFY(watches.topLevelItem(1)->child(0)->text(0).startsWith("conv_2d_"));
    QVERIFY(watches.topLevelItem(1)->child(2)->text(1).startsWith("≠ by"));
    w.session.skip_step(3);
    w.settle();
    QVERIFY(watches.topLevelItem(1)->child(1)->text(1).startsWith("0 … "));
  }

  void the_diff_and_the_pictures_share_a_selection() {
    WindowDriver w(WindowDriver::example("tanh.pbtxt"));
    w.press(Qt::Key_End);
    w.press(Qt::Key_7, Qt::AltModifier);
    auto& diff = w.find<DiffPanel>();
    const QStringList rows = rows_of(*diff.model());
    QCOMPARE(rows.size(), 5);
    QVERIFY(rows[1].startsWith("- tanh_4 = canon.Tanh(pull_3)") && rows[2].startsWith("+ tanh_6 = tfl.TANH(pull_3)"));
    QCOMPARE(diff.selectionModel()->selectedRows().size(), 2);
    QTest::keyClick(&diff, Qt::Key_Down);
    w.settle();
    QCOMPARE(selected_op(w), "canon.Push");
    w.click_node(layout::before, "x");
    QCOMPARE(diff.currentIndex().row(), 0);
    diff.setFocus();
    w.press(Qt::Key_D, control_shift);
    QCOMPARE(QApplication::clipboard()->text(), rows.join('\n') + '\n');
  }

  void a_range_shows_its_two_ends() {
    WindowDriver w(WindowDriver::example("tanh.pbtxt"));
    w.press(Qt::Key_F11);
    w.press(Qt::Key_P, control);
    QCOMPARE(w.text("edit"), "Steps 3 to 5: 3 new, 3 gone, 0 changed");
    QCOMPARE(w.find<StepTree>().currentIndex().data().toString(), "CanonicalizePass");
    w.press(Qt::Key_Right, Qt::ShiftModifier);
    w.click_node(layout::before, "y");
    QVERIFY(w.find<Inspector>().toPlainText().contains("≠ op\ntf.Tanh\ntfl.TANH"));
    QCOMPARE(w.position_of(layout::before, "x"), w.position_of(layout::after, "x"));
    w.press(Qt::Key_F11);
    QCOMPARE(w.text("position"), "3 of 6");
  }

  void editing_the_pipeline_shows_its_effect_and_can_be_undone() {
    WindowDriver w(model_);
    w.press(Qt::Key_2, Qt::AltModifier);
    auto& pipeline = w.find<PipelineTree>();
    pipeline.setCurrentItem(pipeline.findItems("FuseReluPass", Qt::MatchRecursive).at(0));
    QTest::keyClick(&pipeline, Qt::Key_Space);
    w.settle();
    // The input, the output and two convolutions, and now the Relu.
    QCOMPARE(w.text("effect"), "Ops in the result: 4 → 5 (tfl.RELU\u00A0+1)");
    QCOMPARE(w.find<OpsPanel>().topLevelItem(1)->text(4), "+1");
    w.press(Qt::Key_P, control_shift);
    QCOMPARE(w.session.debugger()->plan().back().strategy, Phase::Strategy::saturate);
    w.press(Qt::Key_Z, control);
    w.press(Qt::Key_Z, control);
    QVERIFY(w.session.debugger()->options().knobs.empty() && w.session.debugger()->options().edits.empty());
    QCOMPARE(w.text("effect"), "Ops in the result: 5 → 4 (tfl.RELU\u00A0−1)");
  }

  void one_rule_is_applied_to_one_node() {
    WindowDriver w(model_, {.knobs = {{"UseFuseConv2DAddSubPass", false}, {"UseFuseReluPass", false}}});
    w.press(Qt::Key_End);
    const int count = w.session.step_count();
    w.click_node(layout::after, "sub");
    for (int i = 0; i < 2; ++i) w.press(Qt::Key_Return, control);
    QCOMPARE(w.text("position"), QString("%1 of %1").arg(count + 1));
    QCOMPARE(w.rule(), "FuseConv2DSub");
    w.press(Qt::Key_F5);
    QCOMPARE(w.session.report().verdict(), "agrees");
    w.press(Qt::Key_K, control);
    QCOMPARE(w.session.step_count(), count);
  }

  void any_keys_in_any_order_end_on_a_whole_picture() {
    WindowDriver w(WindowDriver::example("residual.pbtxt"));
    const QStringList keys =
        QString(
            "F11 F11 F10 Left Ctrl+Left End Home F5 Ctrl+Shift+F5 Ctrl+F5 F9 Ctrl+F9 Shift+F9 Ctrl+Shift+F9 Ctrl+K "
            "Ctrl+R Shift+F5 Ctrl+P Shift+Left Shift+Right Ctrl+T Ctrl+Shift+R Ctrl+Shift+T Ctrl+Return Ctrl+Return "
            "Ctrl+Z Alt+1 Alt+2 Alt+3 Alt+7 Ctrl+Shift+Up Ctrl+Shift+Down Ctrl+Shift+P Down Down Space Return Esc F6 "
            "Ctrl+Shift+C")
            .split(' ');
    Random random(11);
    for (int i = 0; i < 1500; ++i) {
      QTest::keySequence(w.window.focusWidget(), QKeySequence(keys[random.below(keys.size())]));
      if (i % 4 == 0) QTest::qWait(static_cast<int>(random.below(12)));
    }
    w.settle();
    QVERIFY(w.session.is_drawn());
    QCOMPARE(w.window.camera().scene()->step, w.session.current_step());
  }
};

QTEST_MAIN(DebuggingTest)
#include "debugging_test.moc"
