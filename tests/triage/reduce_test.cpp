#include "core/triage/reduce.h"

#include <QTest>

#include "core/debugger/reproducer.h"
#include "core/formats/graphdef/graphdef.h"
#include "core/formats/numpy/numpy.h"
#include "core/formats/tflite/tflite.h"
#include "tests/support/command_line.h"
#include "tests/support/model_pairs.h"
#include "tests/support/scratch.h"
#include "tests/support/scripted.h"

using namespace passlens;
using namespace passlens::test;

namespace {

/// `site` reads and defines `x`, between layers that have nothing to do with the fault.
Snapshot model_around(std::string_view site) {
  constexpr std::string_view layer =
      "x = tf.Tanh(tf.BiasAdd(tf.Conv2D(x, f32[1,1,16,16]{~}, strides={1,1,1,1}, padding='SAME'), f32[16]{~})); ";
  return Written(fmt::format("x = f32[?,12,12,16]; {0}{0}{0}{1}; {0}{0}x", layer, site)).graph;
}

}  // namespace

class ReduceTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void a_finding_comes_down_to_a_few_small_ops_data() {
    QTest::addColumn<QByteArray>("site");
    QTest::addColumn<QByteArray>("rule");
    QTest::addColumn<QString>("verdict");
    QTest::addColumn<int>("ops");
    const auto row = [](const char* name, const char* site, const char* rule, const char* verdict, int ops) {
      QTest::newRow(name) << QByteArray(site) << QByteArray(rule) << verdict << ops;
    };
    row("hidden by the inputs", "x = tf.Relu6(x)", "'tfl.RELU6', function(n) replace(n):with(n:as('tfl.RELU')) end",
        "differs", 1);
    // The third op is the Identity that makes the convolution an output too.
    row("a bystander",
        "c = tf.Conv2D(x, f32[3,3,16,16]{~}, strides={1,1,1,1}, padding='SAME'); x = tf.Maximum(tf.Relu(c), tf.Neg(c))",
        "'tfl.RELU', function(n) local c = n:input(1):producer() "
        "if c.op == 'tfl.CONV_2D' then c:set('fused_activation_function', 'RELU') replace(n):with(c) end end",
        "differs", 3);
    row("a frozen batch", "x = tf.Reshape(tf.Sin(tf.Softmax(tf.Reshape(x, {-1,2304}))), {-1,12,12,16})",
        "'tfl.RESHAPE', function(n) local shape = n:input(2):constant() "
        "if shape:min() < 0 then n:set_input(2, shape:abs()) end end",
        "differs", 1);
    row("heads", "x = tf.Reshape(tf.Transpose(tf.Reshape(x, {-1,12,12,4,4}), {0,1,2,4,3}), {-1,12,12,16})",
        "'tfl.TRANSPOSE', function(n) if n:input(1):producer().op == 'tfl.RESHAPE' then replace(n):with(n:input(1)) "
        "end end",
        "differs", 2);
    row("ties", "x = tf.Round(x)",
        "'tfl.ROUND', function(n) replace(n):with(create('tfl.FLOOR', { create('tfl.ADD', { n:input(1), 0.5 }) })) end",
        "differs", 1);
    row("invalid", "x = tf.Abs(x)", "'tfl.ABS', function(n) n:set_input(1, n) end", "invalid", 1);
    row("a cycle", "x = tf.Abs(x)", "'tfl.ABS', function(n) replace(n):with(n:clone()) end", "cycle", 1);
    row("growth", "x = tf.Abs(x)", "'tfl.ABS', function(n) n:set_input(1, n:as('tfl.NEG')) end", "cycle", 1);
  }
  void a_finding_comes_down_to_a_few_small_ops() {
    QFETCH(QByteArray, site);
    QFETCH(QByteArray, rule);
    QFETCH(QString, verdict);
    QFETCH(int, ops);
    const Scratch scratch;
    graphdef::write(scratch / "whole.pb", model_around(site.data()));
    const Path script = scratch.write("model.lua", fmt::format("rule('Faulty', {})", rule.data()));
    Debugger debugger(std::make_shared<const Model>(ModelOptions{.file = scratch / "whole.pb"}),
                      {.rule_files = {script}});
    const triage::Report report = debugger.check(debugger.compile().ending, {});
    COMPARE_TEXT(report.verdict(), verdict.toStdString());

    const Reproducer reproducer = write_reproducer(debugger, report.findings.at(0), scratch / "small");
    QCOMPARE(reproducer.ops, ops);
    for (const auto& [name, tensor] : numpy::read_npz(scratch / "small/inputs.npz")) QVERIFY(tensor.size() <= 16);

    remove(script);
    const std::string line = read_file(scratch / "small/command.txt");
    COMPARE_TEXT(line, reproducer.command + "\n");
    const QJsonObject again =
        Command(scratch / "small", reproducer.command.substr(line.find(' ') + 1) + " --json").json();
    QCOMPARE(again["verdict"].toString(), verdict);
    QCOMPARE(again["first_bad"]["rule"].toString(), "Faulty");

    QCOMPARE(Command(scratch / "small", "run model.pb --inputs inputs.npz -o actual.npz").status, 0);
    QVERIFY(numpy::read_npz(scratch / "small/actual.npz") == numpy::read_npz(scratch / "small/expected.npz"));
  }

  void a_quantised_model_keeps_its_scales() {
    const Snapshot floats = named_graph(network);
    const Scratch scratch;
    tflite::write(scratch / "whole.tflite", quantized(floats, generate_inputs(floats, 1)));
    scratch.write("flip.lua",
                  "rule('Flip', 'tfl.CONV_2D', function(n) local w = n:input(2):constant() "
                  "if w:min() < 0 then n:set_input(2, compute('canon.Maximum', { w, 0 })) end end)");
    const Command reduce(scratch / ".", "reduce whole.tflite --passes flip.lua -o small");
    QVERIFY2(reduce.status == 0, reduce.errors.c_str());
    const Snapshot small = tflite::read(scratch / "small/model.tflite").graph;
    COMPARE_TEXT(ops_of(small), "CONV_2D");
    const Type& input = small[small.inputs().front()].results[0];
    QVERIFY(input.quantization && element_count(input.dims()) <= 16);
    QCOMPARE(Command(scratch / "small", "check model.tflite --inputs inputs.npz --passes flip.lua").status, 1);
  }

  void an_op_that_cannot_be_evaluated_is_cut_away() {
    const Written model("tf.Neg(tf.Abs(!tf.Tanh(f32[8])))");
    const Pipeline pipeline = scripted("rule('Loop', 'tf.Abs', function(n) n:set_input(1, n) end)");
    const auto reproduce = [&](const triage::Specimen& specimen) {
      const triage::Report report = checked(Run(specimen.graph, pipeline), specimen.inputs);
      return report.findings.empty() ? std::nullopt : std::optional(report.findings[0]);
    };
    const Run run(model.graph, pipeline);
    const triage::Specimen smallest =
        triage::reduce(*run.history, generate_inputs(model.graph, 0), checked(run).findings.at(0), reproduce);
    COMPARE_TEXT(ops_of(smallest.graph), "Abs");
    QVERIFY(smallest.can_run());
  }

  void drift_keeps_only_the_steps_that_it_needs() {
    std::string text = "x = f32[64]; ";
    for (int i = 0; i < 100; ++i) text += "x = tf.Neg(x); ";
    const Scratch scratch;
    graphdef::write(scratch / "whole.pb", Written(text + "x").graph);
    scratch.write("nudge.lua", R"(rule("Nudge", "tf.Neg", function(n)
      replace(n):with(create("tf.Mul", { n:input(1), -1 - 32 * 2^-23 })) end))");
    const Command reduce(scratch / ".", "reduce whole.pb --pipeline none --passes nudge.lua -o small");
    QVERIFY2(reduce.status == 0, reduce.errors.c_str());
    QVERIFY(std::stoi(reduce.out) < 20);
    const QJsonObject again =
        Command(scratch / "small", "check model.pb --inputs inputs.npz --pipeline none --passes nudge.lua --json")
            .json();
    QCOMPARE(again["first_bad"]["kind"].toString(), "drift");
  }
};

QTEST_GUILESS_MAIN(ReduceTest)
#include "reduce_test.moc"
