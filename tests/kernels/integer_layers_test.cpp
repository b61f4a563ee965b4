#include "core/kernels/integer_layers.h"

#include <QProcess>
#include <QTest>
#include <random>

#include "core/kernels/convolution.h"
#include "core/kernels/elementwise.h"
#include "core/kernels/matmul.h"
#include "core/kernels/quantization.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;
namespace k = passlens::kernels;

namespace {

/// Any elements of the type, or only those at its top, whose sums need more than 24 bits and whose pairs more than 16.
Term numbers(DType dtype, const Ints& dims, bool is_extreme) {
  static std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp)
  const auto [low, high] = k::bounds_of(dtype);
  std::uniform_int_distribution<Int> draw(is_extreme ? high - 3 : low, high);
  std::vector<double> values(element_count(dims));
  for (double& value : values) value = static_cast<double>(draw(random));
  return Tensor::of(dtype, dims, values);
}

Term centred(const Term& x, Int zero) {
  return k::cast(x, DType::i64) - Tensor::scalar(static_cast<double>(zero), DType::i64);
}

bool are_equal(const Term& fast, const Term& plain) { return k::cast(fast, DType::i64).value() == plain.value(); }

}  // namespace

/// The expected sums come from the plain loops, on 64-bit integers.
class IntegerLayersTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void sums_are_exact() {
    using enum DType;
    for (const bool is_extreme : {false, true}) {
      for (const auto& [data, weights, zeros] : std::vector<std::tuple<DType, DType, k::ZeroPoints>>{
               {i8, i8, {-128, 0}}, {i8, i8, {127, -3}}, {u8, u8, {7, 131}}, {i16, i8, {0, 0}}, {i16, i8, {-300, 5}}}) {
        for (const Int rows : {1, 3, 37}) {
          for (const bool is_transposed : {false, true}) {
            const Term a = numbers(data, is_transposed ? Ints{2, 1501, rows} : Ints{2, rows, 1501}, is_extreme);
            const Term b = numbers(weights, is_transposed ? Ints{1501, 29} : Ints{29, 1501}, is_extreme);
            QVERIFY(are_equal(
                k::integer_matmul(a, b, is_transposed, !is_transposed, zeros),
                k::matmul(centred(a, zeros.input), centred(b, zeros.weights), is_transposed, !is_transposed)));
          }
        }
        const k::Window window{.strides = {2, 1}, .dilations = {1, 2}, .padding = k::Window::Padding::same};
        const Term x = numbers(data, {2, 9, 8, 140}, is_extreme);
        const Term filter = numbers(weights, {18, 3, 3, 70}, is_extreme);
        QVERIFY(are_equal(
            k::integer_conv2d(x, filter, window, zeros),
            k::conv2d(centred(x, zeros.input), centred(filter, zeros.weights), k::FilterLayout::ohwi, window)));
        const Term planes = numbers(weights, {1, 3, 3, 280}, is_extreme);
        QVERIFY(are_equal(k::integer_depthwise_conv2d(x, planes, window, zeros),
                          k::depthwise_conv2d(centred(x, zeros.input), centred(planes, zeros.weights), window)));
      }
    }
  }

  /// oneDNN reads its limit once, so each needs a process of its own.
  void sums_are_exact_on_older_processors() {
    for (const char* instructions : {"SSE41", "AVX2", "AVX512_CORE"}) {
      QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
      environment.insert("DNNL_MAX_CPU_ISA", instructions);
      QProcess process;
      process.setProcessEnvironment(environment);
      process.start(QCoreApplication::applicationFilePath(), {"sums_are_exact"});
      QVERIFY(process.waitForFinished(-1));
      QVERIFY2(process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0, instructions);
    }
  }

  void bands_add_up_to_the_whole() {
    const Term x = numbers(DType::i8, {2, 131, 50, 2}, false);
    const Term filter = numbers(DType::i8, {48, 3, 2, 2}, false);
    for (const auto padding : {k::Window::Padding::same, k::Window::Padding::given}) {
      const k::Window window{.size = {3, 2}, .strides = {2, 1}, .dilations = {3, 1}, .padding = padding};
      std::atomic<int> calls = 0;
      const auto layer = [&](const Term& image, const k::Window& part) {
        ++calls;
        return k::integer_conv2d(image, filter, part, {.input = 5});
      };
      QVERIFY(k::in_bands(x, window, layer).value() == layer(x, window).value());
      QVERIFY(calls > 3);
    }
  }

  void a_key_covers_the_scales() {
    const Term x = Tensor::of(DType::i8, {2}, {10, 20});
    const auto scaled = [&](double factor) {
      return k::at_once(
          {x}, [factor](const Terms& t) { return k::rescale(t[0], {.multipliers = {k::Multiplier::of(factor)}}); });
    };
    QVERIFY(scaled(0.5).key() == scaled(0.5).key());
    QVERIFY(scaled(0.5).key() != scaled(0.25).key());
    QCOMPARE(scaled(0.25).ints(), (Ints{3, 5}));
  }
};

QTEST_GUILESS_MAIN(IntegerLayersTest)
#include "integer_layers_test.moc"
