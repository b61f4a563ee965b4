#include <QTest>

#include "tests/support/notation.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

namespace {

void add_rows(std::initializer_list<std::pair<const char*, const char*>> rows) {
  QTest::addColumn<QByteArray>("graph");
  QTest::addColumn<QByteArray>("expected");
  for (const auto& [graph, expected] : rows) QTest::newRow(graph) << QByteArray(graph) << QByteArray(expected);
}

std::vector<Tensor> evaluate(const QByteArray& graph) {
  const Written written(graph.constData());
  return outputs_of(written.graph, written.given);
}

}  // namespace

/// The edges of the specification, worked out by hand. tests/formats/tosa_sample_test.cpp has Arm's cases of every op.
class TosaTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void an_op_rounds_and_saturates_as_specified_data() {
    add_rows({
        {"tosa.CAST($f32[5]{0.5,1.5,-2.5,300,-inf}, out_type=i8)", "i8[5]{0,2,-2,127,-128}"},
        {"tosa.CAST($i32[2]{257,-129}, out_type=i8)", "i8[2]{1,127}"},
        {"tosa.MUL($i32[3]{3,-3,65536}, i32[3]{1,1,65536}, i8[1]{0})", "i32[3]{3,-3,0}"},
        {"tosa.MUL($i32[2]{3,-3}, i32[1]{1}, i8[1]{1})", "i32[2]{2,-1}"},
        {"tosa.NEGATE($i8[2]{-128,5}, i8[1]{0}, i8[1]{1})", "i8[2]{127,-4}"},
        {"tosa.ARITHMETIC_RIGHT_SHIFT($i8[2]{-5,6}, i8[1]{2}, round=true)", "i8[2]{-1,2}"},
        {"tosa.LOGICAL_RIGHT_SHIFT($i8[1]{-128}, i8[1]{7})", "i8[1]{1}"},
        // 5/4 is 2.5 halves, which the first of two roundings takes to 3, and the second to 2.
        {"tosa.RESCALE($i32[2]{5,-6}, i32[1]{1073741824}, i8[1]{32}, i32[1]{0}, i8[1]{0})", "i8[2]{1,-1}"},
        {"tosa.RESCALE($i32[2]{5,-6}, i32[1]{1073741824}, i8[1]{32}, i32[1]{0}, i8[1]{0}, "
         "rounding_mode='DOUBLE_ROUND')",
         "i8[2]{2,-2}"},
        {"tosa.RESCALE($i8[2]{-1,0}, i32[1]{1073741824}, i8[1]{30}, i8[1]{-128}, i8[1]{0}, input_unsigned=true)",
         "i8[2]{127,-128}"},
        {"tosa.AVG_POOL2D($i8[1,1,4,1]{1,2,-1,-2}, i8[1]{0}, i8[1]{0}, kernel={1,2}, stride={1,2}, acc_type=i32)",
         "i8[1,1,2,1]{2,-2}"},
        // The transform of a single 1 at [0, 1] turns a quarter of the way round from each column to the next.
        {"t = tosa.FFT2D($f32[1,2,4]{0,1,0,0,0,0,0,0}, f32[1,2,4]{0}); t; t#1",
         "f32[1,2,4]{1,0,-1,0,1,0,-1,0}; f32[1,2,4]{0,-1,0,1,0,-1,0,1}"},
        {"tosa.FFT2D(f32[1,4,1]{0}, $f32[1,4,1]{0,1,0,0}, inverse=true)", "f32[1,4,1]{0,-1,0,1}"},
        {"t = tosa.RFFT2D($f32[1,1,4]{1,2,3,4}); t; t#1", "f32[1,1,3]{10,-2,-2}; f32[1,1,3]{0,2,0}"},
        {"tosa.ARGMAX($f32[3]{1,nan,2})", "i32[]{1}"},
        {"tosa.ARGMAX($f32[3]{nan,-inf,-inf}, nan_mode='IGNORE')", "i32[]{1}"},
        {"tosa.CLAMP($f32[2]{nan,9}, min_val=1, max_val=2, nan_mode='IGNORE')", "f32[2]{1,2}"},
        {"tosa.CONV3D($f32[1,1,1,1,1]{3}, f32[1,2,1,1,1]{inf,2}, f32[1]{1}, f32[1]{0}, f32[1]{0}, pad={1,0,0,0,0,0})",
         "f32[1,1,1,1,1]{7}"},
    });
  }
  void an_op_rounds_and_saturates_as_specified() {
    QFETCH(QByteArray, graph);
    QFETCH(QByteArray, expected);
    COMPARE_TEXT(disagreement(evaluate(graph), tensors(expected.constData()), 1e-12), "");
  }

  void an_unpredictable_result_is_reported_with_its_node_data() {
    add_rows({
        {"tosa.ADD($i32[1]{2147483647}, i32[1]{1})", "does not fit in int32: 2147483648 at [0]"},
        {"tosa.SUB($i32[1]{-2147483648}, i32[1]{1})", "does not fit in int32"},
        {"tosa.ABS($i32[1]{-2147483648})", "does not fit in int32"},
        {"tosa.NEGATE($i32[1]{-2147483648}, i32[1]{0}, i32[1]{0})", "does not fit in int32"},
        {"tosa.REDUCE_SUM($i32[2]{2147483647,1})", "does not fit in int32"},
        {"tosa.INTDIV($i32[1]{-2147483648}, i32[1]{-1})", "does not fit in int32"},
        {"tosa.INTDIV($i32[1]{1}, i32[1]{0})", "it divides by zero"},
        {"tosa.MUL($i32[1]{2147483647}, i32[1]{4}, i8[1]{1})", "does not fit in int32"},
        {"tosa.MUL($i32[1]{1}, i32[1]{4}, i8[1]{64})", "a shift is outside 0 to 63"},
        {"tosa.MUL($f32[1]{1}, f32[1]{4}, i8[1]{1})", "only int32 is shifted"},
        {"tosa.LOGICAL_LEFT_SHIFT($i8[1]{1}, i8[1]{8})", "as wide as the type"},
        {"tosa.POW($f32[2]{1,-2}, f32[1]{2})", "a base is negative or not finite: -2 at [1]"},
        {"tosa.POW($f32[1]{2}, f32[1]{inf})", "an exponent is not finite"},
        {"tosa.POW($f32[1]{0}, f32[1]{0})", "zero is raised"},
        {"tosa.CAST($f32[1]{nan}, out_type=i32)", "NaN is no integer"},
        {"tosa.GATHER($f32[1,2,1]{1}, i32[1,1]{2})", "an index is out of range"},
        {"tosa.SCATTER($f32[1,2,1]{1}, i32[1,2]{1,1}, f32[1,2,1]{0})", "an index is out of range or repeats"},
        {"tosa.RESCALE($i32[1]{1}, i32[1]{-1}, i8[1]{40}, i32[1]{0}, i8[1]{0})", "a multiplier is negative"},
        {"tosa.RESCALE($i32[1]{1}, i32[1]{1}, i8[1]{1}, i32[1]{0}, i8[1]{0})", "a shift is outside 2 to 62"},
        {"tosa.RESCALE($i32[2]{-8,8}, i32[1]{1}, i8[1]{4}, i32[1]{0}, i8[1]{0})", "too large for its shift at [1]"},
        {"tosa.CONV2D($i8[1,1,1,1]{1}, i8[1,1,1,1]{1}, i32[1]{2147483647}, i8[1]{0}, i8[1]{0}, acc_type=i32)",
         "does not fit in int32"},
        {"tosa.MATMUL($i8[1,1,40000]{-128}, i8[1,40000,1]{-128}, i8[1]{127}, i8[1]{127}, out_type=i32)",
         "does not fit in int32"},
    });
  }
  void an_unpredictable_result_is_reported_with_its_node() {
    QFETCH(QByteArray, graph);
    QFETCH(QByteArray, expected);
    const std::string error = error_of([&] { evaluate(graph); });
    VERIFY_MENTIONS(error, graph.left(graph.indexOf('(')).toStdString() + " 'n");
    VERIFY_MENTIONS(error, "the result is unpredictable");
    VERIFY_MENTIONS(error, expected.constData());
  }

  void what_the_specification_forbids_is_an_error_data() {
    add_rows({
        {"tosa.ADD(f32[2,2], f32[2])", "only equal ranks"},
        {"tosa.ADD(i8[2], i8[2])", "TOSA has no ADD for int8"},
        {"tosa.ABS(f32[0])", "no empty tensors"},
        {"tosa.CAST(bool[1], out_type=f32)", "no CAST from bool to float32"},
        {"tosa.REDUCE_SUM(f32[2], axis=-1)", "has no axis -1"},
        {"tosa.MAX_POOL2D(f32[1,4,4,1], kernel={3,3}, stride={2,2})", "does not divide"},
        {"tosa.NEGATE(f32[1], f32[1]{1}, f32[1]{0})", "the zero point of float32 must be 0"},
        {"tosa.SLICE(f32[2], i64[1]{0}, i64[1]{-1})", "are not positive"},
        {"tosa.IDENTITY($i8[1]{8}, int4=true)", "does not fit in int4"},
    });
  }
  void what_the_specification_forbids_is_an_error() {
    QFETCH(QByteArray, graph);
    QFETCH(QByteArray, expected);
    VERIFY_MENTIONS(error_of([&] { evaluate(graph); }), expected.constData());
  }
};

QTEST_GUILESS_MAIN(TosaTest)
#include "tosa_test.moc"
