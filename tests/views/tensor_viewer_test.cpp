#include "views/values/tensor_viewer.h"

#include <QTest>
#include <cmath>

#include "core/formats/numpy/numpy.h"
#include "tests/support/scratch.h"

namespace passlens::test {
namespace {

using views::TensorViewer;
using views::ValueReport;

std::shared_ptr<const Quantization> quantized(Quantization how) {
  return std::make_shared<Quantization>(std::move(how));
}

struct Viewer : TensorViewer {
  explicit Viewer(ValueReport::Side a, ValueReport::Side b = {}) {
    resize(380, 300);
    show();
    ValueReport report{.sides = {std::move(a), std::move(b)}};
    report.summarize();
    show_report(report);
    connect(this, &TensorViewer::save_requested, &saver, &views::Saver::save);
    connect(&saver, &views::Saver::failed, this, [this](const QString& message) { failure = message; });
  }

  void settle() {
    require(QTest::qWaitFor([this] { return !is_busy() && !saver.is_busy(); }, 60000), "it did not come to rest");
  }
  void choose(const char* box, int index) {
    findChild<QComboBox*>(box)->setCurrentIndex(index);
    Q_EMIT findChild<QComboBox*>(box)->activated(index);
  }
  QTableView& table() { return *findChild<QTableView*>(); }
  QString cell(int row, int column) { return table().model()->index(row, column).data().toString(); }
  QString text(const char* label) { return findChild<QLabel*>(label)->text().replace("&nbsp;", " "); }

  views::Saver saver;
  QString failure;
};

/// Each element is its own row-major position, but for one.
Tensor counting(const Ints& dims, Int odd_one = -1, float odd_value = 0) {
  return Tensor::build<float>(dims, [&](std::span<float> out) {
    for (Int i = 0; i < std::ssize(out); ++i) out[i] = i == odd_one ? odd_value : static_cast<float>(i);
  });
}

}  // namespace

class TensorViewerTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void any_two_axes_make_the_table() {
    Viewer v({"x", counting({2, 3, 4, 5})});
    v.set_view(TensorViewer::View::table);
    QCOMPARE(v.cell(2, 1), "45");
    v.findChild<QSpinBox*>("axis 3")->setValue(4);
    QCOMPARE(v.cell(2, 1), "49");
    v.choose("rows", 1);
    QCOMPARE(v.cell(1, 3), "79");
    v.choose("rows", 3);  // The columns' axis, so the two change places.
    QCOMPARE(v.cell(3, 1), "79");
  }

  void float_against_int8_is_shown_raw_real_and_in_steps() {
    const Scratch scratch;
    Viewer v({"float", Tensor::of(DType::f32, {2, 2}, {1, 3, 1.5, -4})},
             {"int8", Tensor::of(DType::i8, {2, 2}, {3, 0, 6, -4}), quantized({{0.5, 2}, {1, -2}, 1})});
    QCOMPARE(v.cell(0, 1), "1 (3)");
    QCOMPARE(v.cell(1, 1), "4 (0)");
    QCOMPARE(v.cell(1, 2), "1");
    QCOMPARE(v.cell(1, 3), "0.5");
    QCOMPARE(v.cell(2, 3), "2");
    QVERIFY(v.text("value summary").contains("2 of 4, by up to 1, or 2 steps"));
    v.choose("layer", 3);
    v.go_to_worst();
    QCOMPARE(v.table().currentIndex().row(), 2);
    v.save(1, false, scratch / "real.npy");
    v.settle();
    QVERIFY(numpy::read_npy(scratch / "real.npy") == Tensor::of(DType::f32, {2, 2}, {1, 4, 2.5, -4}));
    v.save(1, true, scratch / "raw.npy");
    v.settle();
    QVERIFY(numpy::read_npy(scratch / "raw.npy") == Tensor::of(DType::i8, {2, 2}, {3, 0, 6, -4}));
    v.save(0, false, scratch / "no" / "folder.npy");
    v.settle();
    QVERIFY(v.failure.contains("folder.npy"));
  }

  void one_nan_among_millions_shows_in_every_view() {
    const Ints dims{2, 30000, 50};
    const Int odd = (((1 * 30000) + 25001) * 50) + 7;
    Viewer v({"a", counting(dims)}, {"b", counting(dims, odd, NAN)});
    QVERIFY(v.text("value summary").contains("1 NaN") && v.text("value summary").endsWith("; 1 by NaN or ∞."));
    v.go_to_worst();
    QCOMPARE(v.table().model()->headerData(v.table().currentIndex().row(), Qt::Vertical).toString(), "1,25001,7");
    v.set_view(TensorViewer::View::table);
    QCOMPARE(v.table().currentIndex().data().toString(), "⚠ NaN");
    for (const auto view : {TensorViewer::View::heat_map, TensorViewer::View::heat_map_of_all}) {
      v.set_view(view);
      v.settle();
      auto& map = *v.findChild<views::HeatMap*>();
      QTest::mouseClick(&map, Qt::LeftButton, {}, map.position_of(0).toPoint());
      v.settle();
      QVERIFY(!v.text("element").contains("NaN"));
      const QPointF at = map.position_of(odd);
      QMouseEvent press(QEvent::MouseButtonPress, at, at, Qt::LeftButton, Qt::LeftButton, {});
      QCoreApplication::sendEvent(&map, &press);
      QVERIFY(v.text("element").startsWith("[1, 25001, 7]"));
      v.settle();
    }
    QCOMPARE(v.size(), QSize(380, 300));
  }

  void wide_integers_that_a_double_confuses_still_differ() {
    const Int large = Int{1} << 60;
    Viewer v({"a", Tensor::indices({large}, DType::i64)}, {"b", Tensor::indices({large - 1}, DType::i64)});
    QCOMPARE(v.cell(0, 2), "-1");
  }

  void integers_fall_evenly_into_the_bins() {
    std::vector<double> all(200);
    std::iota(all.begin(), all.end(), -100);
    const Viewer v({"q", Tensor::of(DType::i8, {200}, all), quantized({{0.1F}, {3}})});
    QCOMPARE(v.report().layers[0].histogram.counts, Ints(50, 4));
  }

  void odd_pairs_show_in_every_view() {
    const std::vector<ValueReport::Side> sides{
        {"none"},
        {"scalar", Tensor::scalar(HUGE_VAL)},
        {"empty", counting({3, 0})},
        {"<b>", Tensor::filled(DType::boolean, {1, 5}, 1)},
        {"wide", Tensor::of(DType::f64, {2}, {-1.7e308, 1.7e308})},
        {"misfit", Tensor::filled(DType::i8, {2}, 1), quantized({{1, 2, 3}, {}})}};
    for (const ValueReport::Side& a : sides) {
      for (const ValueReport::Side& b : sides) {
        Viewer v(a, b);
        for (int view = 0; view < 5; ++view) {
          v.set_view(static_cast<TensorViewer::View>(view));
          for (int layer = 0; layer < std::ssize(v.report().layers); ++layer) {
            v.choose("layer", layer);
            v.settle();
            v.grab();
            if (view < 4) v.go_to_worst();
          }
        }
        const bool shapes_differ = a.tensor && b.tensor && a.tensor.dims() != b.tensor.dims();
        const QString summary = v.text("value summary");
        QVERIFY(!summary.contains("<b>"));
        QVERIFY(summary.contains(a.quantization || b.quantization ? "3 scales do not fit"
                                 : shapes_differ                  ? "The shapes differ"
                                 : a.tensor || b.tensor           ? "table"
                                                                  : ""));
      }
    }
  }
};

}  // namespace passlens::test

QTEST_MAIN(passlens::test::TensorViewerTest)
#include "tensor_viewer_test.moc"
