#include "tests/fuzz/targets.h"

#include <QTest>

#include "core/ir/text.h"
#include "core/passes/pipelines.h"
#include "tests/fuzz/extremes.h"
#include "tests/fuzz/trial.h"
#include "tests/support/scripted.h"

using namespace passlens;

class TargetsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() {  // NOLINT(readability-identifier-naming)
    QVERIFY(fuzz::small_models().size() > 500);
  }

  void every_seed_opens_and_half_of_one_does_no_harm() {
    for (const fuzz::Target& target : fuzz::targets()) {
      const fuzz::Seeds seeds = target.seeds();
      QVERIFY2(seeds.size() >= 10, target.name.data());
      for (std::size_t i = 0; i < seeds.size(); i += 1 + (seeds.size() / 40)) {
        QVERIFY2(target.run(seeds[i]), fmt::format("seed {} of {}", i, target.name).c_str());
        target.run(seeds[i].substr(0, seeds[i].size() / 2));
      }
    }
  }

  void any_op_gives_values_or_a_message_at_any_extreme() {
    fuzz::lower_limits();
    std::array<int, 2> outcomes{};
    for (const Model& sound : fuzz::small_models()) {
      for (const fuzz::Extreme& extreme : fuzz::extremes_of(sound.graph)) {
        Model model = sound;
        if (!fuzz::attempt([&] { model.graph = with_extreme(sound.graph, extreme); })) continue;
        try {
          ++outcomes[fuzz::evaluate(model) ? 1 : 0];
        } catch (const std::exception& error) {
          QFAIL(fmt::format("{} in\n{}", error.what(), to_text(model.graph)).c_str());
        }
      }
    }
    QVERIFY(outcomes[0] > 5'000 && outcomes[1] > 5'000);
  }

  void the_mean_of_nothing_is_lowered_without_dividing_by_zero() {
    const test::Run run(test::Written("MEAN(i8[3,0]@(0.5,2), {1})@(0.5,2)").graph, builtin_pipeline("tosa"));
    QVERIFY(run.compilation.ending.kind == Ending::Kind::finished);
  }

  void a_conditional_without_a_condition_is_left_unchecked() {
    const test::Written written("If(bool[]){f32[2]{1}}{f32[2]{2}}");
    const fuzz::Extreme bare{written.root(), [](NodeData& node) { node.operands = {}; }};
    const test::Run run(with_extreme(written.graph, bare), builtin_pipeline("tflite"));
    VERIFY_MENTIONS(test::checked(run).why_unchecked, "has 0 operands");
  }
};

QTEST_GUILESS_MAIN(TargetsTest)
#include "targets_test.moc"
