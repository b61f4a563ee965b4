#include <QTest>

#include "core/formats/numpy/numpy.h"
#include "core/formats/tosa/tosa.h"
#include "tests/support/command_line.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

class TosaCliTest : public QObject {
  Q_OBJECT

  Command cli(std::string_view arguments) const { return {scratch_ / ".", arguments}; }

  Scratch scratch_;

 private Q_SLOTS:
  void initTestCase() {
    scratch_.write("shared.pbtxt", example("shared.pbtxt"));
    scratch_.write("drops.lua", "rule('Mine', 'tosa.CLAMP', function(n) replace(n):with(n:input(1)) end)");
    COMPARE_TEXT(cli("compile shared.pbtxt -o shared.tosa").errors, "");
  }

  void an_export_gives_the_values_of_its_source_under_any_name() {
    scratch_.write("no_suffix", read_file(scratch_ / "shared.tosa"));
    QCOMPARE(cli("run shared.pbtxt --seed 3 -o a.npz").status, 0);
    QCOMPARE(cli("run no_suffix --seed 3 -o b.npz").status, 0);
    const NamedTensors actual = numpy::read_npz(scratch_ / "b.npz");
    QVERIFY(!actual.empty());
    for (const auto& [name, expected] : numpy::read_npz(scratch_ / "a.npz"))
      COMPARE_TEXT(disagreement({actual.at(name)}, {expected}), "");
    QCOMPARE(cli("check shared.pbtxt --pipeline tosa").status, 0);
  }

  void a_faulty_rule_is_blamed_and_reduced_to_a_tosa_file_from_a_recording_too() {
    QCOMPARE(cli("check shared.tosa").status, 0);
    QCOMPARE(cli("check shared.tosa --passes drops.lua --json").first_bad()["rule"].toString(), "Mine");
    QCOMPARE(cli("compile shared.tosa --passes drops.lua -o run.passlens").status, 0);
    QCOMPARE(cli("check run.passlens --json").first_bad()["rule"].toString(), "Mine");
    COMPARE_TEXT(cli("compile run.passlens -o replayed.tosa").errors, "");
    COMPARE_TEXT(cli("reduce shared.tosa --passes drops.lua -o small").errors, "");
    COMPARE_TEXT(ops_of(tosa::read(scratch_ / "small/model.tosa")), "CLAMP");
  }

  void what_is_not_lowered_is_refused_by_name() {
    const Command off = cli("compile shared.pbtxt --knob ConvertRelu=off -o off.tosa");
    QCOMPARE(off.status, 2);
    VERIFY_MENTIONS(off.errors, "cannot be written as TOSA: ConvertRelu was turned off");
    QVERIFY(!exists(scratch_ / "off.tosa"));
    VERIFY_MENTIONS(cli("compile shared.tosa -o back.tflite").errors, "cannot be written as TFLite");
    scratch_.write("cut.tosa", "TO");
    VERIFY_MENTIONS(cli("run cut.tosa").errors, "cut.tosa: it is cut off");
  }

  void an_unsigned_input_may_be_given_as_such() {
    const Written written(
        "tosa.RESCALE(i8[1], i32[1]{1073741824}, i8[1]{31}, i8[1]{0}, i8[1]{0}, input_unsigned=true)");
    tosa::write(scratch_ / "unsigned.tosa", written.graph);
    numpy::write_npy(scratch_ / "in.npy", tensors("u8[1]{200}")[0]);
    const std::string& name = written.graph[written.graph.inputs()[0]].name;
    VERIFY_MENTIONS(cli(fmt::format("run unsigned.tosa --input {}=in.npy", name)).out, "[100]");
  }
};

QTEST_GUILESS_MAIN(TosaCliTest)
#include "tosa_cli_test.moc"
