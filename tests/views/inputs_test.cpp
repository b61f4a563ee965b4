#include <QComboBox>

#include "core/formats/numpy/numpy.h"
#include "tests/support/dialogs.h"
#include "tests/support/scratch.h"
#include "tests/support/window_driver.h"
#include "views/values/inputs_panel.h"

namespace passlens::test {
namespace {

std::string placeholder(std::string_view name, const Ints& dims) {
  std::string shape;
  for (const Int dim : dims) shape += fmt::format("dim {{ size: {} }} ", dim);
  return fmt::format(
      "node {{ name: '{0}' op: 'Placeholder' attr {{ key: 'dtype' value {{ type: DT_FLOAT }} }}"
      " attr {{ key: 'shape' value {{ shape {{ {1} }} }} }} }} node {{ name: '{0}_out' op: 'Neg' input: '{0}' }}\n",
      name, shape);
}

struct Bench : WindowDriver {
  Bench() {
    session.open({scratch.write("m.pbtxt", placeholder("picture", {-1, 3, -1, 2}) + placeholder("row", {-1}))}, {});
    settle();
  }

  void rest() {
    require(QTest::qWaitFor([this] { return !panel.is_busy(); }), "the input was not made");
    settle();
  }
  Tensor input(const char* name) const { return session.debugger()->model()->inputs().at(name); }
  QString origin(int row) const { return list.topLevelItem(row)->text(2); }

  Scratch scratch;
  views::InputsPanel& panel = find<views::InputsPanel>();
  QTreeWidget& list = find<QTreeWidget>("inputs");
};

}  // namespace

class InputsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void each_input_says_where_it_comes_from() {
    Bench b;
    b.press(Qt::Key_End);
    const int step = b.session.current_step();
    QCOMPARE(b.origin(0), "random, seed 0");

    QImage picture(2, 1, QImage::Format_RGB32);
    picture.setPixel(0, 0, qRgb(255, 0, 0));
    picture.setPixel(1, 0, qRgb(0, 255, 255));
    QVERIFY(picture.save(views::qt_path(b.scratch / "two.png")));
    when_asked<QDialog>([](QDialog& form) {
      form.findChild<QComboBox*>()->setCurrentText("-1 to 1");
      form.accept();
    });
    Q_EMIT b.window.menus().file_chosen(b.scratch / "two.png");
    b.rest();
    QCOMPARE(b.origin(0), "two.png, RGB, -1 to 1");
    QVERIFY(b.input("picture") == Tensor::of(DType::f32, {1, 3, 1, 2}, {1, -1, -1, 1, -1, 1}));
    QCOMPARE(b.session.current_step(), step);

    b.list.setCurrentItem(b.list.topLevelItem(1));
    when_asked<QDialog>([](QDialog& form) {
      form.findChild<QComboBox*>()->setCurrentText("Ramp");
      form.findChild<QLineEdit*>("Shape")->setText("5");
      form.accept();
    });
    b.panel.generate();
    b.rest();
    QVERIFY(b.input("row") == Tensor::of(DType::f32, {5}, {0, 0.25, 0.5, 0.75, 1}));
    views::save_inputs(b.session, b.scratch / "all.npz");
    b.rest();

    numpy::write_npy(b.scratch / "row.npy", Tensor::filled(DType::f32, {2}, 7));
    b.panel.take_file(b.scratch / "row.npy");
    b.rest();
    QCOMPARE(b.origin(1), "row.npy");
    QVERIFY(b.input("row").is_all(7));
    b.panel.take_file(b.scratch / "all.npz");
    b.rest();
    QCOMPARE(b.origin(0), "all.npz");
    QCOMPARE(b.input("row").size(), 5);
    b.panel.reset_all();
    b.rest();
    QCOMPARE(b.origin(1), "random, seed 0");
  }

  void a_file_that_does_not_fit_changes_nothing() {
    Bench b;
    when_asked<QDialog>([](QDialog& form) { form.accept(); });
    b.panel.take_file(b.scratch.write("broken.png", "not a picture"));
    b.rest();
    QVERIFY(b.text("banner").contains("broken.png"));
    numpy::write_npy(b.scratch / "flat.npy", Tensor::filled(DType::f32, {2}, 7));
    b.panel.take_file(b.scratch / "flat.npy");
    b.rest();
    QVERIFY(b.text("banner").contains("has the shape"));
    b.list.setCurrentItem(b.list.topLevelItem(1));
    b.panel.take_file(b.scratch / "broken.png");
    QVERIFY(b.text("banner").contains("does not hold a picture"));
    QCOMPARE(b.origin(0), "random, seed 0");
  }

  void a_quantised_input_gets_the_nearest_stored_values() {
    const Type type{DType::i8, Ints{1, 1, 1, 3}, std::make_shared<Quantization>(Quantization{{1.0F / 255}, {-128}})};
    const std::array<std::uint8_t, 3> rgb{0, 100, 255};
    QCOMPARE(picture_tensor(type, rgb, pixel_scales()[0], true).ints(), Ints({127, -28, -128}));
    QCOMPARE(make_input(type, {Generator::Kind::ramp, -1, 1.4}).tensor.ints(), Ints({-128, -77, 127}));
    QCOMPARE(make_input({DType::i32, Ints()}, {Generator::Kind::constant, 7}).tensor.ints(), Ints({7}));
  }
};

}  // namespace passlens::test

QTEST_MAIN(passlens::test::InputsTest)
#include "inputs_test.moc"
