#include <QTest>

#include "core/formats/graphdef/graphdef.h"
#include "core/formats/numpy/numpy.h"
#include "tests/support/command_line.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

class ControlFlowCliTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  /// Doubles 1 until it is 20 or more, which takes five iterations, and negates the result if it is below zero.
  void initTestCase() {
    const Written written(
        "w = tf.While(f32[]){tf.Less(%0, 20)}{twice = tf.AddV2(%0, %0); twice};"
        "tf.If(tf.Less(w, 0), w){minus = tf.Neg(%0); minus}{%0}");
    twice_ = written.graph[written["twice"]].name;
    minus_ = written.graph[written["minus"]].name;
    graphdef::write(scratch_ / "model.pb", written.graph);
    numpy::write_npz(scratch_ / "one.npz", std::array{std::pair(std::string("in0"), Tensor::scalar(1))});
    numpy::write_npz(scratch_ / "zero.npz", std::array{std::pair(std::string("in0"), Tensor::scalar(0))});
  }

  void the_cap_is_an_error_and_an_option() {
    const Command endless = run("--inputs zero.npz -o out.npz");
    QCOMPARE(endless.status, 2);
    VERIFY_MENTIONS(endless.errors, "tf.While 'n1': the loop has not ended at the cap of 10000 iterations");
    QVERIFY(!exists(scratch_ / "out.npz"));
    VERIFY_MENTIONS(run("--inputs one.npz --max-iterations 4").errors, "the cap of 4 iterations");
    VERIFY_MENTIONS(run("--inputs one.npz --max-iterations 5").out, "= 32");
    QCOMPARE(Command(scratch_ / "", "check model.pb --inputs one.npz --max-iterations 4").status, 3);
    QCOMPARE(Command(scratch_ / "", "check model.pb --inputs one.npz").status, 0);
  }

  void a_value_inside_a_loop_is_read_in_any_iteration() {
    VERIFY_MENTIONS(run("--inputs one.npz --value " + twice_).out, "= 32");
    VERIFY_MENTIONS(run("--inputs one.npz --iteration 2 --pipeline tflite --value " + twice_).out, "= 8");
    VERIFY_MENTIONS(run("--inputs one.npz --iteration 5 --value " + twice_).errors,
                    "has no iteration 5: the last is 4");
    VERIFY_MENTIONS(run("--inputs one.npz --max-iterations 3 --iteration 1 --value " + twice_).out, "= 4");
  }

  void a_branch_that_does_not_run_has_no_values() {
    const Command command = run("--inputs one.npz --value " + minus_);
    QCOMPARE(command.status, 2);
    VERIFY_MENTIONS(command.errors, "the then branch of tf.If");
    VERIFY_MENTIONS(command.errors, "does not run on these inputs");
  }

 private:
  Command run(const std::string& arguments) const { return {scratch_ / "", "run model.pb " + arguments}; }

  Scratch scratch_;
  std::string twice_;
  std::string minus_;
};

QTEST_GUILESS_MAIN(ControlFlowCliTest)
#include "control_flow_cli_test.moc"
