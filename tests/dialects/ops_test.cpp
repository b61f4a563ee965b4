#include <QTest>

#include "core/dialects/registry.h"
#include "core/passes/pipelines.h"
#include "tests/dialects/tf_examples.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

namespace {

void add_rows(const std::vector<Example>& examples) {
  QTest::addColumn<QByteArray>("graph");
  QTest::addColumn<QByteArray>("expected");
  for (const auto& [graph, outputs] : examples) QTest::newRow(graph) << QByteArray(graph) << QByteArray(outputs);
}

}  // namespace

class OpsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_tf_op_computes_what_tensorflow_does_in_every_dialect_data() { add_rows(tf_examples); }
  void a_tf_op_computes_what_tensorflow_does_in_every_dialect() {
    QFETCH(QByteArray, graph);
    QFETCH(QByteArray, expected);
    const Written written(graph.constData());
    for (const Pipeline& pipeline : {lowerings("tflite"), builtin_pipeline("tflite")}) {
      const Run run(written.graph, pipeline);
      COMPARE_TEXT(run.compilation.ending.message, "");
      for (int step = 0; step <= run.history->size(); ++step) {
        const Cursor cursor(run.history, step);
        COMPARE_TEXT(disagreement(outputs_of(cursor.graph(), written.given), tensors(expected.constData()), 1e-6), "");
      }
    }
  }

  void the_examples_reach_every_lowering() {
    std::set<std::string_view> idle;
    const Pipeline pipeline = lowerings("tflite");
    for (const Phase& phase : pipeline) {
      for (const Pass& pass : phase.passes) {
        for (const Rule& rule : pass.rules) idle.insert(rule.name);
      }
    }
    for (const Example& example : tf_examples) {
      for (const Tally& tally : Run(Written(example.graph).graph, pipeline).compilation.tallies) {
        if (tally.applied > 0) idle.erase(tally.rule);
      }
    }
    // No tf op becomes a FullyConnected by a lowering alone.
    COMPARE_TEXT(fmt::to_string(fmt::join(idle, " ")), "ConvertFullyConnected");
  }

  void an_op_that_only_tfl_has_follows_its_formula_data() {
    add_rows({
        {"GELU($f32[3]{-1,0,2})", "f32[3]{-0.1586553,0,1.9544997}"},
        {"GELU($f32[3]{-1,0,2}, approximate=true)", "f32[3]{-0.158808,0,1.9545977}"},
        {"ADD_N($f32[2]{1,2}, f32[2]{10,20}, f32[2]{100,200})", "f32[2]{111,222}"},
        {"SELECT(LESS($f32[2]{0,2}, 1), f32[2,2]{..}, f32[2,2]{0})", "f32[2,2]{1,2,0,0}"},
        {"HARD_SWISH($f32[4]{-4,-1.5,1.5,4})", "f32[4]{0,-0.375,1.125,4}"},
        {"SOFTMAX($f32[2]{0,0.5493061}, beta=2)", "f32[2]{0.25,0.75}"},
        {"ADD($f32[3]{-9,0,9}, 0.5, fused_activation_function='RELU')", "f32[3]{0,0.5,9.5}"},
        {"SUB($f32[3]{-9,1,9}, 0.5, fused_activation_function='RELU6')", "f32[3]{0,0.5,6}"},
        {"MUL($f32[3]{-9,1,9}, 0.5, fused_activation_function='RELU_N1_TO_1')", "f32[3]{-1,0.5,1}"},
        {"FULLY_CONNECTED($f32[1,2,2]{..}, f32[1,2]{1,10}, f32[1]{100})", "f32[2,1]{121,143}"},
        {"FULLY_CONNECTED($f32[1,2,2]{..}, f32[1,2]{1,10}, keep_num_dims=true)", "f32[1,2,1]{21,43}"},
    });
  }
  void an_op_that_only_tfl_has_follows_its_formula() {
    QFETCH(QByteArray, graph);
    QFETCH(QByteArray, expected);
    const Written written(graph.constData());
    COMPARE_TEXT(disagreement(outputs_of(written.graph, written.given), tensors(expected.constData()), 1e-6), "");
  }

  void inference_keeps_what_is_known_of_a_shape_data() {
    add_rows({
        {"tf.Conv2D(f32[?,?,9,3], f32[3,3,3,8]{0}, strides={1,2,2,1}, padding='SAME')", "float32[?,?,5,8]"},
        {"tf.AddV2(f32[?,1,3], f32[4,?])", "float32[?,4,3]"},
        {"tf.Reshape(f32[?,2,3], {-1,6})", "float32[?,6]"},
        {"tf.Reshape(f32[6], i32[2])", "float32[?,?]"},
        {"tf.ConcatV2(f32[?,2], f32[5,3], i32[]{1})", "float32[5,5]"},
        {"tf.SpaceToBatchND(f32[1,?,?,3], {2,2}, i32[2,2])", "float32[?,?,?,3]"},
        {"tf.Einsum(f32[?,?,4], f32[4,2,3]{0}, equation='abc,cde->abde')", "float32[?,?,2,3]"},
        {"tf.Less(f32[*], 1)", "bool[*]"},
    });
  }
  void inference_keeps_what_is_known_of_a_shape() {
    QFETCH(QByteArray, graph);
    QFETCH(QByteArray, expected);
    const Written written(graph.constData());
    COMPARE_TEXT(to_string(written.graph.type({written.root()})), expected.constData());
  }

  void what_contradicts_an_op_or_is_not_implemented_is_refused_by_name_data() {
    add_rows({
        {"tf.AddV2(f32[2], f32[3])", "do not broadcast"},
        {"tf.AddV2(f32[2], i32[2])", "mix float32 and int32"},
        {"tf.AddV2(f32[2])", "it takes (x y), but has 1"},
        {"tf.Relu(f32[2], slope=1)", "the attribute 'slope' is not implemented"},
        {"tf.Sum(f32[2], {0}, keep_dims=1)", "'keep_dims' must be"},
        {"tf.Sum(f32[2], {1})", "axis"},
        {"tf.Sqrt(i32[2])", "does not take int32"},
        {"tf.Cast(f32[2], DstT=f16, Truncate=true)", "Truncate=true is not implemented"},
        {"tf.BiasAdd(f32[1,2], f32[2], data_format='NCHW_VECT_C')", "NCHW_VECT_C is not implemented"},
        {"tf.MaxPool(f32[1,2,2,2], ksize={1,1,1,2}, strides={1,1,1,1}, padding='VALID')", "the batch or the channels"},
        {"tf.Conv2D(f32[1,4,4,3], f32[1,1,2,2], strides={1,1,1,1}, padding='SAME')", "does not fit the 3 channels"},
        {"tf.Conv2D(f32[1,4,4,1], f32[1,1,1,1], strides={1,0,1,1}, padding='SAME')", "not positive"},
        {"tf.MatMul(f32[2,3], f32[2,3])", "cannot be multiplied"},
        {"tf.Einsum(f32[2,2], f32[2], equation='aa,a->a')", "a diagonal"},
        {"tf.Einsum(f32[2,3], f32[3,2], equation='ab,ab->')", "do not fit"},
        {"tf.Reshape(f32[5], {2,-1})", "cannot take the shape"},
        {"tf.Transpose(f32[2,2], {0,0})", "does not permute"},
        {"tf.Slice(f32[2], {1}, {2})", "has no slice"},
        {"tf.Gather($f32[2]{0}, {2})", "the index 2 is outside"},
        {"tf.Div($i32[]{1}, i32[]{0})", "divided by zero"},
    });
  }
  void what_contradicts_an_op_or_is_not_implemented_is_refused_by_name() {
    QFETCH(QByteArray, graph);
    QFETCH(QByteArray, expected);
    const auto evaluate = [&] {
      const Written written(graph.constData());
      outputs_of(written.graph, written.given);
    };
    VERIFY_MENTIONS(error_of(evaluate), expected.constData());
  }

  void every_row_has_a_name_of_its_own_and_a_summary() {
    for (const Op& op : all_ops()) QVERIFY2(find_op(op.name) == &op && op.summary.ends_with('.'), op.name.data());
  }
};

QTEST_GUILESS_MAIN(OpsTest)
#include "ops_test.moc"
