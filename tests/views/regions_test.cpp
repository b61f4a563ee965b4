#include "core/ir/regions.h"

#include "core/formats/graphdef/graphdef.h"
#include "core/formats/numpy/numpy.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"
#include "tests/support/window_driver.h"
#include "views/canvas/region_bar.h"

using namespace passlens;
using namespace passlens::test;

namespace {

/// 1 becomes 2, 4, 8, 16 and 32 in the else branch of a conditional in a loop.
struct Opened : WindowDriver {
  explicit Opened(double input = 1) {
    graphdef::write(scratch / "model.pb", written.graph);
    numpy::write_npz(scratch / "inputs.npz", std::array{std::pair(std::string("in0"), Tensor::scalar(input))});
    QObject::connect(&session, &views::Session::value_computed, &window, [this](const views::ValueReport& report) {
      const Tensor& tensor = report.sides[layout::after].tensor;
      value = tensor ? tensor.at(0) : -1;
    });
    session.open({.file = scratch / "model.pb", .inputs_file = scratch / "inputs.npz"}, {});
    settle();
  }

  std::string name(const char* node) const { return written.graph[written[node]].name; }

  /// The texts of the bar, from left to right.
  std::string bar() {
    QStringList texts;
    const QLayout& row = *find<views::RegionBar>().layout();
    for (int i = 0; i < row.count(); ++i) {
      if (const QWidget* widget = row.itemAt(i)->widget()) texts << widget->property("text").toString();
    }
    return texts.join(" | ").toStdString();
  }

  /// By default, on the header.
  void double_click(const char* node, int below_centre = -28) {
    const QPoint position = position_of(layout::after, name(node)) + QPoint(0, below_centre);
    click_node(layout::after, name(node));
    QTest::mouseDClick(&pane(layout::after), Qt::LeftButton, {}, position);
    QTest::mouseRelease(&pane(layout::after), Qt::LeftButton, {}, position);
    settle();
  }

  bool draws(const char* node) {
    return error_of([&] { position_of(layout::after, name(node)); }) == "no error";
  }

  Scratch scratch;
  Written written{
      "loop = tf.While(f32[]){tf.Less(%0, 20)}"
      "{choice = tf.If(tf.Less(%0, 0), %0){minus = tf.Neg(%0); minus}{twice = tf.AddV2(%0, %0); twice}; choice}; loop"};
  double value = -1;
};

}  // namespace

class RegionsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_double_click_or_a_key_goes_in_and_backspace_comes_out() {
    Opened ui;
    QVERIFY(ui.draws("loop") && !ui.draws("choice"));
    ui.double_click("loop");
    QVERIFY(!ui.draws("loop") && ui.draws("choice"));
    ui.click_node(layout::after, ui.name("choice"));
    VERIFY_MENTIONS(ui.bar(),
                    "body | iteration 4 | ran 5 times | Enter: | then branch | did not run | else branch | ran");
    QTest::keyClick(&ui.pane(layout::after), Qt::Key_Return);
    ui.settle();
    QVERIFY(ui.draws("twice") && !ui.draws("minus"));
    ui.press(Qt::Key_Backspace);
    QVERIFY(ui.draws("choice"));
    QTest::mouseClick(ui.find<views::RegionBar>().layout()->itemAt(0)->widget(), Qt::LeftButton);
    ui.settle();
    QVERIFY(ui.draws("loop"));
  }

  void a_double_click_on_a_row_enters_that_region() {
    Opened ui;
    ui.double_click("loop");
    ui.double_click("choice", 10);
    QVERIFY(ui.draws("minus"));
    VERIFY_MENTIONS(ui.bar(), "then branch | did not run | Enter: | else branch | ran");
  }

  void values_follow_the_chosen_iteration() {
    Opened ui;
    ui.double_click("loop");
    ui.double_click("choice");
    ui.click_node(layout::after, ui.name("twice"));
    QCOMPARE(ui.value, 32);
    for (QSpinBox* iteration : ui.find<views::RegionBar>().findChildren<QSpinBox*>()) {
      if (iteration->isVisible()) iteration->setValue(1);
    }
    ui.settle();
    QCOMPARE(ui.value, 4);
  }

  void a_loop_that_does_not_end_shows_its_first_iteration() {
    Opened ui(0);
    ui.double_click("loop");
    ui.click_node(layout::after, ui.name("choice"));
    VERIFY_MENTIONS(ui.bar(), "iteration 0 | not evaluated");
    QCOMPARE(ui.value, 0);
  }

  void every_step_is_drawn_in_its_own_region() {
    Opened ui;
    Cursor before(ui.session.debugger()->history());
    std::set<std::size_t> depths;
    for (int number = ui.session.current_step() + 1; number <= ui.session.step_count(); ++number) {
      ui.press(Qt::Key_Right);
      const NodeId root = ui.session.step(number).root;
      if (root == no_node) continue;
      before.seek(number - 1);
      const NodeData& node = before.graph()[root];
      QVERIFY(ui.window.camera().scene()->region == node.region);
      COMPARE_TEXT(error_of([&] { ui.position_of(layout::before, node.name); }), "no error");
      QCOMPARE(QString::fromStdString(ui.bar()).count("›"), std::ssize(path_to(before.graph(), node.region)));
      depths.insert(path_to(before.graph(), node.region).size());
    }
    QCOMPARE(depths, (std::set<std::size_t>{0, 1, 2}));
  }

  void a_region_can_be_entered_at_the_step_that_lowers_its_node() {
    Opened ui;
    while (ui.rule() != "ConvertWhile") ui.press(Qt::Key_Right);
    ui.press(Qt::Key_Down, Qt::AltModifier);
    for (const layout::Side side : layout::sides)
      COMPARE_TEXT(error_of([&] { ui.position_of(side, ui.name("choice")); }), "no error");
  }

  void a_model_without_control_flow_has_no_bar() {
    WindowDriver ui(WindowDriver::example("tanh.pbtxt"));
    QVERIFY(!ui.find<views::RegionBar>().isVisible());
  }
};

QTEST_MAIN(RegionsTest)
#include "regions_test.moc"
