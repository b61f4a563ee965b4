#include "core/formats/tflite/tflite.h"

#include <schemas/tflite_generated.h>

#include <QTest>

#include "tests/support/notation.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

namespace {

Ints ints(const flatbuffers::Vector<std::int32_t>* vector) {
  return vector != nullptr ? Ints(vector->begin(), vector->end()) : Ints();
}

/// A graph, written and then read through the schema.
struct Exported {
  explicit Exported(std::string_view text) {
    const Scratch scratch;
    tflite::write(scratch / "model.tflite", Written(text).graph);
    bytes = read_file(scratch / "model.tflite");
    flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    require(tflite::VerifyModelBuffer(verifier), "the file is malformed");
  }

  const tflite::Model& model() const { return *tflite::GetModel(bytes.data()); }
  const tflite::SubGraph& graph() const { return *model().subgraphs()->Get(0); }
  const tflite::Operator& op(int index) const { return *graph().operators()->Get(index); }
  const tflite::OperatorCode& code(int index) const { return *model().operator_codes()->Get(op(index).opcode_index()); }
  const tflite::Tensor& tensor(Int index) const { return *graph().tensors()->Get(index); }

  std::string names(const flatbuffers::Vector<std::int32_t>* indices) const {
    std::string all;
    for (const Int index : ints(indices)) all += (all.empty() ? "" : " ") + tensor(index).name()->str();
    return all;
  }

  std::string bytes;
};

}  // namespace

class TfliteTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_layer_keeps_its_options_shapes_and_weights() {
    const Exported file(
        "CONV_2D(f32[?,9,9,1], f32[2,1,1,1]{1.5,-2}, f32[2]{0}, padding='VALID', stride_h=2, stride_w=3, "
        "dilation_w_factor=4, fused_activation_function='RELU6')");
    QCOMPARE(file.model().version(), 3U);
    QCOMPARE(static_cast<int>(file.code(0).builtin_code()), 3);
    const tflite::Conv2DOptions& options = *file.op(0).builtin_options_as_Conv2DOptions();
    QCOMPARE((Ints{options.stride_h(), options.stride_w(), options.dilation_h_factor(), options.dilation_w_factor()}),
             (Ints{2, 3, 1, 4}));
    QCOMPARE(options.padding(), tflite::Padding::VALID);
    QCOMPARE(options.fused_activation_function(), tflite::Activation::RELU6);

    const tflite::Tensor& result = file.tensor(file.op(0).outputs()->Get(0));
    QCOMPARE(ints(result.shape()), (Ints{1, 5, 3, 2}));
    QCOMPARE(ints(result.shape_signature()), (Ints{-1, 5, 3, 2}));
    QCOMPARE(result.buffer(), 0U);

    const auto& data = *file.model().buffers()->Get(file.tensor(file.op(0).inputs()->Get(1)).buffer())->data();
    const auto* start = reinterpret_cast<const char*>(data.data());
    QCOMPARE(QByteArray(start, data.size()).toHex(), "0000c03f000000c0");
    QCOMPARE((start - file.bytes.data()) % 16, 0);
  }

  void inputs_and_outputs_keep_their_order_and_names_even_if_they_share_a_value() {
    const Exported file("x = f32[2]; unused = i32[1]; t = TANH(f32[?]); t; x; t");
    COMPARE_TEXT(file.names(file.graph().inputs()), "in0 in1 in2");
    COMPARE_TEXT(file.names(file.graph().outputs()), "out0 out1 out2");
    const auto& signature = *file.model().signature_defs()->Get(0)->outputs()->Get(2);
    COMPARE_TEXT(signature.name()->str(), "out2");
    QCOMPARE(Int{signature.tensor_index()}, ints(file.graph().outputs())[2]);
  }

  void codes_suit_older_runtimes() {
    const Exported file("GELU(FULLY_CONNECTED(f32[1,2], f32[2,2]{~}))");
    QCOMPARE(file.code(0).version(), 6);
    QCOMPARE(static_cast<int>(file.code(1).builtin_code()), 150);
    QCOMPARE(file.code(1).deprecated_builtin_code(), 127);
  }

  void equal_small_constants_share_a_buffer() {
    const Exported file("x = f32[2]; ADD(x, 2); MUL(x, 2); SUB(x, 3)");
    QCOMPARE(file.model().buffers()->size(), 3U);
  }

  void what_tflite_would_not_run_correctly_is_refused_by_name() {
    const std::vector<std::pair<const char*, const char*>> graphs{
        {"Erf(f32[2])", "canon.Erf 'n1': it is not a TFLite op"},
        {"TOPK_V2(f32[2], i32[]{0})", "tfl.TOPK_V2 'n2': TFLite corrupts its memory if k is 0"},
        {"TANH(f64[2])", "tfl.TANH 'n1': TFLite does not run it on float64"},
        {"MUL(u8[2], u8[2])", "does not run it on uint8"},
        {"CAST(f32[2], out_data_type='UINT64')", "does not cast to uint64"},
        {"TANH(f32[1,1,1,1,1,1,2])", "only up to rank 6"},
        {"LESS(f32[1,1,1,2,2], 1)", "only up to rank 4"},
        {"LESS(f32[1,1,1,2,2], f32[1,1,1,2,2])", "no error"},
        {"CONCATENATION(f32[2], f32[2], fused_activation_function='RELU')", "with an activation"},
        {"REVERSE_V2(f32[2,2], i32[2])", "one axis at a time"},
        {"STRIDED_SLICE(f32[*], {0}, {0}, {1}, new_axis_mask=1)", "an ellipsis or a new axis"},
        {"SPACE_TO_BATCH_ND(f32[1,2,2,1], {2}, i32[1,2]{0})", "a block for each axis"},
        {"BATCH_MATMUL(f32[*], f32[1,2,2], adj_x=true)", "a transposed left side"},
        {"CONV_2D(f32[1,?,?,1], f32[1,2,2,1]{~}, f32[1]{0}, stride_h=3)", "a stride exceeds the filter"},
        {"CONV_2D(f32[1,4,4,?], f32[2,1,1,1]{~}, f32[2]{0})", "miscounts its groups"},
    };
    for (const auto& graph : graphs) VERIFY_MENTIONS(error_of([&] { const Exported file(graph.first); }), graph.second);
  }
};

QTEST_GUILESS_MAIN(TfliteTest)
#include "tflite_test.moc"
