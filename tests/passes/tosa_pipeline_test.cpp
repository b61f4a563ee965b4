#include <QTest>

#include "core/formats/numpy/numpy.h"
#include "core/formats/tflite/tflite.h"
#include "core/passes/pipelines.h"
#include "core/triage/check.h"
#include "tests/dialects/tf_examples.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

namespace {

std::vector<Tensor> expected_of(const Snapshot& graph, const NamedTensors& tensors) {
  std::vector<Tensor> expected;
  for (const NodeId id : graph.outputs()) expected.push_back(tensors.at(graph[id].name));
  return expected;
}

}  // namespace

class TosaPipelineTest : public QObject {
  Q_OBJECT

  Run run(const Snapshot& graph, const Pipeline& pipeline) {
    Run done(graph, pipeline);
    for (const Tally& tally : done.compilation.tallies) {
      if (tally.applied > 0) fired_.emplace(tally.rule);
    }
    return done;
  }

  std::set<std::string, std::less<>> fired_;

 private Q_SLOTS:
  void a_tf_op_computes_what_tensorflow_does_as_tosa_also_by_way_of_tflite() {
    for (const Example& example : tf_examples) {
      // TOSA calls the overflow of a sum unpredictable.
      if (std::string_view(example.graph).starts_with("tf.AddV2($i32[]{2147483647}")) continue;
      const Written written(example.graph);
      for (const Snapshot& start : {written.graph, Run(written.graph, lowerings("tflite")).graph}) {
        for (const Pipeline* pipeline : {&lowerings_, &whole_}) {
          const Run done = run(start, *pipeline);
          const std::string fault = done.compilation.ending.message +
                                    disagreement(outputs_of(done.graph, written.given), tensors(example.outputs), 2e-6);
          if (fault.empty()) continue;
          QFAIL(fmt::format("{}: {}", example.graph, fault).c_str());
        }
      }
    }
  }

  void a_tflite_model_gives_what_its_reference_kernels_give_and_its_integers_exactly() {
    const Path folder = Path(PASSLENS_SOURCE_DIR) / "tests/dialects";
    const NamedTensors tensors = numpy::read_npz(folder / "tfl_sample.npz");
    const Run done = run(tflite::read(folder / "tfl_sample.tflite").graph, whole_);
    COMPARE_TEXT(done.compilation.ending.message, "");
    const std::vector<Tensor> actual = outputs_of(done.graph, tensors);
    const std::vector<Tensor> expected = expected_of(done.graph, tensors);
    std::string faults;
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const std::string fault = disagreement({actual[i]}, {expected[i]}, is_float(actual[i].dtype()) ? 2e-5 : 0);
      if (!fault.empty()) faults += fmt::format("{}: {}\n", done.graph[done.graph.outputs()[i]].name, fault);
    }
    COMPARE_TEXT(faults, "");
    const triage::Report report = triage::check(done.history, done.compilation.ending, tensors, {});
    COMPARE_TEXT(report.findings.empty() ? "" : report.findings[0].message, "");
  }

  void awkward_numbers_come_out_as_before_data() {
    QTest::addColumn<QByteArray>("graph");
    for (const char* graph : {
             "Pow($f32[7,1]{-2,-1,-0.5,0,1,3,inf}, $f32[7]{-3,-2,0,0.5,1,2,inf})",
             "FloorDiv($f32[6]{41,47,-41,1,-1,0}, $f32[6]{41,47,41,0.1,3,-2})",
             "Round($f32[7]{-2.5,-0.5,0.5,1.5,0.49999997,8388609,inf})",
             "Sqrt($f32[3]{0,inf,-1})",
             "Cast($f32[6]{-1.9,1.9,nan,1e10,-1e10,0.5}, dtype=i32)",
             "Cast($i32[3]{-1,256,200}, dtype=u8)",
             "Div($f16[1]{0.001}, $f16[1]{0.00001})",
             "Neg($i8[1]{-128})",
             "ArgMin($i32[3]{5,-2147483648,-2147483648}, i32[]{0}, output_type=i32)",
             "ResizeBilinear($f32[1,2,300,1]{~}, {3,701})",
             "GELU($f32[3]{-1,0,2}); GELU($f32[3]{-1,0,2}, approximate=true); HARD_SWISH($f32[3]{-4,1,4})",
             "ADD_N($f32[2]{~}, $f32[2]{~}); SELECT($bool[2]{0,1}, $f32[2,2]{~}, f32[2,2]{0})",
             "INSTANCE_NORM($f32[1,2,2,2]{~}, f32[2]{~}, f32[2]{~}, epsilon=0.1)",
             "RMS_NORM($f32[2,3]{~}, f32[3]{~}, epsilon=0.1)",
         }) {
      QTest::newRow(graph) << QByteArray(graph);
    }
  }
  void awkward_numbers_come_out_as_before() {
    QFETCH(QByteArray, graph);
    const Written written(graph.constData());
    const Run done = run(written.graph, whole_);
    for (const NodeId id : done.graph.ids()) {
      const NodeData& node = done.graph[id];
      QVERIFY2(node.op->dialect() == "tosa" || node.is_boundary() || node.is(Category::constant), node.op->name.data());
    }
    COMPARE_TEXT(disagreement(outputs_of(done.graph, written.given), outputs_of(written.graph, written.given), 1e-6),
                 "");
  }

  void the_tests_above_reach_every_lowering() {
    std::set<std::string_view> idle;
    for (const Phase& phase : lowerings_) {
      for (const Pass& pass : phase.passes) {
        for (const Rule& rule : pass.rules) {
          // An op that only moves quantised numbers has the very rule that it has for plain ones.
          const bool is_twin = rule.legal_when.find("as they are") != std::string_view::npos;
          if (pass.name != "CanonicalizePass" && !is_twin && !fired_.contains(rule.name)) idle.insert(rule.name);
        }
      }
    }
    // The example of a range has a limit that is computed.
    COMPARE_TEXT(fmt::to_string(fmt::join(idle, " ")), "ConvertRange");
  }

 private:
  Pipeline lowerings_ = lowerings("tosa");
  Pipeline whole_ = builtin_pipeline("tosa");
};

QTEST_GUILESS_MAIN(TosaPipelineTest)
#include "tosa_pipeline_test.moc"
