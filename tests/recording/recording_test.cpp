#include <QTest>

#include "core/debugger/debugger.h"
#include "tests/support/command_line.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

namespace {

Debugger open(const Path& file, PipelineOptions options = {}) {
  return {std::make_shared<const Model>(ModelOptions{.file = file}), std::move(options)};
}

bool is_same(const NodeVersion& a, const NodeVersion& b) { return a && b ? *a == *b : a == b; }

bool is_same(const Step& a, const Step& b) {
  const auto facts = [](const Step& s) { return std::tie(s.phase, s.pass, s.rule, s.root, s.read, s.loss, s.failure); };
  const auto edit = [](const Edit& e) { return std::tuple(e.kind, e.subject, e.other, e.detail, to_string(e.source)); };
  return facts(a) == facts(b) && std::ranges::equal(a.edits, b.edits, {}, edit, edit) &&
         std::ranges::equal(a.changes, b.changes, [](const Change& x, const Change& y) {
           return x.id == y.id && is_same(x.before, y.before) && is_same(x.after, y.after);
         });
}

/// A small number at a place in a file, least significant byte first.
std::size_t number_at(std::string_view bytes, std::size_t at) {
  return static_cast<unsigned char>(bytes[at]) + (256U * static_cast<unsigned char>(bytes[at + 1]));
}

}  // namespace

class RecordingTest : public QObject {
  Q_OBJECT

  Command cli(std::string_view arguments) const { return {scratch_ / ".", arguments}; }

  Scratch scratch_;

 private Q_SLOTS:
  void initTestCase() {
    for (const char* name : {"shared.pbtxt", "residual.pbtxt", "careless_fusion.lua", "fold_batch_norm.lua"})
      scratch_.write(name, example(name));
    scratch_.write("gone.lua", example("careless_fusion.lua"));
    QCOMPARE(cli("check shared.pbtxt --passes gone.lua --seed 5 -o bad.passlens").status, 1);
    QVERIFY(remove(scratch_ / "gone.lua"));
  }

  void a_round_trip_keeps_everything() {
    const Path script = scratch_ / "careless_fusion.lua";
    Debugger live = open(scratch_ / "shared.pbtxt", {.knobs = {{"UseFuseReluPass", false}}, .rule_files = {script}});
    const Compilation compilation = live.compile();
    const triage::Report report = live.check(compilation.ending, {});
    live.record(scratch_ / "trip.passlens", compilation, report);

    const Recording read = read_recording(scratch_ / "trip.passlens");
    QCOMPARE(read.history->size(), live.history()->size());
    for (const NodeId id : live.history()->initial().ids())
      QVERIFY(read.history->initial()[id] == live.history()->initial()[id]);
    for (int number = 1; number <= read.history->size(); ++number) {
      const Step& step = live.history()->step(number);
      QVERIFY(is_same(read.history->step(number), step));
      QVERIFY(read.sources.at(std::string(step.source().file)) == live.source_text(step.source().file));
    }
    COMPARE_TEXT(read.sources.at(to_string(script)), example("careless_fusion.lua"));
    QVERIFY(read.inputs == live.model()->inputs());
    QVERIFY(read.knobs == live.options().knobs);
    const auto tally = [](const Tally& t) { return std::tie(t.pass, t.rule, t.applied, t.declined); };
    QVERIFY(std::ranges::equal(read.compilation.tallies, compilation.tallies, {}, tally, tally));
    const auto finding = [](const triage::Finding& f) {
      return std::tuple(f.kind, f.step, f.explanation(), f.value, f.before, f.after, f.element, f.bound);
    };
    const triage::Report kept = read.report.value_or(triage::Report());
    QCOMPARE(kept.findings.size(), 1U);
    QVERIFY(std::ranges::equal(kept.findings, report.findings, {}, finding, finding));
    QVERIFY(kept.counts() == report.counts());
  }

  void it_needs_no_script() {
    COMPARE_TEXT(open(scratch_ / "bad.passlens").source_text("gone.lua").value_or(""), example("careless_fusion.lua"));
    const Command check = cli("check bad.passlens --json");
    QCOMPARE(check.status, 1);
    QCOMPARE(check.first_bad()["source"].toString(), "gone.lua:8");
  }

  void every_command_does_on_a_recording_what_it_does_on_the_model() {
    const std::string live = "residual.pbtxt --pipeline tflite --passes fold_batch_norm.lua";
    QCOMPARE(cli("compile " + live + " -o good.passlens").status, 0);
    for (const std::string command : {"steps ", "run ", "check "}) {
      const Command replay = cli(command + "good.passlens");
      QCOMPARE(replay.status, 0);
      COMPARE_TEXT(replay.out, cli(command + live).out);
    }
    VERIFY_MENTIONS(cli("steps good.passlens").out, "FoldBatchNorm");
    QCOMPARE(cli("compile " + live + " -o live.tflite").status, 0);
    QCOMPARE(cli("compile good.passlens -o replay.tflite").status, 0);
    QVERIFY(read_file(scratch_ / "replay.tflite") == read_file(scratch_ / "live.tflite"));
  }

  void an_invalid_or_endless_run_is_kept_too_data() {
    QTest::addColumn<QString>("verdict");
    QTest::newRow("n:set_input(1, n)") << "invalid";
    QTest::newRow("n:set_input(1, false)") << "invalid";
    QTest::newRow("replace(n):with(create('tfl.ADD', { n:input(1) }))") << "invalid";
    QTest::newRow("replace(n):with(n:clone())") << "cycle";
  }
  void an_invalid_or_endless_run_is_kept_too() {
    QFETCH(QString, verdict);
    scratch_.write("broken.lua",
                   fmt::format("rule('Broken', 'tfl.TANH', function(n) {} end)", QTest::currentDataTag()));
    QCOMPARE(cli("compile shared.pbtxt --passes broken.lua -o broken.passlens").status, 1);
    QCOMPARE(cli("check broken.passlens --json").json()["verdict"].toString(), verdict);
    QCOMPARE(cli("steps broken.passlens").status, 1);
  }

  void a_newer_version_is_refused() {
    // The version is the root table's first field, so its offset is the third entry of that table's vtable.
    std::string bytes = read_file(scratch_ / "bad.passlens");
    const std::size_t root = number_at(bytes, 0);
    ++bytes[root + number_at(bytes, root - number_at(bytes, root) + 4)];
    scratch_.write("newer.passlens", bytes);
    const Command steps = cli("steps newer.passlens");
    QCOMPARE(steps.status, 2);
    VERIFY_MENTIONS(steps.errors, fmt::format("format version {}", Recording::format_version + 1));
  }

  void a_file_that_is_cut_off_is_refused() {
    const std::string bytes = read_file(scratch_ / "bad.passlens");
    for (const std::size_t size : {std::size_t{8}, bytes.size() / 2, bytes.size() - 8}) {
      scratch_.write("cut.passlens", bytes.substr(0, size));
      const Command check = cli("check cut.passlens");
      QCOMPARE(check.status, 2);
      VERIFY_MENTIONS(check.errors, "cut off");
    }
  }

  void a_failed_save_leaves_the_old_file() {
    const Path path = scratch_ / "kept.passlens";
    std::ofstream(path) << "old";
    permissions(path, std::filesystem::perms::owner_read);
    VERIFY_MENTIONS(error_of([&] { write_recording(path, read_recording(scratch_ / "bad.passlens")); }), "read-only");
    COMPARE_TEXT(read_file(path), "old");
  }

  /// Each was made in resources/examples by `check shared.pbtxt --passes careless_fusion.lua -o`. Never make one again.
  void every_format_version_still_opens_data() {
    QTest::addColumn<QString>("name");
    for (std::uint32_t version = 1; version <= Recording::format_version; ++version)
      QTest::addRow("%u", version) << QString("version_%1.passlens").arg(version);
  }
  void every_format_version_still_opens() {
    QFETCH(QString, name);
    const Path folder = path_from(PASSLENS_SOURCE_DIR) / "tests" / "recording";
    const Recording recording = read_recording(folder / name.toStdString());
    const int step = recording.report.value_or(triage::Report()).findings.at(0).step;
    COMPARE_TEXT(recording.history->step(step).rule, "CarelessFuseRelu");
    VERIFY_MENTIONS(recording.sources.at("careless_fusion.lua"), "replace(relu):with(conv)");
    QVERIFY(recording.inputs.at("image").dims() == Ints({1, 6, 6, 2}));
    QCOMPARE(Command(folder, "check " + name.toStdString() + " --json").first_bad()["step"].toInt(), step);
  }
};

QTEST_GUILESS_MAIN(RecordingTest)
#include "recording_test.moc"
