#include <QTest>

#include "core/formats/numpy/numpy.h"
#include "core/formats/tflite/tflite.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

/// The sample has small random cases of each op and kind of tensor, side by side in one model, with the results of
/// TensorFlow Lite 2.19.1. `tests/oracle/lite_differential.py --sample` writes it.
class TflSampleTest : public QObject {
  Q_OBJECT

  /// A line for each output that differs.
  std::string differences(const Snapshot& graph) const {
    const std::vector<NodeId> outputs = graph.outputs();
    const std::vector<Tensor> actual = outputs_of(graph, tensors_);
    std::string lines;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const std::string& name = graph[outputs[i]].name;

      const std::string fault = disagreement({actual[i]}, {tensors_.at(name)}, is_float(actual[i].dtype()) ? 2e-5 : 0);
      if (!fault.empty()) lines += fmt::format("{}: {}\n", name, fault);
    }
    return lines;
  }

  Path folder_ = Path(PASSLENS_SOURCE_DIR) / "tests/dialects";
  tflite::Contents sample_ = tflite::read(folder_ / "tfl_sample.tflite");
  NamedTensors tensors_ = numpy::read_npz(folder_ / "tfl_sample.npz");

 private Q_SLOTS:
  void every_case_gives_what_the_reference_kernels_give() {
    QVERIFY(sample_.graph.outputs().size() > 200);
    COMPARE_TEXT(differences(sample_.graph), "");
  }

  void every_case_survives_an_export() {
    const Scratch scratch;
    tflite::write(scratch / "again.tflite", sample_.graph, tflite::Format::tflite, sample_.envelope);
    COMPARE_TEXT(differences(tflite::read(scratch / "again.tflite").graph), "");
  }
};

QTEST_GUILESS_MAIN(TflSampleTest)
#include "tfl_sample_test.moc"
