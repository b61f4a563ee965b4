#include <QTest>

#include "core/formats/numpy/numpy.h"
#include "core/formats/tflite/tflite.h"
#include "core/ir/verifier.h"
#include "tests/support/notation.h"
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

  /// The first node of a recipe, such as "ADD/int8".
  NodeData case_of(std::string_view recipe) const {
    for (const NodeId id : sample_.graph.ids()) {
      const NodeData& node = sample_.graph[id];
      if (node.op->dialect() == "tfl" && !node.operands.empty() && node.name.starts_with(recipe)) return node;
    }
    fail("the sample has no {}", recipe);
  }

  /// What a case says once an operand, or without a slot its result, is quantised otherwise.
  std::string complaint(std::string_view recipe, std::optional<std::size_t> slot,
                        const std::optional<Quantization>& other) const {
    Snapshot graph = sample_.graph;
    const NodeData node = case_of(recipe);
    NodeData edited = slot ? graph[node.operands[*slot].node] : node;
    edited.results[0].quantization = other ? std::make_shared<const Quantization>(*other) : nullptr;
    graph.put(edited.id, std::make_shared<const NodeData>(edited));
    return error_of([&] { infer_types(graph, graph[node.id]); });
  }

  Path folder_ = Path(PASSLENS_SOURCE_DIR) / "tests/dialects";
  tflite::Contents sample_ = tflite::read(folder_ / "tfl_sample.tflite");
  NamedTensors tensors_ = numpy::read_npz(folder_ / "tfl_sample.npz");

 private Q_SLOTS:
  void every_case_gives_what_the_reference_kernels_give() {
    QVERIFY(sample_.graph.outputs().size() > 200);
    COMPARE_TEXT(differences(sample_.graph), "");
  }

  void scales_that_do_not_fit_are_refused_by_name() {
    const Quantization plain{{0.5F}, {0}};
    VERIFY_MENTIONS(complaint("ADD/int8", 1, {}), "its operand 'y' is int8");
    VERIFY_MENTIONS(complaint("ADD/int8", {}, {}), "and not quantised");
    VERIFY_MENTIONS(complaint("ADD/int8", 0, Quantization{{0.5F}, {300}}), "cannot have a zero point of 300");
    VERIFY_MENTIONS(complaint("ADD/int8", 0, Quantization{{-1}, {0}}), "has a scale of -1");
    VERIFY_MENTIONS(complaint("ADD/int8", 0, Quantization{{0.5F}, {}}), "1 scales and 0 zero points");
    VERIFY_MENTIONS(complaint("MUL/int8", {}, Quantization{{1e-30F}, {0}}), "out of range");
    VERIFY_MENTIONS(complaint("CONV_2D/int8", 1, Quantization{{1, 1}, {0, 0}, 7}), "2 scales along axis 7 do not fit");
    VERIFY_MENTIONS(complaint("CONV_2D/int8", 1, Quantization{{0.5F}, {3}}), "a zero point of 0 for a filter");
    VERIFY_MENTIONS(complaint("SOFTMAX/int8", {}, plain), "the zero point -128");
    VERIFY_MENTIONS(complaint("CONCATENATION/int8", 0, plain), "quantised alike");
    VERIFY_MENTIONS(complaint("CUMSUM/int32", 0, plain), "not implemented for quantised int32");
    VERIFY_MENTIONS(complaint("LSTM/int8", 19, plain), "a power of two");
  }

  /// As when a rule has only just made the node.
  void a_node_without_a_result_yet_finds_its_type() {
    for (const char* recipe :
         {"CONV_2D/int8", "TRANSPOSE_CONV/int16", "ADD/uint8", "SOFTMAX/int8", "MEAN/int8", "PAD/int8"}) {
      NodeData node = case_of(recipe);
      const Type wanted{node.results[0].dtype, node.results[0].shape};
      node.results.clear();
      COMPARE_TEXT(to_string(infer_types(sample_.graph, node).at(0)), to_string(wanted));
    }
  }

  /// TensorFlow Lite lacks these, so the numbers are worked by hand.
  void circles_own_ops_follow_their_formulas() {
    const Written written(
        "RMS_NORM($f32[1,1,2]{1,7}, f32[2]{10,5}, epsilon=75.0); ROPE($f32[1,1,1,4]{1,2,3,4}, f32[4]{1,0,1,0}, "
        "f32[4]{0,2,0,2})");
    COMPARE_TEXT(
        disagreement(outputs_of(written.graph, written.given), tensors("f32[1,1,2]{1,3.5}; f32[1,1,1,4]{-3,4,1,8}")),
        "");
  }

  void every_case_survives_an_export() {
    const Scratch scratch;
    tflite::write(scratch / "again.tflite", sample_.graph, tflite::Format::tflite, sample_.envelope);
    COMPARE_TEXT(differences(tflite::read(scratch / "again.tflite").graph), "");
  }
};

QTEST_GUILESS_MAIN(TflSampleTest)
#include "tfl_sample_test.moc"
