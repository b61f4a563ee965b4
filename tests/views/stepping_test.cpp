#include <QAbstractItemModelTester>
#include <QCommandLinkButton>
#include <QDropEvent>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QSlider>
#include <QTableView>
#include <QTextBlock>
#include <cmath>

#include "tests/support/scratch.h"
#include "tests/support/window_driver.h"
#include "views/panels/inspector.h"
#include "views/style/text.h"

using namespace passlens;
using namespace passlens::views;
using test::WindowDriver;

namespace {

constexpr std::string_view placeholder =
    "node { name: 'x' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } }"
    "       attr { key: 'shape' value { shape { dim { size: 2 } dim { size: 3 } } } } }\n";

}  // namespace

class SteppingTest : public QObject {
  Q_OBJECT

  test::Scratch folder_;

 private Q_SLOTS:
  void every_example_opens_from_the_start_page() {
    for (int index = 2; index <= 6; ++index) {  // The first two buttons ask for files.
      WindowDriver w;
      QCommandLinkButton* button = w.window.findChildren<QCommandLinkButton*>().at(index);
      QTest::mouseClick(button, Qt::LeftButton);
      w.settle();
      QCOMPARE(w.text("banner"), "");
      QVERIFY(w.session.step_count() > 4);
      QVERIFY(w.pane(layout::after).isVisible() && !button->isVisible());
    }
  }

  void keys_step_both_ways_by_rewrite_and_by_pass() {
    WindowDriver w(WindowDriver::example("tanh.pbtxt"));
    QCOMPARE(w.rule(), "ShapeInferencePass");
    w.press(Qt::Key_F11);
    w.press(Qt::Key_F11);
    // The file's two nodes and its Push have the ids 0 to 2, and the Pull has taken 3.
    QCOMPARE(w.text("edit"), "replace(tanh_1).with(tanh_4)");
    QVERIFY(w.text("rule").contains("core/passes/rules/canonicalize.cpp:"));
    QVERIFY(w.find<QPlainTextEdit>("source").textCursor().block().text().contains("\"tf.Tanh\", \"canon.Tanh\""));
    w.press(Qt::Key_F10);
    QCOMPARE(w.rule(), "ConvertTanh");
    w.press(Qt::Key_F11, Qt::ControlModifier | Qt::ShiftModifier);
    QCOMPARE(w.rule(), "CanonicalizePush");
    w.press(Qt::Key_F10, Qt::ControlModifier | Qt::ShiftModifier);
    QCOMPARE(w.rule(), "CanonicalizePlaceholder");
    w.press(Qt::Key_F11, Qt::ShiftModifier);
    QCOMPARE(w.rule(), "CanonicalizePush");
    w.press(Qt::Key_Home);
    w.press(Qt::Key_Left);
    QCOMPARE(w.text("position"), "0 of 6");
    w.press(Qt::Key_End);
    w.press(Qt::Key_F11);
    QCOMPARE(w.text("position"), "6 of 6");
  }

  void the_tree_and_the_scrubber_lead_and_follow() {
    WindowDriver w;
    auto& tree = w.find<StepTree>();
    const QAbstractItemModelTester tester(tree.model());
    w.session.open({WindowDriver::example("residual.pbtxt")}, {});
    w.settle();
    const QAbstractItemModel& model = *tree.model();
    const QModelIndex last_pass = model.index(model.rowCount(model.index(4, 0)) - 1, 0, model.index(4, 0));
    QCOMPARE(last_pass.data().toString(), "FusePadPass");
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, tree.visualRect(last_pass).center());
    w.settle();
    QCOMPARE(w.rule(), "FusePad");
    auto& scrubber = w.find<QSlider>();
    QCOMPARE(scrubber.value(), w.session.current_step());
    const QPoint handle(scrubber.width() - 5, scrubber.height() / 2);
    QTest::mousePress(&scrubber, Qt::LeftButton, {}, handle);
    QTest::mouseMove(&scrubber, handle - QPoint(scrubber.width() / 2, 0));
    QTest::mouseRelease(&scrubber, Qt::LeftButton);
    w.settle();
    QVERIFY(std::abs(w.session.current_step() - (w.session.step_count() / 2)) <= 3);
    QVERIFY(tree.currentIndex().data().toString().startsWith(QString::number(w.session.current_step()) + " "));
  }

  void the_panes_move_together_and_return_to_the_rewrite() {
    WindowDriver w(WindowDriver::example("residual.pbtxt"));
    w.press(Qt::Key_End);
    const QPoint start = w.position_of(layout::after, "block/relu1");
    QTest::mousePress(&w.pane(layout::before), Qt::LeftButton, {}, {20, 200});
    QTest::mouseMove(&w.pane(layout::before), {20, 120});
    QTest::mouseRelease(&w.pane(layout::before), Qt::LeftButton, {}, {20, 120});
    QCOMPARE(w.position_of(layout::after, "block/relu1"), start - QPoint(0, 80));
    QCOMPARE(w.position_of(layout::before, "block/relu1").y(), start.y() - 80);

    const double zoom = w.window.camera().zoom();
    for (const Qt::KeyboardModifier modifier : {Qt::NoModifier, Qt::ControlModifier}) {
      QWheelEvent wheel({50, 50}, {}, {}, {0, -1200}, Qt::NoButton, modifier, Qt::NoScrollPhase, false);
      QApplication::sendEvent(&w.pane(layout::after), &wheel);
      QCOMPARE(w.window.camera().zoom() < zoom, modifier == Qt::ControlModifier);
    }
    while (w.session.current_step() > 3) {
      w.press(Qt::Key_F10, Qt::ControlModifier | Qt::ShiftModifier);
      QVERIFY(
          w.pane(layout::after)
              .rect()
              .contains(w.pane(layout::after).to_pane(to_qt(w.window.camera().scene()->anchor).center()).toPoint()));
    }
  }

  void a_click_shows_the_numbers_on_both_sides() {
    WindowDriver w(WindowDriver::example("tanh.pbtxt"));
    w.press(Qt::Key_End);
    const QAbstractItemModel& numbers = *w.find<QTableView>().model();
    const auto number = [&](int row, int column) { return numbers.index(row, column).data().toDouble(); };
    w.click_node(layout::before, "x");
    const double input = number(2, 0);
    QVERIFY(input != 0);
    w.click_node(layout::after, "y");
    QCOMPARE(numbers.rowCount(), 4);
    for (const int side : {0, 1}) QVERIFY(std::abs(number(2, side) - std::tanh(input)) < 1e-5);
    QVERIFY(w.text("value summary").contains("Every element is the same"));
    QVERIFY(w.find<Inspector>().toPlainText().contains("≠ op\ncanon.Tanh\ntfl.TANH"));
  }

  void a_dropped_file_opens_and_a_bad_one_leaves_the_model() {
    WindowDriver w;
    const auto drop = [&](const Path& path) {
      QMimeData data;
      data.setUrls({QUrl::fromLocalFile(qt_path(path))});
      QDragEnterEvent enter(QPoint(9, 9), Qt::CopyAction, &data, Qt::LeftButton, {});
      QDropEvent release({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
      QApplication::sendEvent(&w.window, &enter);
      QApplication::sendEvent(&w.window, &release);
      w.settle();
    };
    drop(WindowDriver::example("tanh.pbtxt"));
    QVERIFY(w.window.windowTitle().startsWith("tanh.pbtxt"));
    drop(folder_.write("empty.pb", ""));
    QVERIFY(w.text("banner").contains("empty.pb: it is empty"));
    w.press(Qt::Key_End);
    QCOMPARE(w.rule(), "ConvertTanh");
  }

  void a_node_that_cannot_be_evaluated_is_drawn_and_marked_data() {
    QTest::addColumn<QString>("node");
    QTest::addColumn<QString>("cause");
    QTest::newRow("unknown op") << "node { name: '<b>y' op: 'Mystery' input: 'x' }" << "not implemented";
    QTest::newRow("contradiction") << "node { name: '<b>y' op: 'MatMul' input: 'x' input: 'x' }"
                                   << "cannot be multiplied";
  }

  void a_node_that_cannot_be_evaluated_is_drawn_and_marked() {
    QFETCH(const QString, node);
    QFETCH(const QString, cause);
    WindowDriver w(folder_.write("bad.pbtxt", fmt::format("{}{} node {{ name: 'z' op: 'Tanh' input: '<b>y' }}",
                                                          placeholder, node.toStdString())));
    QVERIFY(w.text("banner").contains("'<b>y'") && w.text("banner").contains(cause));
    w.click_node(layout::after, "<b>y");
    QVERIFY(w.find<Inspector>().toPlainText().contains("<b>y"));
    const QImage picture = w.pane(layout::after).grab().toImage();
    bool is_marked = false;
    for (QPoint at = w.position_of(layout::after, "<b>y"); at.x() > 0; --at.rx())
      is_marked |= picture.pixelColor(at) == Theme::problem;
    QVERIFY(is_marked);
    w.click_node(layout::after, "z");
    QVERIFY(w.text("value summary").contains("Not evaluated") && w.text("value summary").contains(cause));
    w.click_node(layout::after, "x");
    QCOMPARE(w.find<QTableView>().model()->rowCount(), 6);
  }

  void any_keys_in_any_order_end_on_a_whole_picture() {
    WindowDriver w(WindowDriver::example("residual.pbtxt"));
    const std::vector<QKeySequence> keys{{"F11"},      {"F11"},        {"F10"},       {"Left"},   {"Ctrl+Left"},
                                         {"End"},      {"Home"},       {"F5"},        {"Ctrl+K"}, {"Ctrl+R"},
                                         {"Shift+F5"}, {"Shift+Down"}, {"Shift+F11"}, {"Ctrl+0"}};
    Random random(7);
    w.raise("Why not");
    for (int i = 0; i < 400; ++i) {
      QTest::keySequence(&w.window, keys[random.below(std::ssize(keys))]);
      QTest::mouseClick(&w.pane(layout::after), Qt::LeftButton, {},
                        {static_cast<int>(1 + random.below(400)), static_cast<int>(1 + random.below(500))});
      if (i % 3 == 0) QTest::qWait(static_cast<int>(random.below(6)));
    }
    w.settle();
    QVERIFY(w.session.is_drawn());
    QCOMPARE(w.window.camera().scene()->step, w.session.current_step());
  }
};

QTEST_MAIN(SteppingTest)
#include "stepping_test.moc"
