#include <QTest>

#include "tests/support/notation.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

/// The plain loops are held against TensorFlow's numbers in dialects/ops_test.cpp, on sizes too small for oneDNN.
class OnednnTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void large_layers_agree_with_the_plain_loops_data() {
    QTest::addColumn<QByteArray>("graph");
    for (const char* graph : {
             "Conv2D(f32[2,17,15,16], f32[24,3,2,16], strides={2,1}, pads={2,0,0,1})",
             "Conv2D(f32[1,17,15,16], f32[24,3,3,16], dilations={2,3}, pads={2,2,3,1})",
             "Conv2D(f32[1,16,16,24], f32[18,3,3,8], strides={1,2}, same=true)",
             "Conv2D(f32[1,16,16,33], f32[35,1,1,33])",
             "tf.Conv2D(f32[1,16,16,24], f32[3,2,12,18], strides={1,1,1,1}, padding='SAME')",
             "DepthwiseConv2D(f32[2,20,20,33], f32[1,3,3,33], pads={1,1,1,1})",
             "DepthwiseConv2D(f32[2,20,20,17], f32[1,3,3,34], strides={1,2}, pads={0,1,1,0})",
             "TransposeConv2D({1,24,24,16}, f32[16,3,3,16], f32[1,12,12,16], strides={2,2}, same=true)",
             "FullyConnected(f32[3,20,65], f32[70,65])",
             "MatMul(f32[2,1,50,60], f32[3,60,70])",
             "MatMul(f32[2,60,50], f32[60,70], transpose_a=true)",
             "MatMul(f32[60,50], f32[70,60], transpose_a=true, transpose_b=true)",
             // These are cut up: into strips of rows, by channels, and by rows of a matrix.
             "Conv2D(f32[1,61,50,8], f32[16,3,3,8], strides={2,1}, pads={1,2,1,1})",
             "Conv2D(f32[3,40,40,8], f32[16,5,3,8], dilations={3,1}, pads={9,7,0,1})",
             "Conv2D(f32[1,2,400,32], f32[16,3,3,32], pads={4,4,1,1})",
             "DepthwiseConv2D(f32[1,57,48,24], f32[1,5,5,24], strides={2,2}, same=true)",
             "Conv2D(f32[1,6,5,96], f32[200,3,3,96], same=true)",
             "tf.Conv2D(f32[2,5,5,64], f32[3,3,64,130], strides={1,2,2,1}, padding='SAME')",
             "FullyConnected(f32[5,300], f32[333,300])",
             "MatMul(f32[3,300], f32[300,333])",
             "MatMul(f32[501,96], f32[96,80])",
             "MatMul(f32[7,1,64,48], f32[3,48,64])",
         }) {
      QTest::newRow(graph) << QByteArray(graph);
    }
  }
  void large_layers_agree_with_the_plain_loops() {
    QFETCH(QByteArray, graph);
    const Written written(graph.constData());
    const NamedTensors inputs = generate_inputs(written.graph, 1);
    const Term term = interpreter_of(written.graph, inputs).term({written.root()});
    // `value` must give the same bits on every machine, and so keeps to the plain loops.
    COMPARE_TEXT(disagreement({Evaluation().compute(term)}, {term.value()}), "");
  }
};

QTEST_GUILESS_MAIN(OnednnTest)
#include "onednn_test.moc"
