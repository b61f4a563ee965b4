#include <QTest>

#include "core/formats/numpy/numpy.h"
#include "tests/support/command_line.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

class CocoCliTest : public QObject {
  Q_OBJECT

  Command cli(std::string_view arguments) const { return {scratch_ / ".", arguments}; }

  Tensor value(std::string_view arguments, const char* name) const {
    const Command run = cli(fmt::format("run {} --value {} -o value.npz", arguments, name));
    require(run.status == 0, "{}", run.errors);
    return numpy::read_npz(scratch_ / "value.npz").at(name);
  }

  Scratch scratch_;
  const std::string faulty_ = "residual.pbtxt --pipeline coco --passes eager_sharing.lua";

 private Q_SLOTS:
  void initTestCase() {
    for (const char* name : {"residual.pbtxt", "eager_sharing.lua"}) scratch_.write(name, example(name));
  }

  void a_name_keeps_its_numbers_in_a_shared_bag_and_inside_a_tree() {
    for (const char* name : {"stem/relu", "block/add", "probabilities"})
      COMPARE_TEXT(disagreement({value("residual.pbtxt --pipeline coco", name)}, {value("residual.pbtxt", name)}), "");
  }

  void a_run_and_its_recording_both_meet_the_poison() {
    QVERIFY(!disagreement({value(faulty_, "stem/relu")}, {value("residual.pbtxt", "stem/relu")}).empty());
    QCOMPARE(cli("check " + faulty_ + " -o faulty.passlens").status, 1);
    QVERIFY(value("faulty.passlens", "stem/relu") == value(faulty_, "stem/relu"));
    VERIFY_MENTIONS(cli("check faulty.passlens").out, "reads 'stem/pad' from bag 0, and overwrites elements");
  }

  void reduce_keeps_only_the_two_instructions_that_share_a_bag() {
    const Command reduce = cli("reduce " + faulty_ + " -o small");
    QCOMPARE(reduce.status, 0);
    VERIFY_MENTIONS(reduce.out, "2 ops still make EagerSharing fail");
  }

  void the_example_is_right_without_its_bug() {
    scratch_.write(
        "right.lua",
        QByteArray::fromStdString(example("eager_sharing.lua")).replace("position + 1", "position").toStdString());
    VERIFY_MENTIONS(cli("steps residual.pbtxt --pipeline coco --passes right.lua").out, "EagerSharing");
    QCOMPARE(cli("check residual.pbtxt --pipeline coco --passes right.lua").status, 0);
  }

  void show_gives_the_peak_and_knobs_lists_the_passes() {
    scratch_.write("tanh.pbtxt", example("tanh.pbtxt"));
    VERIFY_MENTIONS(cli("show tanh.pbtxt --pipeline coco").out, "# Peak storage: ");
    QVERIFY(cli("show tanh.pbtxt").out.find("Peak") == std::string::npos);
    VERIFY_MENTIONS(cli("knobs").out, "UseShareBagPass");
  }
};

QTEST_GUILESS_MAIN(CocoCliTest)
#include "coco_cli_test.moc"
