// The limits of the formats that are not GraphDefs, on files that no writer of ours would write.

#include "core/ir/limits.h"

#include <schemas/tflite_generated.h>
#include <schemas/tosa_generated.h>

#include <QTest>

#include "core/formats/numpy/numpy.h"
#include "core/recording/recording.h"
#include "tests/support/capped.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

namespace {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;
using Indices = std::vector<std::int32_t>;

/// A model of `depth` graphs. Each but the last is a loop whose condition and body are both the next graph. The last
/// pools its tensor 0 into its tensor 1.
struct Made {
  std::string tflite() const {
    FlatBufferBuilder out;
    const auto tensor = [&](const std::string& name) {
      return tflite::CreateTensorDirect(out, &shape, tflite::TensorType::FLOAT32, 0, name.c_str());
    };
    std::vector tensors{tensor("0"), tensor("1")};
    tensors.resize(2 + long_names, tensor(std::string(mebibyte, 'n')));
    const Indices first{0};
    const Indices second{1};
    const Indices read{operand};
    std::vector<Offset<tflite::SubGraph>> graphs;
    for (int next = 1; next <= depth; ++next) {
      const int held = is_recursive ? 0 : next;
      const std::vector operators{
          next < depth
              ? tflite::CreateOperatorDirect(
                    out, 1, &read, &second, tflite::BuiltinOptions::WhileOptions,
                    tflite::CreateWhileOptions(out, is_shared ? held : depth - 1, held).Union())
              : tflite::CreateOperatorDirect(out, 0, &read, &second, tflite::BuiltinOptions::Pool2DOptions,
                                             tflite::CreatePool2DOptions(out, {}, stride, stride, 1, 1).Union())};
      graphs.push_back(tflite::CreateSubGraphDirect(out, &tensors, &first, &second, &operators));
    }
    const std::vector codes{
        tflite::CreateOperatorCode(out, static_cast<std::int8_t>(tflite::BuiltinOperator::MAX_POOL_2D)),
        tflite::CreateOperatorCode(out, static_cast<std::int8_t>(tflite::BuiltinOperator::WHILE))};
    out.Finish(tflite::CreateModelDirect(out, 3, &codes, &graphs), "TFL3");
    return {reinterpret_cast<const char*>(out.GetBufferPointer()), out.GetSize()};
  }

  std::string tosa() const {
    namespace wire = tosa::wire;
    FlatBufferBuilder out;
    const auto tensor = [&](const char* name) {
      return wire::CreateTensorDirect(out, name, &shape, static_cast<std::uint32_t>(wire::Element::FP32));
    };
    const auto names = [&](int number) { return out.CreateVectorOfStrings({std::to_string(number)}); };
    const auto op = [&](wire::Op code, Offset<void> table) {
      const auto number = static_cast<std::uint8_t>(code);
      return wire::CreateOperator(out, number, number, table.o, names(operand), names(1));
    };
    const Indices kernel{1, 1};
    const Indices strides{stride, stride};
    const Indices pad(4);
    std::vector inputs{out.CreateString("0")};
    inputs.resize(1 + long_names, out.CreateString(std::string(mebibyte, 'n')));
    std::vector<Offset<wire::Region>> regions;
    for (int next = 1; next <= depth; ++next) {
      const std::string body = std::to_string(is_recursive ? 0 : next);
      const std::string condition = is_shared ? body : std::to_string(depth - 1);
      const std::vector operators{
          next < depth ? op(wire::Op::WHILE_LOOP, wire::CreateLoopDirect(out, condition.c_str(), body.c_str()).Union())
                       : op(wire::Op::MAX_POOL2D, wire::CreateMaxPoolDirect(out, &kernel, &strides, &pad).Union())};
      const std::vector blocks{wire::CreateBlock(out, {}, out.CreateVector(operators),
                                                 out.CreateVector(std::vector{tensor("0"), tensor("1")}),
                                                 out.CreateVector(inputs), names(1))};
      regions.push_back(wire::CreateRegionDirect(out, std::to_string(next - 1).c_str(), &blocks));
    }
    wire::FinishGraphBuffer(out, wire::CreateGraphDirect(out, wire::CreateVersion(out, 1, 0, 0, false), &regions));
    return {reinterpret_cast<const char*>(out.GetBufferPointer()), out.GetSize()};
  }

  Indices shape = {1, 2, 2, 1};
  int operand = 0;
  int stride = 1;
  int depth = 1;
  bool is_shared = true;  ///< Otherwise each condition is the last graph.
  bool is_recursive = false;
  int long_names = 0;  ///< How often it points at one name of a mebibyte.
};

}  // namespace

class LimitsTest : public QObject {
  Q_OBJECT

  /// A recording of a pool, which is node 1. The edit is to the first graph, or else is what its one step does.
  Path recording(NodeId id, const std::function<void(NodeData&)>& edit, bool is_step = false) const {
    Snapshot graph =
        Written("tf.Neg(tf.MaxPool(f32[1,2,2,1], ksize={1,1,1,1}, strides={1,1,1,1}, padding='SAME'))").graph;
    NodeData node = graph[id];
    edit(node);
    const Change change{id, graph.version(id), std::make_shared<const NodeData>(node)};
    if (!is_step) graph.put(id, change.after);
    const auto history = std::make_shared<History>(graph);
    if (is_step) history->append({.edits = {{Edit::Kind::rewire, {id}}}, .changes = {change}});
    write_recording(
        scratch_ / "bad.passlens",
        {.pipeline = "none", .history = history, .inputs = generate_inputs(Written("f32[1,2,2,1]").graph, 0)});
    return scratch_ / "bad.passlens";
  }

  std::string complaint_about_inputs(const Path& arrays) const {
    const Path model = scratch_.write("good.tflite", Made().tflite());
    const std::string path = to_string(arrays);
    const std::string complaint =
        complaint_under_caps(model, path.ends_with(".npz") ? std::vector<std::string>{"--inputs", path}
                                                           : std::vector<std::string>{"--input", "0=" + path});
    return complaint.find(path) != std::string::npos ? complaint : "the file is not named";
  }

  Scratch scratch_;

 private Q_SLOTS:
  void tflite_and_tosa_are_held_to_the_limits_data() {
    QTest::addColumn<bool>("is_tosa");
    QTest::newRow("tflite") << false;
    QTest::newRow("tosa") << true;
  }
  void tflite_and_tosa_are_held_to_the_limits() {
    QFETCH(bool, is_tosa);
    const auto file = [&](const Made& made) {
      return scratch_.write("made.bin", is_tosa ? made.tosa() : made.tflite());
    };
    COMPARE_TEXT(complaint_under_caps(file({})), "it runs");
    VERIFY_REFUSES(file({.shape = {1, 100'000, 100'000, 1}}), "over the limit of 8 GiB for one tensor");
    VERIFY_REFUSES(file({.shape = {0, INT32_MAX, INT32_MAX, INT32_MAX}}), "over the limit of 2^56 elements");
    VERIFY_REFUSES(file({.shape = {1, -2, 2, 1}}), "has a negative size");
    VERIFY_REFUSES(file({.shape = Indices(255, 1)}), "a rank of 255 is over the limit of 254");
    VERIFY_REFUSES(file({.operand = 1}),
                   is_tosa ? "nothing computes the tensor '1' before" : "'1' is written twice, or after");
    VERIFY_REFUSES(file({.operand = 9}), is_tosa ? "the tensor '9' is not declared" : "it names tensor 9");
    VERIFY_REFUSES(file({.stride = 0}), "[0, 0]");
    VERIFY_REFUSES(file({.depth = 40}), "the limit of 4000000 nodes");
    VERIFY_REFUSES(file({.depth = 66, .is_shared = false}), "nested deeper than the limit of 64");
    VERIFY_REFUSES(file({.depth = 2, .is_recursive = true}), "0 calls itself");
    VERIFY_REFUSES(file({.long_names = 10'000}), "beyond the limit of 512 MiB");
  }

  void a_recording_is_held_to_the_limits() {
    COMPARE_TEXT(complaint_under_caps(recording(1, [](NodeData&) {})), "it runs");
    for (const bool is_step : {false, true}) {
      const auto pool = [&](const std::function<void(NodeData&)>& edit) { return recording(1, edit, is_step); };
      VERIFY_REFUSES(pool([](NodeData& node) { node.results[0].shape = {INT64_MAX, 2}; }),
                     "over the limit of 2^56 elements");
      VERIFY_REFUSES(pool([](NodeData& node) { node.operands[0].node = 2; }), "depends on itself");
      VERIFY_REFUSES(pool([](NodeData& node) { node.operands[0].node = 99; }), "one that does not exist");
      VERIFY_REFUSES(pool([](NodeData& node) { node.operands[0].result = 1; }), "it is damaged: a node reads a value");
      VERIFY_REFUSES(pool([](NodeData& node) { node.results.clear(); }), "it is damaged: a node reads a value");
      VERIFY_REFUSES(pool([](NodeData& node) { node.attributes.set("strides", Ints{1, 0, 0, 1}); }), "[0, 0]");
    }
  }

  void a_file_that_is_too_long_is_not_read() {
#ifndef __linux__
    QSKIP("The files would take up their full size here.");
#endif
    const auto file = [&](std::string_view name, std::string_view start, Int size) {
      resize_file(scratch_.write(name, start), size);
      return scratch_ / name;
    };
    VERIFY_REFUSES(file("long.pb", "\n\1", 2 * gibibyte), "over the limit of 2 GiB");
    VERIFY_REFUSES(file("long.passlens", "....PLNS", 2 * gibibyte), "over the limit of 2 GiB");
    VERIFY_REFUSES(file("long.tflite", "....TFL3", 17 * gibibyte), "over the limit of 16 GiB");
    VERIFY_REFUSES(file("long.tosa", "....TOSA", 17 * gibibyte), "over the limit of 16 GiB");
    VERIFY_MENTIONS(complaint_about_inputs(file("long.npy", "\x93NUMPY", 17 * gibibyte)), "over the limit of 16 GiB");
  }

  void arrays_are_not_taken_at_their_word() {
    numpy::write_npy(scratch_ / "huge.npy", Tensor::filled(DType::f32, {1}, 0));
    std::string array = read_file(scratch_ / "huge.npy");
    array.replace(array.find("(1,)"), 19, "(100000, 100000), }");
    VERIFY_MENTIONS(complaint_about_inputs(scratch_.write("huge.npy", array)),
                    "over the limit of 8 GiB for one tensor");

    // A zip file's directory says how large each member will be. These say 3 GiB.
    const auto boasting = [&](int count) {
      std::vector<std::pair<std::string, Tensor>> members;
      for (int i = 0; i < count; ++i) members.emplace_back(std::to_string(i), Tensor::scalar(0));
      numpy::write_npz(scratch_ / "huge.npz", members);
      std::string zip = read_file(scratch_ / "huge.npz");
      constexpr std::size_t size_field = 24;
      for (std::size_t at = 0; (at = zip.find("PK\1\2", at)) != std::string::npos; ++at)
        zip.replace(at + size_field, 4, std::string("\0\0\0\xC0", 4));
      return scratch_.write("huge.npz", zip);
    };
    VERIFY_MENTIONS(complaint_about_inputs(boasting(1)), "it is damaged");
    VERIFY_MENTIONS(complaint_about_inputs(boasting(6)), "the limit of 16 GiB");
  }
};

QTEST_GUILESS_MAIN(LimitsTest)
#include "limits_test.moc"
