#include "core/formats/tosa/tosa.h"

#include <schemas/tosa_generated.h>

#include <QTest>

#include "core/passes/pipelines.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;
namespace wire = tosa::wire;
using flatbuffers::Offset;
using Names = std::vector<std::string>;

namespace {

/// Writes what passlens itself would not, block by block. The first block is the last to be ended.
struct File {
  template <class Element, class T = float>
  void tensor(const char* name, Element type, const std::vector<int>& shape, const std::vector<T>& numbers = {},
              bool is_variable = false) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(numbers.data());
    const std::vector data(bytes, bytes + (numbers.size() * sizeof(T)));
    tensors.push_back(
        wire::CreateTensorDirect(out, name, &shape, static_cast<std::uint32_t>(type), &data, is_variable));
  }

  void scalars(std::initializer_list<const char*> names, wire::Element type = wire::Element::FP32) {
    for (const char* name : names) tensor(name, type, {});
  }

  template <class Code>
  void op(Code code, const Names& inputs, const Names& outputs, Offset<void> table = {}, int tag = -1) {
    const auto number = static_cast<std::uint32_t>(code);
    operators.push_back(wire::CreateOperator(out, number, tag < 0 ? number : tag, table.o,
                                             out.CreateVectorOfStrings(inputs), out.CreateVectorOfStrings(outputs)));
  }

  void end_block(const char* name, const Names& inputs, const Names& outputs) {
    const std::vector blocks{wire::CreateBlock(out, out.CreateString(name),
                                               out.CreateVector(std::exchange(operators, {})),
                                               out.CreateVector(std::exchange(tensors, {})),
                                               out.CreateVectorOfStrings(inputs), out.CreateVectorOfStrings(outputs))};
    regions.insert(regions.begin(), wire::CreateRegionDirect(out, name, &blocks));
  }

  Snapshot read(int major = 1, int minor = 0, bool is_draft = false) {
    wire::FinishGraphBuffer(
        out, wire::CreateGraphDirect(out, wire::CreateVersion(out, major, minor, 0, is_draft), &regions));
    write_file(scratch / "made.tosa", std::as_bytes(std::span(out.GetBufferPointer(), out.GetSize())));
    return tosa::read(scratch / "made.tosa");
  }

  Scratch scratch;
  flatbuffers::FlatBufferBuilder out;
  std::vector<Offset<wire::Operator>> operators;
  std::vector<Offset<wire::Tensor>> tensors;
  std::vector<Offset<wire::Region>> regions;
};

Snapshot round_trip(const Snapshot& graph) {
  const Scratch scratch;
  tosa::write(scratch / "again.tosa", graph);
  return tosa::read(scratch / "again.tosa");
}

std::string names_of(const Snapshot& graph, const std::vector<NodeId>& ids) {
  std::string names;
  for (const NodeId id : ids) names += graph[id].name + ";";
  return names;
}

}  // namespace

class TosaFormatTest : public QObject {
  Q_OBJECT
  using Op = wire::Op;
  using Element = wire::Element;

 private Q_SLOTS:
  // total = 100;  for (i = x; i < 10; i += 2x) total += i
  void a_loop_captures_values_and_writes_a_variable() {
    File file;
    file.scalars({"a"});
    file.scalars({"goes_on"}, Element::BOOL);
    file.op(Op::GREATER, {"limit", "a"}, {"goes_on"});
    file.end_block("cond", {"a"}, {"goes_on"});
    file.scalars({"i", "next", "seen", "sum"});
    file.op(Op::VARIABLE_READ, {"total"}, {"seen"});
    file.op(Op::ADD, {"seen", "i"}, {"sum"});
    file.op(Op::VARIABLE_WRITE, {"sum"}, {"total"});
    file.op(Op::ADD, {"i", "step"}, {"next"});
    file.end_block("body", {"i"}, {"next"});
    file.scalars({"x", "step", "last", "result"});
    file.tensor("limit", Element::FP32, {}, {10.0F});
    file.tensor("total", Element::FP32, {}, {100.0F}, true);
    file.op(Op::WHILE_LOOP, {"x"}, {"last"}, wire::CreateLoopDirect(file.out, "cond", "body").Union());
    file.op(Op::ADD, {"x", "x"}, {"step"});  // After the loop that needs it.
    file.op(Op::CONST, {}, {"limit"});
    file.op(Op::IDENTITY, {"total"}, {"result"});
    file.end_block("main", {"x"}, {"last", "result"});

    const Snapshot graph = file.read();
    for (const Snapshot& form : {graph, round_trip(graph), round_trip(Run(graph, builtin_pipeline("tosa")).graph)}) {
      COMPARE_TEXT(disagreement(outputs_of(form, {{"x", Tensor::scalar(1)}}), tensors("11; 125")), "");
      const auto is_write = [&](NodeId id) { return form[id].op->name == "tosa.VARIABLE_WRITE"; };
      QCOMPARE(std::ranges::count_if(form.ids(), is_write), 1);
    }
  }

  void a_variable_without_a_value_is_unpredictable() {
    File file;
    file.scalars({"y"});
    file.tensor<Element, float>("v", Element::FP32, {}, {}, true);
    file.op(Op::VARIABLE_READ, {"v"}, {"y"});
    file.end_block("main", {}, {"y"});
    VERIFY_MENTIONS(error_of([&] { outputs_of(file.read(), {}); }), "tosa.VARIABLE 'v': the result is unpredictable");
  }

  void fully_connected_of_0_80_becomes_a_convolution() {
    File file;
    file.tensor("x", wire::OldElement::INT8, {1, 2});
    file.tensor("w", wire::OldElement::INT4, {2, 2}, std::vector<std::uint8_t>{0x21, 0xF3});  // 1 2, 3 -1
    file.tensor("b", wire::OldElement::INT32, {2}, std::vector{100, 200});
    file.tensor("y", wire::OldElement::INT32, {1, 2});
    file.op(wire::OldOp::CONST, {}, {"w"}, {}, 0);
    file.op(wire::OldOp::CONST, {}, {"b"}, {}, 0);
    file.op(wire::OldOp::FULLY_CONNECTED, {"x", "w", "b"}, {"y"}, wire::CreateOldFullyConnected(file.out, 1, 0).Union(),
            19);
    file.end_block("main", {"x"}, {"y"});
    const Snapshot graph = file.read(0, 80);
    for (const Snapshot& form : {graph, round_trip(graph)}) {
      COMPARE_TEXT(ops_of(form), "RESHAPE CONV2D RESHAPE");
      COMPARE_TEXT(
          disagreement(outputs_of(form, {{"x", tensors("i8[1,2]{3,11}")[0]}}), tensors("i32[1,2]{122,196}"), 0), "");
      QVERIFY(std::ranges::any_of(form.ids(), [&](NodeId id) {
        return form[id].op->name == "tosa.CONV2D" && form[id].attributes.get("int4").flag();
      }));
    }
  }

  void a_custom_op_is_written_back_and_an_unknown_one_is_not() {
    for (const std::uint32_t code : {static_cast<std::uint32_t>(Op::CUSTOM), 200U}) {
      File file;
      file.scalars({"x", "y"});
      const std::vector<std::uint8_t> bytes{1, 2, 3};
      file.op(code, {"x"}, {"y"}, wire::CreateCustomDirect(file.out, "mine", "here", &bytes).Union());
      file.end_block("main", {"x"}, {"y"});
      const Snapshot graph = file.read();
      VERIFY_MENTIONS(error_of([&] { outputs_of(graph, {{"x", Tensor::scalar(1)}}); }), "this op is not implemented");
      if (code == 200) {
        VERIFY_MENTIONS(error_of([&] { round_trip(graph); }), "tosa.OP_200 'y'");
      } else {
        QVERIFY(round_trip(graph)[1].attributes == graph[1].attributes && !graph[1].attributes.empty());
      }
    }
  }

  void a_file_that_cannot_be_understood_says_why() {
    const auto error = [](const std::function<void(File&)>& fill, int major = 1, int minor = 0, bool is_draft = false) {
      File file;
      file.scalars({"x", "y"});
      fill(file);
      file.end_block("main", {"x"}, {"y"});
      return error_of([&] { outputs_of(file.read(major, minor, is_draft), {{"x", Tensor::scalar(1)}}); });
    };
    const auto plain = [](File& file) { file.op(Op::ABS, {"x"}, {"y"}, {}, 0); };
    COMPARE_TEXT(error(plain), "no error");
    VERIFY_MENTIONS(error(plain, 0, 60), "made.tosa: it has version 0.60");
    VERIFY_MENTIONS(error(plain, 1, 1, true), "follows a draft");
    VERIFY_MENTIONS(error([](File&) {}), "nothing computes the tensor 'y'");
    VERIFY_MENTIONS(error([](File& file) { file.op(Op::ABS, {"y"}, {"y"}); }), "nothing computes the tensor 'y'");
    VERIFY_MENTIONS(error([](File& file) { file.op(Op::ABS, {"z"}, {"y"}); }), "'z' is not declared");
    VERIFY_MENTIONS(error([](File& file) { file.op(Op::ABS, {"x"}, {"x"}); }), "'x' is written twice");
    VERIFY_MENTIONS(error([](File& file) { file.op(Op::CONST, {}, {"y"}); }), "holds no numbers");
    VERIFY_MENTIONS(error([](File& file) { file.tensor("c", Element::FP32, {9}, {1.0F}); }), "take 36 bytes");
    const auto loop_over = [](const char* graph) {
      return [=](File& file) {
        file.op(Op::WHILE_LOOP, {"x"}, {"y"}, wire::CreateLoopDirect(file.out, graph, graph).Union());
      };
    };
    VERIFY_MENTIONS(error(loop_over("main")), "its graph number 0 calls itself");
    VERIFY_MENTIONS(error(loop_over("gone")), "there is no graph called 'gone'");
  }

  void inputs_and_outputs_keep_their_names_and_order() {
    const Written written("x = f32[?,2]; unused = i32[1]; y = tosa.ABS(x); y; x; y; f32[2]{1,2}");
    const Snapshot again = round_trip(written.graph);
    COMPARE_TEXT(names_of(again, again.inputs()), names_of(written.graph, written.graph.inputs()));
    COMPARE_TEXT(names_of(again, again.outputs()), "out0;out1;out2;out3;");
    COMPARE_TEXT(to_string(again.type({again.inputs()[0]})), "float32[?,2]");
    const NamedTensors inputs = generate_inputs(again, 1, 3);
    COMPARE_TEXT(disagreement(outputs_of(again, inputs), outputs_of(written.graph, inputs), 0), "");
  }

  void what_tosa_cannot_hold_is_refused_by_name() {
    const auto error = [](const char* graph) { return error_of([&] { round_trip(Written(graph).graph); }); };
    VERIFY_MENTIONS(error("Abs(f32[1])"), "canon.Abs 'n1': it is no op of TOSA");
    VERIFY_MENTIONS(error("f64[1]"), "TOSA has no float64");
    VERIFY_MENTIONS(error("f32[0]"), "no empty tensors");
    VERIFY_MENTIONS(error("i64[1]{1e15}"), "does not fit in INT48");
    VERIFY_MENTIONS(error("tosa.RESHAPE(f32[2], i64[1])"), "its shape is not a constant");
  }
};

QTEST_GUILESS_MAIN(TosaFormatTest)
#include "tosa_test.moc"
