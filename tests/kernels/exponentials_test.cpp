#include "core/kernels/exponentials.h"

#include <QTest>

using namespace passlens::kernels;

class ExponentialsTest : public QObject {
  Q_OBJECT

  /// The same float32 as the C library gives in doubles, or its neighbour.
  static void hold(double (*ours)(double), double (*exact)(double)) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    std::vector<float> arguments{0, -0.F, infinity, -infinity, 88.72F, 88.73F, -103.9F, -104.1F, 0.125F, 10.05F};
    for (std::uint64_t bits = 0; bits < (std::uint64_t{1} << 32U); bits += 4099)
      arguments.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    for (const float x : arguments) {
      const auto actual = static_cast<float>(ours(x));
      const auto expected = static_cast<float>(exact(x));
      const bool is_near = std::signbit(actual) == std::signbit(expected) && std::nextafter(expected, actual) == actual;
      if (std::isnan(x) ? !std::isnan(actual) : !is_near)
        QFAIL(qPrintable(QString("at %1: %2, not %3").arg(x).arg(actual, 0, 'g', 9).arg(expected, 0, 'g', 9)));
    }
  }

 private Q_SLOTS:
  void exp() {
    hold(single::exp, [](double x) { return std::exp(x); });
  }
  void expm1() {
    hold(single::expm1, [](double x) { return std::expm1(x); });
  }
  void tanh() {
    hold(single::tanh, [](double x) { return std::tanh(x); });
  }
  void erf() {
    hold(single::erf, [](double x) { return std::erf(x); });
  }
  void erfc() {
    hold(single::erfc, [](double x) { return std::erfc(x); });
  }
};

QTEST_GUILESS_MAIN(ExponentialsTest)
#include "exponentials_test.moc"
