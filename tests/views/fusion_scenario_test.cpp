// Someone's fusion does not fire, and then breaks the numbers. They find out why, mend it, and hand it to CI.

#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QTextBlock>
#include <QTextDocumentFragment>

#include "core/formats/tflite/tflite.h"
#include "core/ir/verifier.h"
#include "tests/support/command_line.h"
#include "tests/support/notation.h"
#include "tests/support/scratch.h"
#include "tests/support/window_driver.h"
#include "views/panels/diff_panel.h"
#include "views/panels/why_not_panel.h"
#include "views/steps/pipeline_tree.h"
#include "views/steps/tally_panel.h"
#include "views/style/text.h"

using namespace passlens;
using namespace passlens::views;
using test::WindowDriver;

namespace {

constexpr int blocks = 53;
constexpr int block_with_relu = 17;

/// Blocks of a convolution, a scale that is a reshaped constant, and a shift. The last three convolutions are outputs
/// too, and one has a ReLU in it.
Snapshot network() {
  std::string text = "a0 = f32[1,4,4,2]";
  for (int i = 1; i <= blocks; ++i) {
    text += fmt::format(
        "; conv{0} = CONV_2D(a{1}, f32[2,1,1,2]{{0.6,0.8,-0.8,0.6}}, f32[2]{{0.1,0.{0}}}, padding='VALID'{2})"
        "; scale{0} = RESHAPE(f32[2]{{1.0{0},-0.9{0}}}, {{1,1,1,2}}); mul{0} = MUL(conv{0}, scale{0})"
        "; a{0} = ADD(mul{0}, f32[2]{{-0.2,0.0{0}}})",
        i, i - 1, i == block_with_relu ? ", fused_activation_function='RELU'" : "");
  }
  test::Written written(text + "; a53; conv51; conv52; conv53");
  for (const auto& [name, value] : written.named) {
    NodeData node = written.graph[value.node];
    node.name = name;
    written.graph.put(value.node, std::make_shared<const NodeData>(node));
  }
  return with_types(written.graph);
}

std::string fusion(std::string_view guard) {
  return fmt::format(
      "run_before('simplify')\n"
      "rule('FuseConvMulAdd', 'tfl.MUL', function(mul)\n"
      "  local conv, scale, add = mul:input(1):producer(), mul:input(2), mul:users()[1]\n"
      "  if conv:use_count() > 1 then return decline('the convolution has another user', conv) end\n"
      "  if not scale:is_constant() then return decline('the scale is not a constant', scale) end\n"
      "  {}\n"
      "  local factor, fused = scale:constant():reshape({{ -1 }}), conv:clone()\n"
      "  fused:set_input(2, conv:input(2):constant() * factor:reshape({{ -1, 1, 1, 1 }}))\n"
      "  fused:set_input(3, conv:input(3):constant() * factor + add:input(2):constant())\n"
      "  replace(add):with(fused)\n"
      "end)\n",
      guard);
}

/// Presses keys that open a file dialog, and types a name into that.
void choose_file(WindowDriver& w, Qt::Key key, Qt::KeyboardModifiers modifiers, const Path& path) {
  QTimer typist;
  typist.callOnTimeout([&] {
    auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
    if (dialog == nullptr) return;
    typist.stop();
    dialog->findChild<QLineEdit*>("fileNameEdit")->setText(qt_path(path));
    QTest::keyClick(dialog, Qt::Key_Return);
  });
  typist.start(10);
  w.press(key, modifiers);
  w.window.activateWindow();
  require(QTest::qWaitForWindowActive(&w.window), "the window did not get the keyboard back");
}

void save(WindowDriver& w, const Path& path, std::string_view text) {
  QSignalSpy compiled(&w.session, &Session::compiled);
  write_file(path, text);
  require(compiled.wait(20000), "the rules were not reloaded");
  w.settle();
}

QString marked_line(WindowDriver& w) { return w.find<QPlainTextEdit>("source").textCursor().block().text(); }

QString fate_of_the_rule(WindowDriver& w) {
  return QTextDocumentFragment::fromHtml(w.text("user rules")).toPlainText();
}

}  // namespace

class FusionScenarioTest : public QObject {
  Q_OBJECT

  test::Scratch folder_;

 private Q_SLOTS:
  void from_a_rule_that_does_not_fire_to_a_check_in_ci() {
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const Path model = folder_ / "net.tflite";
    tflite::write(model, network());
    const Path script = folder_.write("fuse.lua", fusion(""));
    WindowDriver w;
    const auto name_of = [&](NodeId id) { return qt(w.session.debugger()->history()->latest(id)->name); };

    // The rule is added, and never applies.
    choose_file(w, Qt::Key_O, Qt::ControlModifier, model);
    choose_file(w, Qt::Key_L, Qt::ControlModifier, script);
    QCOMPARE(fate_of_the_rule(w),
             "FuseConvMulAdd: 53 tried, 0 applied\n3 declined: the convolution has another user\n"
             "50 declined: the scale is not a constant");

    // The second reason leads to a Mul, its partial match, and the line that declined it.
    auto& reasons = w.find<QLabel>("user rules");
    reasons.setFocus(Qt::TabFocusReason);
    for (const Qt::Key key : {Qt::Key_Tab, Qt::Key_Tab, Qt::Key_Return}) QTest::keyClick(&reasons, key);
    w.settle();
    QCOMPARE(name_of(w.session.selection().after.node), "mul1");
    auto& answers = w.find<WhyNotPanel>();
    QCOMPARE(answers.currentItem()->text(1), "the scale is not a constant");
    QVERIFY(answers.currentItem()->text(2).startsWith("reshape_"));
    QVERIFY(std::ranges::any_of(w.session.highlighted(), [&](NodeId id) { return name_of(id) == "scale1"; }));
    QTest::keyClick(&answers, Qt::Key_Return);
    QVERIFY(marked_line(w).contains("decline('the scale is not a constant'"));

    // Constant folding goes earlier: past one pass, into the rule's phase, and past the rule.
    w.press(Qt::Key_2, Qt::AltModifier);
    auto& pipeline = w.find<PipelineTree>();
    QTest::keyClicks(&pipeline, "ConstantF");
    for (int i = 0; i < 3; ++i) w.press(Qt::Key_Up, Qt::ControlModifier | Qt::ShiftModifier);
    QCOMPARE(qt(to_string(w.session.debugger()->options().edits.moves.at(0))),
             "ConstantFoldingPass=before:FuseConvMulAdd");
    w.press(Qt::Key_1, Qt::AltModifier);
    QCOMPARE(fate_of_the_rule(w), "FuseConvMulAdd: 53 tried, 50 applied\n3 declined: the convolution has another user");

    // The first bad rewrite is the rule's seventeenth.
    w.press(Qt::Key_F5);
    const int bad = w.session.current_step();
    QCOMPARE(w.rule(), "FuseConvMulAdd");
    QCOMPARE(w.session.report().findings.size(), 1);
    QVERIFY(w.session.step(bad - 16).rule == w.rule() && w.session.step(bad - 17).rule != w.rule());
    QVERIFY(w.text("banner").contains("'a17' was"));

    // The new convolution stands where the Add stood, and the text shows the ReLU, the weights and the bias.
    QCOMPARE(w.position_of(layout::before, "a17"), w.position_of(layout::after, "a17"));
    w.press(Qt::Key_7, Qt::AltModifier);
    const QAbstractItemModel& diff = *w.find<DiffPanel>().model();
    const auto count_lines = [&](const char* pattern) {
      return diff.match(diff.index(0, 0), Qt::DisplayRole, pattern, -1, Qt::MatchRegularExpression).size();
    };
    QCOMPARE(count_lines("^- conv_2d_.*RELU.*# conv17$"), 1);
    QCOMPARE(count_lines("^\\+ conv_2d_.*RELU.*# a17$"), 1);
    QCOMPARE(count_lines("^\\+ const_"), 2);

    // Without that one rewrite the outputs agree.
    w.press(Qt::Key_Left);
    w.press(Qt::Key_F11);
    w.press(Qt::Key_K, Qt::ControlModifier);
    QVERIFY(w.session.has_whole_report());
    QCOMPARE(w.session.report().verdict(), "agrees");
    QVERIFY(fate_of_the_rule(w).contains("49 applied"));

    // With it again, a few ops fail in the same rule, and their folder is a test.
    w.press(Qt::Key_Z, Qt::ControlModifier);
    w.press(Qt::Key_F5);
    QCOMPARE(w.session.current_step(), bad);
    choose_file(w, Qt::Key_K, Qt::ControlModifier | Qt::ShiftModifier, folder_ / "small");
    QVERIFY2(w.text("banner").contains("Ops left in the reproducer: 3."), qPrintable(w.text("banner")));
    const QString reproduce = qt(read_file(folder_ / "small/command.txt")).trimmed().section(' ', 1);
    const test::Command small(folder_ / "small", reproduce.toStdString() + " --json");
    QCOMPARE(small.first_bad()["rule"].toString(), "FuseConvMulAdd");

    // The guard takes away that rewrite and no other, although a skip was in force when it was saved.
    w.press(Qt::Key_K, Qt::ControlModifier);
    w.click_node(layout::after, "conv17");
    save(w, script,
         fusion("if conv:get('fused_activation_function') ~= 'NONE' then return decline('it has an activation') end"));
    QCOMPARE(name_of(w.session.selection().after.node), "conv17");
    QVERIFY(w.session.has_whole_report());
    QCOMPARE(w.session.report().verdict(), "agrees");
    const QTreeWidgetItem& gone = *w.find<TallyPanel>().findItems("Gone since the last run", Qt::MatchExactly).at(0);
    QCOMPARE(gone.childCount(), 1);
    QCOMPARE(gone.child(0)->text(0), "FuseConvMulAdd on 'mul17'");

    // CI runs what the window ran, and notices if the guard goes.
    w.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
    const std::string arguments = QApplication::clipboard()->text().section(' ', 1).toStdString();
    QVERIFY(arguments.ends_with("--expect FuseConvMulAdd=49"));
    const test::Command ci(folder_ / ".", arguments + " --json");
    QCOMPARE(ci.status, 0);
    QCOMPARE(ci.json()["steps"].toInt(), w.session.step_count());
    write_file(script,
               fusion("if conv.name == 'conv17' or conv.name == 'conv18' then return decline('too careful') end"));
    const test::Command fewer(folder_ / ".", arguments + " --json");
    QCOMPARE(fewer.json()["verdict"].toString(), "agrees");
    QCOMPARE(fewer.status, 1);
  }
};

QTEST_MAIN(FusionScenarioTest)
#include "fusion_scenario_test.moc"
