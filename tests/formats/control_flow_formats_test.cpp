#include <schemas/tflite_generated.h>

#include <QTest>

#include "core/formats/graphdef/graphdef.h"
#include "core/formats/tflite/tflite.h"
#include "core/ir/regions.h"
#include "core/ir/verifier.h"
#include "core/passes/pipelines.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

namespace {

/// Collatz from 6 takes 8 steps.
const char* const collatz =
    "w = tf.While($i32[]{6}, i32[]{0}){tf.Greater(%0, i32[]{1})}"
    "{tf.If(tf.Equal(tf.FloorMod(%0, i32[]{2}), i32[]{0}), %0)"
    "{tf.FloorDiv(%0, i32[]{2})}{tf.AddV2(tf.Mul(%0, i32[]{3}), i32[]{1})}; tf.AddV2(%1, i32[]{1})}; w#1";

/// A loop over one float, as TensorFlow spells it. `body` holds the nodes of its body, of which `y` is returned.
std::string loop_text(std::string_view body, std::string_view body_name = "step", std::string_view shape = "") {
  constexpr std::string_view function =
      "function {{ signature {{ name: '{}' input_arg {{ name: 'x' type: DT_FLOAT }} output_arg {{ name: 'r' }} }} {} "
      "ret {{ key: 'r' value: 'y:z:0' }} }}";
  constexpr std::string_view test =
      "node_def { name: 'ten' op: 'Const' attr { key: 'value' value { tensor { dtype: DT_FLOAT float_val: 10 } } } }"
      "node_def { name: 'y' op: 'Less' input: ['x', 'ten:output:0'] }";
  return fmt::format(
      "node {{ name: 'x' op: 'Placeholder' attr {{ key: 'dtype' value {{ type: DT_FLOAT }} }} "
      "attr {{ key: 'shape' value {{ shape {{}} }} }} }}"
      "node {{ name: 'loop' op: 'While' input: 'x' attr {{ key: 'T' value {{ list {{ type: DT_FLOAT }} }} }} "
      "attr {{ key: 'output_shapes' value {{ list {{ shape {{ {} }} }} }} }}"
      "attr {{ key: 'cond' value {{ func {{ name: 'test' }} }} }} attr {{ key: 'body' value {{ func {{ name: '{}' }} "
      "}} }} }}"
      "library {{ {} {} {} }} versions {{ producer: 27 }}",
      shape, body_name, fmt::format(function, "test", test), fmt::format(function, "step", body),
      fmt::format(function, "twice", "node_def { name: 'y' op: 'AddV2' input: ['x', 'x'] }"));
}

double result_for_3(const std::string& text) {
  const Scratch scratch;
  const Snapshot graph = with_types(graphdef::read(scratch.write("loop.pbtxt", text)));
  return outputs_of(graph, {{"x", Tensor::scalar(3)}})[0].at(0);
}

}  // namespace

class ControlFlowFormatsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void functions_become_regions_and_calls_in_them_are_inlined() {
    QCOMPARE(result_for_3(loop_text("node_def { name: 'y' op: 'Mul' input: ['x', 'x'] }")), 81);
    QCOMPARE(result_for_3(loop_text("node_def { name: 'y' op: 'twice' input: 'x' }")), 12);
  }

  void what_is_wrong_with_a_loop_is_named() {
    const auto error_for = [](const std::string& text) { return error_of([&] { result_for_3(text); }); };
    const std::string_view square = "node_def { name: 'y' op: 'Square' input: 'x' }";
    VERIFY_MENTIONS(error_for(loop_text(square, "gone")),
                    "loop: its body is the function 'gone', which the file does not have");
    VERIFY_MENTIONS(error_for(loop_text(square, "test")),
                    "result 0 of its body is bool[], but argument 0 of its body is float32[]");
    VERIFY_MENTIONS(error_for(loop_text(square, "step", "dim { size: 2 }")),
                    "operand 0 is float32[], but argument 0 of its condition is float32[2]");
    VERIFY_MENTIONS(error_for(loop_text("node_def { name: 'y' op: 'Lgamma' input: 'x' }")),
                    "in its body at iteration 0: tf.Lgamma");
    VERIFY_MENTIONS(error_for(loop_text("node_def { name: 'y' op: 'Switch' input: ['x', 'x'] }")),
                    "lower_control_flow=False");
    VERIFY_MENTIONS(
        error_for(
            loop_text("node_def { name: 'y' op: 'While' input: 'x' attr { key: 'T' value { list { type: DT_FLOAT } } }"
                      "attr { key: 'cond' value { func { name: 'test' } } }"
                      "attr { key: 'body' value { func { name: 'step' } } } }")),
        "calls itself");
  }

  void tensorflow_takes_only_a_scalar_for_a_condition() {
    const Written written("tf.If($bool[1]{0}){1}{2}");
    VERIFY_MENTIONS(error_of([&] { outputs_of(written.graph, written.given); }), "must be a scalar bool, not bool[1]");
  }

  void a_graphdef_keeps_nested_regions() {
    const Scratch scratch;
    const Written written(collatz);
    graphdef::write(scratch / "model.pb", written.graph);
    const Snapshot graph = graphdef::read(scratch / "model.pb");
    QCOMPARE(nested_nodes(graph, 2).size(), nested_nodes(written.graph, written["w"]).size());
    QCOMPARE(outputs_of(graph, written.given)[0].at(0), 8);
  }

  void regions_are_subgraphs_and_a_second_export_changes_nothing() {
    const Scratch scratch;
    const Written written(collatz);
    for (const tflite::Format format : {tflite::Format::tflite, tflite::Format::circle}) {
      tflite::write(scratch / "first", Run(written.graph, builtin_pipeline("tflite")).graph, format);
      const std::string bytes = read_file(scratch / "first");
      const auto& subgraphs = *tflite::GetModel(bytes.data())->subgraphs();
      QCOMPARE(subgraphs.size(), 5U);
      COMPARE_TEXT(subgraphs.Get(2)->name()->str(), "body of n2");

      const tflite::Contents contents = tflite::read(scratch / "first");
      QCOMPARE(outputs_of(contents.graph, written.given)[0].at(0), 8);
      tflite::write(scratch / "second", contents.graph, format, contents.envelope);
      QVERIFY(read_file(scratch / "second") == bytes);
    }
  }

  void a_list_takes_the_shape_that_its_stacking_states() {
    const Scratch scratch;
    const Written written(
        "w = tf.While(i32[]{0}, tf.TensorListReserve(i32[]{-1}, i32[]{9}), $f32[2]{1,2}){tf.Less(%0, i32[]{9})}"
        "{tf.AddV2(%0, i32[]{1}); tf.TensorListSetItem(%1, %0, %2); tf.AddV2(%2, %2)};"
        "tf.Sum(tf.TensorListStack(w#1, {2}), {0})");
    COMPARE_TEXT(disagreement(outputs_of(written.graph, written.given), tensors("f32[2]{511,1022}")), "");
    graphdef::write(scratch / "model.pb", written.graph);
    const Run run(graphdef::read(scratch / "model.pb"), builtin_pipeline("tflite"));
    COMPARE_TEXT(error_of([&] { tflite::write(scratch / "out", run.graph, tflite::Format::tflite); }), "no error");
    COMPARE_TEXT(
        disagreement(outputs_of(tflite::read(scratch / "out").graph, written.given), tensors("f32[2]{511,1022}")), "");
  }

  void a_slice_at_a_counter_keeps_its_shape() {
    const auto type_of = [](const char* text) {
      const Written written(text);
      return to_string(written.graph.type({written.root()}));
    };
    COMPARE_TEXT(
        type_of("StridedSlice(f32[5,4,3], i32[2], i32[2], {1,1}, shrink_axis_mask=2, begin_mask=1, end_mask=1)"),
        "float32[5,3]");
    COMPARE_TEXT(type_of("StridedSlice(f32[5,1,3], i32[2], i32[2], {-1,1}, begin_mask=2)"), "float32[?,?,3]");
    COMPARE_TEXT(type_of("Slice(f32[5,4], i32[2], {2,-1})"), "float32[2,?]");
  }
};

QTEST_GUILESS_MAIN(ControlFlowFormatsTest)
#include "control_flow_formats_test.moc"
