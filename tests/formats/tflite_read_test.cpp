#include <schemas/tflite_generated.h>

#include <QTest>

#include "core/formats/tflite/tflite.h"
#include "core/ir/text.h"
#include "core/recording/recording.h"
#include "tests/support/command_line.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

namespace {

using flatbuffers::Offset;
using Indices = std::vector<std::int32_t>;
using tflite::BuiltinOperator;
using tflite::BuiltinOptions;

/// A file of one operator, made without passlens's writer. It reads the tensor 0, and writes 1 and maybe 2.
struct HandMade {
  std::string bytes() {
    std::vector<Offset<tflite::Tensor>> tensors;
    const Indices shape{2};
    const std::vector scales{0.5F};
    const std::vector<std::int64_t> zero_points{3};
    for (const char* name : names) {
      const auto steps =
          is_quantized ? tflite::CreateQuantizationDirect(out, &scales, &scales, &scales, &zero_points) : 0;
      tensors.push_back(tflite::CreateTensorDirect(out, &shape, type, 0, name, steps, tensors.size() == 3));
    }
    const std::vector operators{tflite::CreateOperatorDirect(out, 0, &inputs, &outputs, options_type, options,
                                                             custom.empty() ? nullptr : &custom)};
    const Indices graph_inputs{0};
    const std::vector graphs(subgraphs,
                             tflite::CreateSubGraphDirect(out, &tensors, &graph_inputs, &outputs, &operators, "graph"));
    const std::vector codes{tflite::CreateOperatorCodeDirect(out, static_cast<std::int8_t>(code), "Mine", 7)};
    const std::vector<std::uint8_t> note{1, 0, 2};
    const std::vector buffers{tflite::CreateBuffer(out), tflite::CreateBufferDirect(out, &note)};
    const std::vector metadata{tflite::CreateMetadataDirect(out, metadata_name, 1)};
    const std::vector aliases{tflite::CreateTensorMapDirect(out, "alias", 0)};
    const std::vector signatures{tflite::CreateSignatureDefDirect(out, &aliases, nullptr, "key")};
    out.Finish(tflite::CreateModelDirect(out, 3, &codes, &graphs, "by hand", &buffers, nullptr, &metadata, &signatures),
               identifier);
    return {reinterpret_cast<const char*>(out.GetBufferPointer()), out.GetSize()};
  }

  BuiltinOperator code = BuiltinOperator::TANH;
  Indices inputs = {0};
  Indices outputs = {1};
  std::vector<const char*> names = {"x:0", "first", "second", "state"};
  tflite::TensorType type = tflite::TensorType::FLOAT32;
  bool is_quantized = false;
  std::vector<std::uint8_t> custom = {};
  std::size_t subgraphs = 1;
  const char* metadata_name = "note";
  const char* identifier = "TFL3";
  BuiltinOptions options_type = BuiltinOptions::NONE;
  Offset<void> options = {};
  flatbuffers::FlatBufferBuilder out = flatbuffers::FlatBufferBuilder();
};

const NodeData& last_op(const Snapshot& graph) { return graph[graph[graph.outputs().front()].operands[0].node]; }
std::string problem_in(const tflite::Contents& contents) { return last_op(contents.graph).problem; }

}  // namespace

class TfliteReadTest : public QObject {
  Q_OBJECT

  tflite::Contents read(HandMade&& file) const {
    return tflite::read(scratch_.write("hand.bin", std::move(file).bytes()));
  }

  tflite::Contents round_trip(const tflite::Contents& contents) const {
    tflite::write(scratch_ / "again.bin", contents.graph, contents.envelope.format, contents.envelope);
    return tflite::read(scratch_ / "again.bin");
  }

  Command cli(std::string_view arguments) const { return {scratch_ / "", arguments}; }

  Scratch scratch_;

 private Q_SLOTS:
  void a_custom_op_keeps_everything_through_a_round_trip() {
    const tflite::Contents first = read({.code = BuiltinOperator::CUSTOM,
                                         .inputs = {0, -1, 3},
                                         .outputs = {2, 1},
                                         .type = tflite::TensorType::INT8,
                                         .is_quantized = true,
                                         .custom = {4, 5}});
    const NodeData& node = last_op(first.graph);
    COMPARE_TEXT(describe(node), "custom.Mine 'second'");
    COMPARE_TEXT(value_name(node, 1), "first");
    COMPARE_TEXT(to_string(node.results[1]), "int8[2]{scale=0.5, zero=3}");
    QCOMPARE(node.attributes.get("op_version").integer(), 7);
    QCOMPARE(node.attributes.get("custom_options").tensor().ints(), (Ints{4, 5}));
    COMPARE_TEXT(first.graph[node.operands[2].node].op->name, "tfl.variable");
    QVERIFY((first.envelope.signatures == std::vector<tflite::Signature>{{"key", {{"alias", "x:0"}}}}));
    QVERIFY((first.envelope.metadata == tflite::TextPairs{{"note", std::string("\1\0\2", 3)}}));
    const tflite::Contents second = round_trip(first);
    QVERIFY(last_op(second.graph) == node);
    COMPARE_TEXT(to_text(second.graph), to_text(first.graph));
    QVERIFY(second.envelope == first.envelope);
  }

  void an_op_without_a_row_keeps_its_options() {
    HandMade file{.code = BuiltinOperator::BCQ_FULLY_CONNECTED,
                  .identifier = "CIR0",
                  .options_type = BuiltinOptions::BCQFullyConnectedOptions};
    file.options = tflite::CreateBCQFullyConnectedOptions(file.out, 4, tflite::Activation::TANH).Union();
    const tflite::Contents again = round_trip(read(std::move(file)));
    QVERIFY(last_op(again.graph).is(Category::opaque));
    QCOMPARE(last_op(again.graph).attributes.get("weights_hidden_size").integer(), 4);
    COMPARE_TEXT(last_op(again.graph).attributes.get("fused_activation_function").text(), "TANH");
  }

  void what_could_change_a_result_is_never_ignored() {
    HandMade slice{.code = BuiltinOperator::STRIDED_SLICE,
                   .inputs = {0, 0, 0, 0},
                   .options_type = BuiltinOptions::StridedSliceOptions};
    slice.options = tflite::CreateStridedSliceOptions(slice.out, 0, 0, 0, 0, 0, true).Union();
    VERIFY_MENTIONS(problem_in(read(std::move(slice))), "'offset' is not implemented");
    HandMade newer{.options_type = static_cast<BuiltinOptions>(200)};
    newer.options = tflite::CreateGeluOptions(newer.out, true).Union();
    VERIFY_MENTIONS(problem_in(read(std::move(newer))), "unknown kind 200");
    VERIFY_MENTIONS(
        problem_in(read({.code = BuiltinOperator::SIN, .type = tflite::TensorType::INT8, .is_quantized = true})),
        "not implemented for quantised int8");
  }

  void an_output_keeps_its_name_although_an_earlier_tensor_has_it_too() {
    const tflite::Contents contents = read({.inputs = {1}, .outputs = {2}, .names = {"", "same", "same", ""}});
    COMPARE_TEXT(last_op(contents.graph).name, "same");
    COMPARE_TEXT(contents.graph[last_op(contents.graph).operands[0].node].name, "same_1");
    COMPARE_TEXT(contents.graph[contents.graph.inputs().front()].name, "tensor_0");
  }

  void a_negative_code_is_circles_own() {
    const tflite::Contents circle = read({.code = BuiltinOperator::INSTANCE_NORM, .identifier = "CIR0"});
    COMPARE_TEXT(last_op(round_trip(circle).graph).op->name, "tfl.INSTANCE_NORM");
    VERIFY_MENTIONS(error_of([&] { tflite::write(scratch_ / "no.tflite", circle.graph); }), "only Circle has this op");
  }

  void what_an_export_would_lose_is_refused_by_name() {
    VERIFY_MENTIONS(error_of([&] { round_trip(read({.subgraphs = 2})); }), "several subgraphs");
    VERIFY_MENTIONS(error_of([&] { round_trip(read({.type = tflite::TensorType::STRING})); }), "STRING");
    VERIFY_MENTIONS(error_of([&] { round_trip(read({.metadata_name = "OfflineMemoryAllocation"})); }), "Offline");
  }

  void damage_is_reported_with_the_files_name() {
    VERIFY_MENTIONS(error_of([&] { read({.inputs = {9}}); }), "hand.bin: it is damaged: it names tensor 9");
    VERIFY_MENTIONS(error_of([&] { read({.outputs = {0}}); }), "written twice");
    VERIFY_MENTIONS(error_of([&] { read({.subgraphs = 0}); }), "it names subgraph 0");
    const std::string whole = HandMade().bytes();
    for (std::size_t size = 0; size + 4 < whole.size(); size += 7) {
      VERIFY_MENTIONS(error_of([&] { tflite::read(scratch_.write("cut.bin", whole.substr(0, size))); }),
                      "cut.bin: it is cut off");
    }
  }

  void a_recording_carries_the_envelope() {
    const tflite::Contents contents =
        read({.code = BuiltinOperator::CUSTOM, .is_quantized = true, .identifier = "CIR0"});
    QCOMPARE(cli("compile hand.bin -o hand.passlens").status, 0);
    const Recording recording = read_recording(scratch_ / "hand.passlens");
    COMPARE_TEXT(recording.pipeline, "circle");
    QVERIFY(recording.envelope == contents.envelope);
    QCOMPARE(cli("check hand.bin").status, 3);
  }

  void a_faulty_rule_is_found_and_reduced_in_the_files_own_format() {
    tflite::write(scratch_ / "net.circle", Written("ABS(TANH(NEG(f32[?,4])))").graph, tflite::Format::circle);
    scratch_.write("drop.lua", "rule('DropTanh', 'tfl.TANH', function(tanh) replace(tanh):with(tanh:input(1)) end)");
    QCOMPARE(cli("check net.circle").status, 0);
    QCOMPARE(cli("check net.circle --passes drop.lua").status, 1);
    QCOMPARE(cli("reduce net.circle --passes drop.lua -o small").status, 0);
    VERIFY_MENTIONS(ops_of(tflite::read(scratch_ / "small/model.circle").graph), "TANH");
  }
};

QTEST_GUILESS_MAIN(TfliteReadTest)
#include "tflite_read_test.moc"
