#include "core/formats/graphdef/graphdef.h"

#include <QTest>

#include "core/ir/text.h"
#include "core/passes/pipelines.h"
#include "tests/support/notation.h"
#include "tests/support/random_graph.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

namespace {

std::string node(std::string_view name, std::string_view op, std::string_view rest = "") {
  return fmt::format("node {{ name: '{}' op: '{}' {} }}\n", name, op, rest);
}

const std::string floats = "attr { key: 'dtype' value { type: DT_FLOAT } } ";
const std::string two_floats = floats + "attr { key: 'shape' value { shape { dim { size: 2 } } } } ";
const std::string x = node("x", "Placeholder", two_floats);

std::string constant(std::string_view type, std::string_view values, int size = 3) {
  const std::string tensor = fmt::format("dtype: DT_{} tensor_shape {{ dim {{ size: {} }} }} {}", type, size, values);
  return node("c", "Const", "attr { key: 'value' value { tensor { " + tensor + " } } }");
}

/// A field of Protocol Buffers that holds a message of fewer than 128 bytes.
std::string field(int number, const std::string& bytes) {
  return std::string{static_cast<char>((number * 8) + 2), static_cast<char>(bytes.size())} + bytes;
}

std::string names(const Snapshot& graph, const std::vector<NodeId>& ids) {
  std::string all;
  for (const NodeId id : ids) all += (all.empty() ? "" : " ") + graph[id].name;
  return all;
}

}  // namespace

class GraphdefTest : public QObject {
  Q_OBJECT

  Snapshot read(const std::string& contents, const graphdef::ReadOptions& options = {}) const {
    return Run(graphdef::read(scratch_.write("model.pb", contents), options), builtin_pipeline("canon")).graph;
  }

  Scratch scratch_;

 private Q_SLOTS:
  void a_constant_is_read_however_it_is_stored() {
    const std::vector<std::pair<std::string, const char*>> forms{
        {constant("FLOAT", "float_val: [1, 2.5, -inf]"), "f32[3]{1,2.5,-inf}"},
        {constant("FLOAT", "float_val: [1, 2]"), "f32[3]{1,2,2}"},
        {constant("FLOAT", ""), "f32[3]{0}"},
        {constant("FLOAT", "", 0), "f32[0]{}"},
        {constant("FLOAT", R"(tensor_content: '\000\000\300?')", 1), "f32[1]{1.5}"},
        {constant("DOUBLE", "double_val: 0.1"), "f64[3]{0.1}"},
        {constant("HALF", "half_val: [15360, 49152]"), "f16[3]{1,-2,-2}"},
        {constant("INT8", "int_val: [-128, 127]"), "i8[3]{-128,127,127}"},
        {constant("UINT8", R"(tensor_content: '\377\000\001')"), "u8[3]{255,0,1}"},
        {constant("INT32", "int_val: -7"), "i32[3]{-7}"},
        {constant("INT64", "int64_val: 5000000000"), "i64[3]{5e9}"},
        {constant("BOOL", "bool_val: [false, true]"), "bool[3]{0,1,1}"},
    };
    for (const auto& [text, expected] : forms)
      COMPARE_TEXT(disagreement(outputs_of(read(text), {}), tensors(expected), 0), "");
  }

  void text_may_have_a_byte_order_mark_comments_and_windows_line_ends() {
    const QByteArray text =
        QByteArray::fromStdString("\xEF\xBB\xBF# A model.\n" + node("y", "Tanh", "input: 'x:0'") + x)
            .replace("\n", "\r\n");
    COMPARE_TEXT(ops_of(read(text.toStdString())), "Tanh");
  }

  void what_is_written_is_read_back() {
    for (const char* name : {"model.pb", "model.pbtxt"}) {
      for (std::uint64_t seed = 0; seed < 5; ++seed) {
        const Snapshot graph = random_tf_graph(seed);
        graphdef::write(scratch_ / name, graph);
        const Snapshot back = graphdef::read(scratch_ / name);
        const NamedTensors inputs = generate_inputs(graph, seed);
        COMPARE_TEXT(names(back, back.outputs()), names(graph, graph.outputs()));
        COMPARE_TEXT(disagreement(outputs_of(back, inputs), outputs_of(graph, inputs), 0), "");
      }
    }
  }

  void the_outputs_are_what_nothing_reads_unless_they_are_chosen() {
    const std::string text = x + node("unused", "Placeholder", two_floats) + node("a", "Abs", "input: 'x'") +
                             node("guard", "Neg", "input: 'x'") + node("init", "NoOp") +
                             node("b", "Exp", "input: ['a', '^guard']") +
                             node("s", "Unpack", "input: 'a' attr { key: 'num' value { i: 2 } }");
    const Snapshot all = read(text);
    COMPARE_TEXT(names(all, all.inputs()), "x unused");
    COMPARE_TEXT(names(all, all.outputs()), "b s s:1");
    const Snapshot chosen = read(text, {.outputs = {"s:1", "a:0"}});
    COMPARE_TEXT(names(chosen, chosen.outputs()), "s:1 a");
    COMPARE_TEXT(ops_of(chosen), "Abs Unpack");
  }

  void a_placeholder_with_a_default_is_an_input_only_if_it_is_fed() {
    const std::string text = constant("FLOAT", "float_val: 3", 2) +
                             node("p", "PlaceholderWithDefault", "input: 'c' " + two_floats) +
                             node("y", "Neg", "input: 'p'");
    COMPARE_TEXT(disagreement(outputs_of(read(text), {}), tensors("f32[2]{-3}")), "");
    COMPARE_TEXT(
        disagreement(outputs_of(read(text, {.fed = {"p"}}), {{"p", tensors("f32[2]{1}")[0]}}), tensors("f32[2]{-1}")),
        "");
  }

  void a_called_function_is_inlined() {
    const Snapshot graph =
        read(x + node("y", "PartitionedCall", "input: 'x' attr { key: 'f' value { func { name: 'f' } } }") +
             "library { function { signature { name: 'f' input_arg { name: 'a' } output_arg { name: 'r' } }"
             "  node_def { name: 'n' op: 'Neg' input: 'a' } node_def { name: 'e' op: 'Exp' input: 'n:y:0' }"
             "  ret { key: 'r' value: 'e:y:0' } } }");
    COMPARE_TEXT(ops_of(graph), "Neg Exp");
    COMPARE_TEXT(names(graph, graph.outputs()), "y");
  }

  void an_unknown_op_or_attribute_is_kept_and_marked() {
    const std::string text = to_text(read(x + node("a", "Mystery", "input: 'x'") +
                                          node("b", "Relu", "input: 'x' attr { key: 'slope' value { f: 1 } }")));
    VERIFY_MENTIONS(text, "# a  !! this op is not implemented");
    VERIFY_MENTIONS(text, "# b  !! the attribute 'slope' is not implemented");
  }

  void a_file_that_is_no_frozen_graph_is_told_for_what_it_is() {
    using namespace std::string_literals;
    const std::string binary = field(1, field(1, "x") + field(2, "NoOp"));
    const std::vector<std::pair<std::string, const char*>> files{
        {"", "it is empty"},
        {x.substr(0, 50), "not a whole GraphDef"},
        {binary + binary.substr(0, 7), "cut off"},
        {"Dear reader,\n", "line 1"},
        {"\x89PNG\r\n\x1a\n\0\0"s, "not a TensorFlow GraphDef"},
        {"\x89HDF\r\n\x1a\n", "Keras or HDF5"},
        {"PK\x03\x04", "zip archive"},
        {"\x08\x01" + field(2, field(2, binary)), "it is a SavedModel. passlens reads frozen graphs"},
        {"saved_model_schema_version: 1 meta_graphs { }", "SavedModel"},
        {node("w", "VariableV2", floats), "w: it is a variable. passlens reads frozen graphs"},
        {node("w", "VarHandleOp", floats), "convert_variables_to_constants"},
        {x + node("y", "Abs", "inptu: 'x'"), "inptu"},
        {x + node("y", "Abs", "input: 'z'"), "there is no tensor called 'z'"},
        {x + node("y", "Abs", "input: 'x:1'"), "it has no result 1"},
        {x + x, "two nodes are called 'x'"},
        {x, "it has no outputs"},
        {node("a", "Abs", "input: 'a'") + node("y", "Abs", "input: 'a'"), "depends on itself"},
        {constant("FLOAT", "float_val: [1, 2, 3, 4]"), "it lists 4 values"},
        {constant("FLOAT", "tensor_content: 'abc'"), "takes 12 bytes, but there are 3"},
    };
    for (const auto& file : files) VERIFY_MENTIONS(error_of([&] { read(file.first); }), file.second);
  }

  void a_saved_models_folder_gets_the_advice_too() {
    scratch_.write("saved_model.pb", "");
    VERIFY_MENTIONS(error_of([&] { graphdef::read(scratch_ / "."); }), "it is a SavedModel");
  }
};

QTEST_GUILESS_MAIN(GraphdefTest)
#include "graphdef_test.moc"
