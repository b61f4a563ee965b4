#include "views/panels/storage_panel.h"

#include "tests/support/window_driver.h"

using namespace passlens;
using namespace passlens::test;
using views::StorageChart;
using views::StoragePanel;

namespace {

struct StorageDriver : WindowDriver {
  explicit StorageDriver(std::vector<Path> rules = {})
      : WindowDriver(example("residual.pbtxt"), {.name = "coco", .rule_files = std::move(rules)}) {}

  void rest() {
    require(QTest::qWaitFor([this] { return session.is_idle() && !find<StoragePanel>().is_busy(); }, 60000),
            "the panel did not come to rest");
  }

  void go_to(int step) {
    session.go_to(step);
    rest();
  }

  NodeId last_node(std::string_view op, std::string_view name) {
    const Cursor last(session.debugger()->history(), session.step_count());
    for (const NodeId id : last.graph().ids()) {
      if (last.graph()[id].op->name == op && last.graph()[id].name == name) return id;
    }
    fail("there is no {} '{}'", op, name);
  }

  /// Without the ids, and with a dot for each level.
  QString outline() {
    QStringList lines;
    for (QTreeWidgetItemIterator item(&find<QTreeWidget>("outline")); *item != nullptr; ++item) {
      QString dots;
      for (const QTreeWidgetItem* above = (*item)->parent(); above != nullptr; above = above->parent()) dots += '.';
      lines << dots + (*item)->text(0).section('_', 0, 0);
    }
    return lines.join(' ');
  }

  StorageChart& chart() { return find<StorageChart>(); }
};

}  // namespace

class StoragePanelTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void it_appears_only_under_the_coco_pipeline() {
    WindowDriver driver(WindowDriver::example("tanh.pbtxt"));
    QVERIFY(!driver.find<StoragePanel>().isVisible());
    driver.session.run_again({.name = "coco"});
    driver.settle();
    QTRY_VERIFY(!driver.find<StoragePanel>().visibleRegion().isEmpty());
  }

  void it_follows_the_step() {
    StorageDriver driver;
    int first_sharing = 1;
    while (driver.session.step(first_sharing).rule != "ShareBag") ++first_sharing;
    // The padded image, three activations, the pool, the logits and the output.
    driver.go_to(first_sharing - 1);
    QVERIFY2(driver.text("peak").contains("in 7 bags"), qPrintable(driver.text("peak")));
    driver.go_to(first_sharing);
    QVERIFY(driver.text("peak").contains("in 6 bags"));
    QCOMPARE(driver.chart().selected(), driver.session.step(first_sharing).root);
    driver.go_to(0);
    QCOMPARE(driver.text("peak"), "");
  }

  void the_chart_and_the_graph_select_each_other() {
    StorageDriver driver;
    driver.go_to(driver.session.step_count());
    const NodeId stem = driver.last_node("coco.Eval", "stem/relu");
    QTest::mouseClick(driver.chart().viewport(), Qt::LeftButton, {}, driver.chart().box_of(stem).center().toPoint());
    driver.rest();
    QCOMPARE(driver.session.selection().after.node, stem);
    QCOMPARE(driver.outline(),
             "Definition .eval ..relu ...add ....conv2d .....load ......eval .....const ....load .....const "
             "Uses .load .load");
    QCOMPARE(driver.session.highlighted().size(), 8U);

    driver.session.select({driver.last_node("coco.Add", "block/add")});
    driver.rest();
    QCOMPARE(driver.chart().selected(), driver.last_node("coco.Eval", "block/relu2"));
  }

  void a_finding_shows_the_object_that_was_overwritten() {
    StorageDriver driver({WindowDriver::example("eager_sharing.lua")});
    driver.press(Qt::Key_F5);
    driver.raise("Storage");
    driver.rest();
    QCOMPARE(driver.chart().selected(), driver.last_node("coco.Eval", "stem/pad"));
    QVERIFY2(driver.outline().endsWith("Uses .load ..✗ It finds something else"), qPrintable(driver.outline()));
  }
};

QTEST_MAIN(StoragePanelTest)
#include "storage_panel_test.moc"
