#include <QJsonArray>
#include <QTest>

#include "core/formats/numpy/numpy.h"
#include "tests/support/command_line.h"
#include "tests/support/running.h"
#include "tests/support/vendor_files.h"

using namespace passlens;
using namespace passlens::test;

class CompareCliTest : public QObject {
  Q_OBJECT

  Command cli(std::string_view arguments) const { return {scratch_ / ".", arguments}; }

  static QStringList blamed(const QJsonObject& report, const char* side) {
    return report["first_divergence"][side].toVariant().toStringList();
  }

  Scratch scratch_;

 private Q_SLOTS:
  void initTestCase() {
    write_vendor_files(scratch_);
    numpy::write_npy(scratch_ / "image.npy", numpy::read_npz(scratch_ / "sample.npz").at("image"));
    for (const char* arguments : {"compile before.pb -o floats.circle", "compile before.pb -o floats.tosa",
                                  "compile right.tflite -o bytes.tosa", "compile before.pb -o steps.passlens"})
      COMPARE_TEXT(cli(arguments).errors, "");
  }

  void gives_a_verdict_and_its_status_data() {
    QTest::addColumn<QString>("verdict");
    QTest::addColumn<int>("status");
    QTest::newRow("before.pb right.tflite") << "agrees" << 0;
    QTest::newRow("right.tflite before.pb --input image=image.npy") << "agrees" << 0;
    QTest::newRow("before.pb floats.circle") << "agrees" << 0;
    QTest::newRow("floats.tosa floats.circle") << "agrees" << 0;
    QTest::newRow("bytes.tosa right.tflite") << "agrees" << 0;
    QTest::newRow("steps.passlens right.tflite") << "agrees" << 0;
    QTest::newRow("before.pb after.tflite") << "differs" << 1;
    QTest::newRow("floats.tosa after.tflite") << "differs" << 1;
    QTest::newRow("before.pb after.tflite --steps 1000") << "agrees" << 0;
    QTest::newRow("before.pb custom.tflite") << "unchecked" << 3;
    QTest::newRow("before.pb custom.tflite --output relu --output t5") << "agrees" << 0;
    QTest::newRow("before.pb right.tflite --pin conv t5") << "differs" << 1;
  }

  void gives_a_verdict_and_its_status() {
    QFETCH(const QString, verdict);
    QFETCH(const int, status);
    const Command command = cli(fmt::format("compare {} --json", QTest::currentDataTag()));
    QVERIFY2(command.status == status, (command.errors + command.out).c_str());
    QCOMPARE(command.json()["verdict"].toString(), verdict);
    QCOMPARE(command.json().contains("first_divergence"), verdict == "differs");
  }

  void blames_the_converter_and_clears_the_device() {
    const QJsonObject report = cli("compare before.pb after.tflite --inputs sample.npz --json").json();
    QCOMPARE(blamed(report, "b"), QStringList{"t5"});
    QCOMPARE(blamed(report, "a").mid(1), (QStringList{"padded", "conv", "relu"}));
    QVERIFY(report["first_divergence"]["pair"]["local_error"]["worst_steps"].toDouble() > 40);
    QCOMPARE(report["device"]["verdict"].toString(), "agrees");
    VERIFY_MENTIONS(report["pairs"][0]["evidence"].toString().toStdString(), "transposed");
  }

  void blames_the_device_if_the_files_agree() {
    const Command command = cli("compare before.pb right.tflite --inputs sample.npz --json");
    QCOMPARE(command.status, 0);
    QCOMPARE(command.json().value("device")["verdict"].toString(), "differs");
  }

  void compares_a_model_with_saved_tensors() {
    QCOMPARE(cli("run after.tflite --value t3 --value t5 --value t8 -o device.npz").status, 0);
    QCOMPARE(cli("compare after.tflite device.npz").status, 0);
    QCOMPARE(blamed(cli("compare right.tflite device.npz --json -o on_device").json(), "b"), QStringList{"t5"});
    QCOMPARE(Command(scratch_ / "on_device", "compare a.tflite b.npz --inputs inputs.npz").status, 1);
  }

  void lets_a_saved_tensor_stand_in() {
    QCOMPARE(cli("run right.tflite --value t3 --value t8 -o dump.npz").status, 0);
    const Command command = cli("compare before.pb custom.tflite --saved dump.npz");
    QVERIFY2(command.status == 0, (command.errors + command.out).c_str());
  }

  void writes_both_regions_as_a_reproducer() {
    const Command command = cli("compare before.pb after.tflite --inputs sample.npz -o small");
    QCOMPARE(command.status, 1);
    const std::string line = read_file(scratch_ / "small/command.txt");
    VERIFY_MENTIONS(command.out, line);
    const std::string arguments = line.substr(line.find(' ') + 1, line.size() - line.find(' ') - 2);
    const QJsonObject again = Command(scratch_ / "small", arguments + " --json").json();
    QCOMPARE(blamed(again, "b"), QStringList{"t5"});
    QCOMPARE(again["pairs"].toArray().size(), 2);
  }

  void refuses_bad_input_by_name_data() {
    QTest::addColumn<QString>("message");
    QTest::newRow("before.pb missing.tflite") << "missing.tflite";
    QTest::newRow("sample.npz before.pb") << "the model goes first";
    QTest::newRow("before.pb floats.circle --inputs sample.npz") << "neither file has a tensor called 't8'";
    QTest::newRow("before.pb right.tflite --pin relu t9") << "B computes no tensor called 't9'";
    QTest::newRow("before.pb right.tflite --pipeline tflite") << "--pipeline";
    QTest::newRow("before.pb") << "OTHER";
  }

  void refuses_bad_input_by_name() {
    QFETCH(const QString, message);
    const Command command = cli(fmt::format("compare {}", QTest::currentDataTag()));
    QCOMPARE(command.status, 2);
    VERIFY_MENTIONS(command.errors, message.toStdString());
  }
};

QTEST_GUILESS_MAIN(CompareCliTest)
#include "compare_cli_test.moc"
