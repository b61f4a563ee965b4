#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>
#include <QTest>

#include "core/formats/graphdef/graphdef.h"
#include "core/formats/numpy/numpy.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

class CliTest : public QObject {
  Q_OBJECT

  struct Result {
    int status;
    QByteArray out;
    std::string errors;
  };

  Result cli(const QString& arguments) const {
    QProcess process;
    process.setWorkingDirectory(QString::fromStdString(to_string(scratch_ / ".")));
    process.start(PASSLENS_BIN_DIR "/passlens-cli", arguments.split(' '));
    const bool has_ended = process.waitForFinished() && process.exitStatus() == QProcess::NormalExit;
    return {has_ended ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError().toStdString()};
  }

  QJsonObject steps(const QString& options = "") const {
    return QJsonDocument::fromJson(cli("steps model.pb --json" + options).out).object();
  }

  Scratch scratch_;

 private Q_SLOTS:
  void initTestCase() {
    // Nodes are called by their place: n2 is the Conv2D.
    const Written model(
        "tf.Relu(tf.Sub(tf.Conv2D(f32[?,1,1,2], f32[1,1,2,2]{..}, strides={1,1,1,1}, padding='SAME'), f32[2]{100,1}))");
    graphdef::write(scratch_ / "model.pb", model.graph);
    graphdef::write(scratch_ / "erf.pb", Written("tf.Erf(f32[2])").graph);
    QByteArray text = QByteArray::fromStdString(read_file(scratch_ / "model.pb"));
    scratch_.write("cut.pb", text.left(text.size() / 2).toStdString());
    scratch_.write("unknown.pb", text.replace("Relu", "Rule").toStdString());
    scratch_.write("empty.pb", "");
    scratch_.write("foreign.pb", "\x89PNG\r\n\x1a\n");
    const std::vector<Tensor> inputs = tensors("f32[1,1,1,2]{1,10}; f32[1,2]{0}; i32[1,1,1,2]{0}");
    numpy::write_npz(scratch_ / "inputs.npz", {{{"in0", inputs[0]}}});
    numpy::write_npy(scratch_ / "x.npy", inputs[0]);
    numpy::write_npy(scratch_ / "flat.npy", inputs[1]);
    numpy::write_npy(scratch_ / "integers.npy", inputs[2]);
  }

  void run_writes_the_outputs_or_the_named_values_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QByteArray>("expected");
    const auto row = [](const char* options, const char* name, const char* expected) {
      QTest::newRow(options) << name << QByteArray(expected);
    };
    row("--inputs inputs.npz", "out0", "f32[1,1,1,2]{0,41}");
    row("--input in0=x.npy --pipeline tflite", "out0", "f32[1,1,1,2]{0,41}");
    row("--input in0:0=x.npy --pipeline canon --step 4", "out0", "f32[1,1,1,2]{0,41}");
    row("--inputs inputs.npz --value n2", "n2", "f32[1,1,1,2]{31,42}");
    row("--inputs inputs.npz --value n2 --pipeline canon", "n2", "f32[1,1,1,2]{31,42}");
    row("--inputs inputs.npz --output n4:0 --pipeline tflite", "n4", "f32[1,1,1,2]{-69,41}");
  }
  void run_writes_the_outputs_or_the_named_values() {
    QFETCH(QString, name);
    QFETCH(QByteArray, expected);
    QCOMPARE(cli(QString("run model.pb -o out.npz ") + QTest::currentDataTag()).status, 0);
    QVERIFY(numpy::read_npz(scratch_ / "out.npz") ==
            (NamedTensors{{name.toStdString(), tensors(expected.constData())[0]}}));
  }

  void generated_inputs_follow_the_seed_and_the_shape() {
    const QByteArray first = cli("run model.pb --value in0 --seed 1 --input-shape in0=3,1,1,2").out;
    VERIFY_MENTIONS(first.toStdString(), "float32[3,1,1,2]");
    QCOMPARE(cli("run model.pb --value in0 --seed 1 --input-shape in0=3,1,1,2").out, first);
    QVERIFY(cli("run model.pb --value in0 --seed 2 --input-shape in0=3,1,1,2").out != first);
  }

  void compile_writes_the_same_tflite_file_every_time() {
    QCOMPARE(cli("compile model.pb -o a.tflite").status, 0);
    QCOMPARE(cli("compile model.pb -o b.tflite").status, 0);
    COMPARE_TEXT(read_file(scratch_ / "a.tflite").substr(4, 4), "TFL3");
    QVERIFY(read_file(scratch_ / "a.tflite") == read_file(scratch_ / "b.tflite"));
  }

  void steps_are_numbered_from_one_and_cite_their_source() {
    const QJsonObject report = steps();
    QCOMPARE(report["ops_before"]["tf.Conv2D"].toInt(), 1);
    QCOMPARE(report["ops_after"].toObject().keys(), (QStringList{"canon.Pull", "canon.Push", "const", "tfl.CONV_2D"}));
    const QJsonArray list = report["steps"].toArray();
    for (int i = 0; i < list.size(); ++i) {
      QCOMPARE(list.at(i)["step"].toInt(), i + 1);
      const QRegularExpressionMatch source =
          QRegularExpression(R"(^(core/.+):\d+$)").match(list.at(i)["source"].toString());
      QVERIFY(source.hasMatch() && QFile::exists(PASSLENS_SOURCE_DIR "/" + source.captured(1)));
    }
    QCOMPARE(list.last().toObject()["pass"].toString(), "FuseReluPass");
    QCOMPARE(list.last().toObject()["rule"].toString(), "FuseRelu");
  }

  void knobs_and_skips_change_the_result() {
    QCOMPARE(steps(" --knob UseFuseConv2DAddSubPass=off").value("ops_after")["tfl.SUB"].toInt(), 1);
    QCOMPARE(
        steps(" --skip " + QString::number(steps()["steps"].toArray().size())).value("ops_after")["tfl.RELU"].toInt(),
        1);
  }

  void a_model_with_an_unknown_op_is_compiled_and_evaluated_up_to_there() {
    const Result listed = cli("steps unknown.pb");
    QCOMPARE(listed.status, 0);
    VERIFY_MENTIONS(listed.errors, "tf.Rule 'n5'");
    VERIFY_MENTIONS(cli("run unknown.pb --inputs inputs.npz --value n4").out.toStdString(), "[-69, 41]");
  }

  void bad_input_is_named_and_leaves_no_output_data() {
    QTest::addColumn<QByteArray>("cause");
    const auto row = [](const QByteArray& arguments, const char* cause) {
      QTest::newRow(arguments.constData()) << QByteArray(cause);
    };
    for (const QByteArray command : {"run -o new.npz ", "compile -o new.tflite ", "steps --json "}) {
      row(command + "missing.pb", "missing.pb");
      row(command + "empty.pb", "empty.pb: it is empty");
      row(command + "cut.pb", "cut off");
      row(command + "foreign.pb", "not a TensorFlow GraphDef");
      row(command + "model.pb --input y=x.npy", "no input called 'y'; it has 'in0'");
      row(command + "model.pb --input in0=flat.npy",
          "has the shape float32[?,1,1,2], but the given tensor is float32[1,2]");
      row(command + "model.pb --input in0=integers.npy", "has the type float32, but the given tensor is int32");
      row(command + "model.pb --knob UseMagic=on", "no knob called 'UseMagic'");
    }
    row("run -o new.npz unknown.pb", "tf.Rule 'n5': this op is not implemented");
    row("run -o new.npz model.pb --value nothing", "no value called 'nothing'");
    row("run -o new.npz model.pb --step 99", "no step 99");
    row("run -o new.npz model.pb --input-shape in0=1,2", "cannot have the shape");
    row("run -o new.npz model.pb --pipeline magic", "magic");
    row("run -o inputs.npz model.pb --inputs inputs.npz", "would overwrite an input");
    row("compile -o new.tflite unknown.pb", "tf.Rule 'n5': this op is not implemented");
    row("compile -o new.tflite erf.pb", "TFLite has no such op");
    row("compile -o new.tflite model.pb --knob ConvertRelu=off", "ConvertRelu was turned off");
    row("compile -o new.onnx model.pb", "suffix");
    row("compile -o nowhere/new.tflite model.pb", "nowhere");
  }
  void bad_input_is_named_and_leaves_no_output() {
    QFETCH(QByteArray, cause);
    const auto count_files = [&] { return std::ranges::distance(std::filesystem::directory_iterator(scratch_ / ".")); };
    const auto files_before = count_files();
    const Result result = cli(QTest::currentDataTag());
    QCOMPARE(result.status, 2);
    VERIFY_MENTIONS(result.errors, cause.constData());
    QCOMPARE(result.out, "");
    QCOMPARE(count_files(), files_before);
  }
};

QTEST_GUILESS_MAIN(CliTest)
#include "cli_test.moc"
