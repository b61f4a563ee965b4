// Two files and a device, from the drop to the reproducer.

#include <QDropEvent>
#include <QMimeData>

#include "tests/support/command_line.h"
#include "tests/support/running.h"
#include "tests/support/vendor_files.h"
#include "tests/support/window_driver.h"
#include "views/compare/comparison_window.h"
#include "views/style/text.h"

using namespace passlens;
using namespace passlens::test;
using namespace passlens::views;

namespace {

void drop(QWidget& window, const std::vector<Path>& files) {
  QMimeData data;
  QList<QUrl> urls;
  for (const Path& file : files) urls << QUrl::fromLocalFile(qt_path(file));
  data.setUrls(urls);
  QDragEnterEvent enter(QPoint(9, 9), Qt::CopyAction, &data, {}, {});
  QApplication::sendEvent(&window, &enter);
  QDropEvent event({9, 9}, Qt::CopyAction, &data, {}, {});
  QApplication::sendEvent(&window, &event);
}

struct Driver {
  explicit Driver(const std::vector<Path>& files) {
    drop(main.window, files);
    window = &main.find<ComparisonWindow>();
    window->activateWindow();
    require(QTest::qWaitForWindowActive(window), "the comparison did not come up");
    settle();
  }

  void settle() const {
    require(QTest::qWaitFor([this] { return window->is_idle(); }, 60000), "it did not come to rest");
  }

  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const {
    QTest::keyClick(window, key, modifiers);
    settle();
  }

  /// Where a pane shows a node.
  QPoint position_of(std::size_t side, std::string_view name) const {
    ModelPane& pane = window->pane(side);
    for (const auto& [piece, rect] : pane.camera().scene()->strips) {
      for (const layout::Box& box : piece->boxes) {
        const NodeVersion& node = box.faces[layout::after].node;
        if (node && node->name == name && !node->is(Category::output))
          return pane.graph().to_pane(to_qt(box.rect.moved({rect.x, rect.y})).center()).toPoint();
      }
    }
    fail("'{}' is not drawn", name);
  }

  void click(std::size_t side, std::string_view name) const {
    QTest::mouseClick(&window->pane(side).graph(), Qt::LeftButton, {}, position_of(side, name));
    settle();
  }

  std::string banner() const { return window->findChild<Banner*>()->findChild<QLabel*>()->text().toStdString(); }
  std::string regions() const {
    return window->findChild<QTextBrowser*>()->toPlainText().remove(QChar(0x200B)).toStdString();
  }
  const ValueReport& values() const { return window->findChild<TensorViewer*>()->report(); }

  WindowDriver main;
  ComparisonWindow* window = nullptr;
};

}  // namespace

class ComparisonTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

 private Q_SLOTS:
  void initTestCase() { write_vendor_files(scratch_); }

  void a_converter_is_blamed_from_its_two_files() {
    const Driver driver({scratch_ / "after.tflite", scratch_ / "before.pb"});
    ComparisonWindow& window = *driver.window;
    QVERIFY(window.windowTitle().startsWith("before.pb and after.tflite"));
    VERIFY_MENTIONS(driver.regions(), "transposed, 1×2×12×12 to 1×12×12×2");

    drop(window, {scratch_ / "sample.npz"});
    driver.settle();
    VERIFY_MENTIONS(driver.banner(), "The saved tensors agree with what B computes");
    VERIFY_MENTIONS(driver.banner(), "there is no second fault");

    driver.press(Qt::Key_F5);
    COMPARE_TEXT(window.pair()->name(0) + " " + window.pair()->name(1), "relu t5");
    for (std::size_t side = 0; side < 2; ++side) {
      QVERIFY(window.pane(side).graph().rect().contains(driver.position_of(side, window.pair()->name(side))));
      QVERIFY(
          window.pane(side).graph().overlay().annotations.at(window.pair()->values[side].node).badge.startsWith("✗"));
    }
    QCOMPARE(window.pane(0).session().highlighted().size(), 4);
    VERIFY_MENTIONS(driver.regions(), "≠ padding\nVALID\nSAME");
    QVERIFY(driver.values().steps()->statistics.max > 40);

    // The next layer is right in itself, and wrong by what it inherits.
    driver.press(Qt::Key_Right);
    QCOMPARE(window.pair()->name(1), "t8");
    QVERIFY(driver.values().steps()->statistics.max < 3);
    window.findChild<QComboBox*>("feeding")->setCurrentIndex(1);
    driver.settle();
    QVERIFY(driver.values().steps()->statistics.max > 40);

    auto& table = *window.findChild<PairsTable*>();
    table.sortByColumn(PairsModel::made_here, Qt::DescendingOrder);
    QCOMPARE(table.model()->index(0, PairsModel::name_in_b).data().toString(), "t5");

    window.session().write_reproducer(*window.report(), *window.report()->first_divergence(), scratch_ / "small");
    driver.settle();
    VERIFY_MENTIONS(driver.banner(), "passlens-cli compare a.pb b.tflite --inputs inputs.npz");
    QCOMPARE(Command(scratch_ / "small", "compare a.pb b.tflite --inputs inputs.npz").status, 1);
    window.session().export_file(scratch_ / "report.html", nullptr);
    driver.settle();
    for (const char* part : {"The first divergence is between", "<svg", "--inputs", "what follows agrees"})
      VERIFY_MENTIONS(read_file(scratch_ / "report.html"), part);
  }

  void a_pair_is_pinned_by_two_clicks() {
    const Driver driver({scratch_ / "before.pb", scratch_ / "right.tflite"});
    VERIFY_MENTIONS(driver.banner(), "agree on these inputs");
    driver.press(Qt::Key_0, Qt::ControlModifier | Qt::ShiftModifier);
    driver.click(0, "conv");
    VERIFY_MENTIONS(driver.regions(), "has no counterpart");
    driver.press(Qt::Key_P, Qt::ControlModifier);
    driver.click(1, "t5");
    QCOMPARE(driver.window->pair()->evidence, pairing::Evidence::pin);
    QCOMPARE(driver.window->report()->verdict(), "differs");
    driver.press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
    QCOMPARE(driver.window->report()->verdict(), "agrees");
  }

  void an_unknown_op_is_drawn_and_named() {
    const Driver driver({scratch_ / "before.pb", scratch_ / "custom.tflite"});
    VERIFY_MENTIONS(driver.banner(),
                    "In B, these cannot be evaluated, and need saved tensors to stand in: custom.VendorConv 't8'");
    QVERIFY(!driver.position_of(1, "t8").isNull());
  }

  void the_device_has_a_view_of_its_own() {
    const Driver driver({scratch_ / "before.pb", scratch_ / "right.tflite", scratch_ / "sample.npz"});
    VERIFY_MENTIONS(driver.banner(), "The saved tensors differ from what B computes");
    driver.press(Qt::Key_D, Qt::ControlModifier);
    driver.press(Qt::Key_F5);
    QCOMPARE(driver.window->pair()->name(1), "t8");
    QVERIFY(driver.window->pane(0).graph().overlay().annotations.empty());
    QVERIFY(driver.values().steps()->statistics.max > 40);
  }

  void a_bad_file_is_named() {
    VERIFY_MENTIONS(Driver({scratch_ / "before.pb", scratch_ / "lost.tflite"}).banner(), "lost.tflite");
  }
};

QTEST_MAIN(ComparisonTest)
#include "comparison_test.moc"
