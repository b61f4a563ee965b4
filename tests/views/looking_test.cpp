#include <QLineEdit>
#include <QListView>
#include <QMenu>

#include "tests/support/scratch.h"
#include "tests/support/window_driver.h"
#include "views/style/text.h"

using namespace passlens;
using namespace passlens::views;
using test::WindowDriver;

namespace {

constexpr auto ctrl = Qt::ControlModifier;

std::string selected(WindowDriver& w) {
  return w.session.debugger()->history()->latest(w.session.selection().after.node)->name;
}

std::map<std::string, layout::Face> faces(WindowDriver& w) {
  std::map<std::string, layout::Face> found;
  const layout::Scene& scene = *w.window.camera().scene();
  for_each_node(scene, layout::after, to_qt(scene.bounds), [&](const layout::Face& face, const QRectF& /*rect*/) {
    if (!face.node->is(Category::output)) found[face.node->name] = face;
  });
  return found;
}

void type(WindowDriver& w, const QString& text, Qt::Key last) {
  QTest::keyClicks(QApplication::focusWidget(), text);
  QTest::keyClick(QApplication::focusWidget(), last);
  w.settle();
}

bool shows_color(QWidget& widget, const QColor& color) {
  const QImage image = widget.grab().toImage();
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (image.pixel(x, y) == color.rgb()) return true;
    }
  }
  return false;
}

}  // namespace

class LookingTest : public QObject {
  Q_OBJECT

  test::Scratch folder_;

  /// n0 is the input, and each later node negates the one before.
  Path chain(int length) {
    std::string text =
        "node { name: 'n0' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } }"
        "       attr { key: 'shape' value { shape { dim { size: 2 } } } } }\n";
    for (int i = 1; i < length; ++i) text += fmt::format("node {{ name: 'n{}' op: 'Neg' input: 'n{}' }}\n", i, i - 1);
    return folder_.write("chain.pbtxt", text);
  }

 private Q_SLOTS:
  void search_goes_to_a_node_from_the_keyboard() {
    WindowDriver w(WindowDriver::example("residual.pbtxt"));
    const int step = w.session.current_step();
    w.press(Qt::Key_F, ctrl);
    type(w, "op:relu", Qt::Key_Home);
    QCOMPARE(w.text("match_count"), "3 nodes");
    QCOMPARE(w.session.current_step(), step);
    type(w, "", Qt::Key_Down);
    QCOMPARE(selected(w), "stem/relu");
    type(w, "", Qt::Key_Down);
    type(w, "", Qt::Key_Return);
    QCOMPARE(selected(w), "block/relu1");
    QVERIFY(w.pane(layout::after).hasFocus() && !w.find<QLineEdit>("query").isVisible());

    // Enter comes before the matches do.
    w.press(Qt::Key_F, ctrl);
    type(w, "softmax", Qt::Key_Return);
    QCOMPARE(selected(w), "probabilities");
    QVERIFY(w.pane(layout::after).rect().contains(w.position_of(layout::after, "probabilities")));
    w.press(Qt::Key_F, ctrl);
    type(w, "nothing", Qt::Key_Return);
    QCOMPARE(w.text("match_count"), "No node matches at this step");
  }

  void keys_and_clicks_follow_edges() {
    WindowDriver w(WindowDriver::example("shared.pbtxt"));
    const auto after = [&](Qt::Key key, Qt::KeyboardModifiers more = {}) {
      w.press(key, more | ctrl);
      return selected(w);
    };
    QCOMPARE(after(Qt::Key_Up), "image");
    QCOMPARE(after(Qt::Key_Down), "conv");
    QCOMPARE(after(Qt::Key_Down), "relu");
    QCOMPARE(after(Qt::Key_Right, Qt::ShiftModifier), "gate");
    QCOMPARE(after(Qt::Key_Down), "sum");
    QCOMPARE(after(Qt::Key_Up), "gate");
    QCOMPARE(after(Qt::Key_Left, Qt::ShiftModifier), "relu");

    // The edge from the input runs straight down, and a click just below the input is nearer that end.
    const double below = (faces(w).at("image").height() / 2) + 8;
    const QPoint start = w.position_of(layout::after, "image") + QPoint(0, qRound(below * w.window.camera().zoom()));
    QTest::mouseClick(&w.pane(layout::after), Qt::LeftButton, {}, start);
    w.settle();
    QCOMPARE(selected(w), "conv");
  }

  void the_neighbourhood_is_two_edges_wide_and_follows_the_steps() {
    WindowDriver w(chain(300));
    int step = 1;
    while (w.session.step(step).root != 150) ++step;
    w.session.go_to(step);
    w.press(Qt::Key_N, ctrl);
    const auto names = [&] {
      std::string all;
      for (const auto& [name, face] : faces(w)) all += name + " ";
      return all;
    };
    QCOMPARE(names(), "n148 n149 n150 n151 n152 ");
    w.press(Qt::Key_F11);
    QCOMPARE(names(), "n149 n150 n151 n152 n153 ");
    w.press(Qt::Key_Up, ctrl);
    QCOMPARE(names(), "n148 n149 n150 n151 n152 ");
    w.press(Qt::Key_0, ctrl);
    QCOMPARE(names(), "n149 n150 n151 n152 n153 ");
    w.press(Qt::Key_N, ctrl);
    QCOMPARE(faces(w).size(), 300U);
  }

  void the_minimap_moves_the_view() {
    WindowDriver w(chain(300));
    auto* map = w.pane(layout::after).findChild<Minimap*>();
    QVERIFY(map->isVisible());
    QTest::mouseClick(map, Qt::LeftButton, {}, map->rect().center());
    const double part = w.window.camera().centre().y() / w.window.camera().scene()->bounds.height;
    QVERIFY(part > 0.49 && part < 0.51);
    w.press(Qt::Key_M, ctrl);
    QVERIFY(!map->isVisible());
  }

  void the_heaviest_annotation_shows_from_afar() {
    WindowDriver w(chain(3000));
    GraphPane& pane = w.pane(layout::after);
    auto* map = pane.findChild<Minimap*>();
    const QColor hot(250, 1, 2);
    QVERIFY(!shows_color(*map, hot));
    Annotations annotations;
    for (NodeId id = 0; id < 3000; ++id) annotations[id] = {Qt::yellow, "", 1};
    annotations[1500] = {hot, "", 2};
    pane.annotate(annotations);
    QVERIFY(shows_color(*map, hot));
    w.window.camera().fit_all();
    QVERIFY(!map->isVisible() && shows_color(pane, hot));
  }

  void attributes_and_small_values_show_on_request() {
    WindowDriver w(folder_.write("square.pbtxt",
                                 "node { name: 'c' op: 'Const' attr { key: 'value' value { tensor { dtype: DT_FLOAT"
                                 "  tensor_shape { dim { size: 2 } dim { size: 2 } } float_val: [1, -2, 0.5, 3] } } } }"
                                 "node { name: 'y' op: 'MatMul' input: 'c' input: 'c' }"),
                   {.name = "none"});
    using Lines = std::vector<std::string>;
    const auto has_row = [&](const char* text) {
      return std::ranges::any_of(faces(w).at("y").rows,
                                 [&](const layout::Row& row) { return row.name == text || row.value == text; });
    };
    QVERIFY(!has_row("transpose_a") && !has_row("0.5   3"));
    w.press(Qt::Key_D, ctrl);
    QVERIFY(has_row("transpose_a"));
    w.press(Qt::Key_V, ctrl | Qt::ShiftModifier);
    QVERIFY(has_row("0.5   3"));
    const EdgeValues& values = w.pane(layout::after).overlay().values;
    QTRY_VERIFY(values.contains(1));
    QCOMPARE(values.at(1), (Lines{"0   -8", "2   8"}));
    w.press(Qt::Key_V, ctrl | Qt::ShiftModifier);
    QVERIFY(values.empty());
  }

  void the_graph_can_have_the_whole_window() {
    WindowDriver w(chain(20));
    w.press(Qt::Key_1, ctrl);
    w.press(Qt::Key_F12);
    QTRY_VERIFY(w.pane(layout::after).width() > w.window.width() - 10);
    w.press(Qt::Key_F12);
    w.press(Qt::Key_1, ctrl);
    QVERIFY(w.find<QDockWidget>("Inspector").isVisible() && w.pane(layout::before).isVisible());
    QTRY_VERIFY(std::abs(w.pane(layout::before).width() - w.pane(layout::after).width()) <= 1);
  }

  void only_a_leisurely_step_fades() {
    WindowDriver w(chain(20));
    const GraphPane& pane = w.pane(layout::after);
    // Asked as the scene arrives, so that it does not matter how long the rest takes.
    bool fades = false;
    connect(&w.window.camera(), &Camera::scene_changed, &pane, [&] { fades = pane.is_fading(); });
    constexpr int pause = 700;
    QTest::qWait(pause);
    w.press(Qt::Key_F11);
    QVERIFY(fades);
    for (int i = 0; i < 8 && fades; ++i) w.press(Qt::Key_F11);
    QVERIFY(!fades);
    w.find<QAction>("animation").trigger();
    QTest::qWait(pause);
    w.press(Qt::Key_F11);
    QVERIFY(!fades);
  }
};

QTEST_MAIN(LookingTest)
#include "looking_test.moc"
