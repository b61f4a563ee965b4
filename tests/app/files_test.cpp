// Files as users bring them, and saves that go wrong.

#include <QProcess>
#include <QTest>

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#endif

#include "core/formats/graphdef/graphdef.h"
#include "core/formats/numpy/numpy.h"
#include "core/formats/tflite/tflite.h"
#include "tests/support/command_line.h"
#include "tests/support/model_pairs.h"
#include "tests/support/notation.h"
#include "tests/support/running.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;
namespace fs = std::filesystem;

namespace {

constexpr std::string_view faulty = "shared.pbtxt --passes careless_fusion.lua";

struct Folder : Scratch {
  Folder() {
    for (const char* name : {"shared.pbtxt", "tanh.pbtxt", "careless_fusion.lua"}) write(name, example(name));
    write_npz("x.npz", "x", Tensor::of(DType::f32, {2}, {1, 2}));
    graphdef::write(*this / "neg.pb", named_graph("x = f32[2]; y = tf.Neg(x); y"));
    graphdef::write(*this / "abs.pb", named_graph("x = f32[2]; y = tf.Abs(x); y"));
  }

  Command cli(std::string_view arguments) const { return {*this / "", arguments}; }
  void write_npz(std::string_view file, const std::string& name, const Tensor& tensor) const {
    numpy::write_npz(*this / file, std::array{std::pair(name, tensor)});
  }

  std::map<Path, std::string> contents() const {
    std::map<Path, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(*this / ""))
      files[entry.path()] = entry.is_regular_file() ? read_file(entry.path()) : "";
    return files;
  }
};

void add_saves() {
  QTest::addColumn<QString>("command");
  QTest::addColumn<QString>("file");
  const auto row = [](const std::string& command, const char* file) {
    QTest::newRow(file) << QString::fromStdString(command) << file;
  };
  for (const char* file : {"é.TFLITE", "é.Circle", "é.TOSA", "é.PASSLENS"})
    row(fmt::format("compile shared.pbtxt -o {}", file), file);
  for (const char* file : {"é.NPZ", "é.NPY"}) row(fmt::format("run shared.pbtxt -o {}", file), file);
  row("check shared.pbtxt -o checked.Passlens", "checked.Passlens");
  row(fmt::format("reduce {} -o small", faulty), "small/expected.npz");
  row("compare neg.pb abs.pb -o apart", "apart/inputs.npz");
}

}  // namespace

class FilesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() { qputenv("LC_ALL", "C"); }

  void a_name_is_found_with_or_without_its_zero_data() {
    QTest::addColumn<QString>("model");
    QTest::addColumn<QString>("zero");
    for (const char* model : {"bare.pb", "bare.tflite", "bare.tosa", "zero.tflite", "zero.tosa"}) {
      for (const char* zero : {"", ":0"}) QTest::addRow("%s x%s", model, zero) << model << zero;
    }
  }
  void a_name_is_found_with_or_without_its_zero() {
    QFETCH(QString, model);
    QFETCH(QString, zero);
    const Folder f;
    Snapshot graph = named_graph("x = f32[2]; t = ABS(x); y = NEG(t); y");
    for (const NodeId id : model.startsWith("zero") ? graph.ids() : std::vector<NodeId>()) {
      NodeData node = graph[id];
      node.name += ":0";
      graph.put(id, std::make_shared<const NodeData>(node));
    }
    tflite::write(f / "first.tflite", graph, tflite::Format::tflite);
    const std::string file = model.toStdString();
    if (model.endsWith(".pb")) {
      graphdef::write(f / file, named_graph("x = f32[2]; t = tf.Abs(x); y = tf.Neg(t); y"));
    } else {
      QCOMPARE(f.cli("compile first.tflite -o " + file).status, 0);
    }
    const Tensor x = Tensor::of(DType::f64, {2}, {-3, 4});
    f.write_npz("in.npz", "x" + zero.toStdString(), x);
    numpy::write_npy(f / "in.npy", x);
    const auto cli = [&](const char* command) { return f.cli(QString(command).arg(model, zero).toStdString()); };
    for (const char* command :
         {"run %1 --inputs in.npz --value t%2", "run %1 --input x%2=in.npy --input-shape x%2=2 --output t%2",
          "run %1 --inputs x.npz --input x%2=in.npy --value t%2"}) {
      const Command run = cli(command);
      VERIFY_MENTIONS(run.out + run.errors, "3, 4");
      VERIFY_MENTIONS(run.errors, "was converted from");
    }
    for (const char* command : {"compare %1 first.tflite --pin t%2 t%2 --pin x%2 x%2 --output t%2 --input-shape x%2=2",
                                "compare %1 first.tflite --inputs x.npz --input x%2=in.npy"}) {
      const Command compare = cli(command);
      QVERIFY2(compare.status == 0, compare.errors.c_str());
    }
  }

  void an_input_that_is_unclear_is_refused() {
    const Folder f;
    const Tensor x = Tensor::of(DType::f32, {2}, {1, 2});
    numpy::write_npz(f / "twice.npz", std::array{std::pair(std::string("x"), x), std::pair(std::string("x:0"), x)});
    VERIFY_MENTIONS(f.cli("run neg.pb --inputs twice.npz").errors, "twice.npz: the input 'x' is given twice");
    graphdef::write(f / "whole.pb", named_graph("x = i32[1]; y = tf.Neg(x); y"));
    f.write_npz("wide.npz", "x", Tensor::of(DType::i64, {1}, {1e10}));
    VERIFY_MENTIONS(f.cli("run whole.pb --inputs wide.npz").errors, "do not fit");
  }

  void a_suffix_may_be_missing_and_text_may_come_from_windows() {
    const Folder f;
    const auto from_windows = [](const char* name) {
      return "\xEF\xBB\xBF" + QByteArray::fromStdString(example(name)).replace("\n", "\r\n").toStdString();
    };
    f.write("modèle", from_windows("shared.pbtxt"));
    f.write("règle", from_windows("careless_fusion.lua"));
    const Command check = f.cli("check modèle --passes règle --json");
    QCOMPARE(check.first_bad()["source"].toString(), "règle:8");
    fs::rename(f / "x.npz", f / "entrées");
    VERIFY_MENTIONS(f.cli("run neg.pb --inputs entrées").out, "-1, -2");
  }

  void what_cannot_be_read_as_it_comes_is_named() {
    const Folder f;
    for (const std::string_view text : {std::string_view("\xFF\xFE#\0", 4), std::string_view("\xFE\xFF\0#", 4)}) {
      f.write("wide", text);
      VERIFY_MENTIONS(f.cli("run wide").errors, "wide: it is UTF-16 text");
      VERIFY_MENTIONS(f.cli("run neg.pb --passes wide").errors, "wide: it is UTF-16 text");
    }
#ifndef _WIN32
    QCOMPARE(mkfifo((f / "pipe").c_str(), S_IRWXU), 0);
    for (const char* command :
         {"run pipe", "run neg.pb --passes pipe", "run neg.pb --inputs pipe", "run neg.pb --input x=pipe"})
      VERIFY_MENTIONS(f.cli(command).errors, "pipe: it is a pipe");
#endif
  }

  void an_npy_file_gets_one_tensor() {
    const Folder f;
    QCOMPARE(f.cli("run neg.pb --inputs x.npz -o y.npy").status, 0);
    QVERIFY(numpy::read_npy(f / "y.npy") == Tensor::of(DType::f32, {2}, {-1, -2}));
    VERIFY_MENTIONS(f.cli("run neg.pb --value x --value y -o y.npy").errors, "holds one tensor");
  }

  void compare_feeds_a_placeholder_with_a_default() {
    const Folder f;
    graphdef::write(f / "default.pb", named_graph("x = tf.PlaceholderWithDefault(f32[2]{-1,-1}); y = tf.Neg(x); y"));
    graphdef::write(f / "other.pb", named_graph("x = tf.PlaceholderWithDefault(f32[2]{-1,-1}); y = tf.Abs(x); y"));
    QCOMPARE(f.cli("compare default.pb other.pb").status, 0);
    QCOMPARE(f.cli("compare default.pb other.pb --inputs x.npz").status, 1);
    QCOMPARE(f.cli("compare default.pb other.pb --input-shape x=2").status, 1);
    QCOMPARE(f.cli("compare default.pb neg.pb").status, 0);
  }

  void a_reproducer_keeps_the_skips_that_it_needs() {
    const Folder f;
    graphdef::write(f / "two.pb", named_graph("x = f32[2]; a = tf.Abs(x); y = tf.Tanh(a); y"));
    f.write("two.lua",
            "rule('Early', 'tf.Abs', function(n) replace(n):with(create('tf.Sqrt', {create('tf.Square', "
            "{n:input(1)})})) end)\n"
            "rule('First', 'tf.Tanh', function(n) replace(n):with(create('tf.Neg', {n:input(1)})) end)\n"
            "rule('Second', 'tf.Tanh', function(n) replace(n):with(create('tf.Exp', {n:input(1)})) end)");
    VERIFY_MENTIONS(f.cli("reduce two.pb --pipeline none --passes two.lua --skip 2 -o small").out, "1 op can");
    const std::string command = read_file(f / "small/command.txt");
    VERIFY_MENTIONS(command, "--skip 1");
    const Command again(f / "small",
                        QString::fromStdString(command).trimmed().section(' ', 1).toStdString() + " --json");
    QCOMPARE(again.first_bad()["rule"].toString(), "Second");
  }

  void an_output_never_replaces_an_input() {
    const Folder f;
    create_directory(f / "sub");
    f.write("sub/careless_fusion.lua", "rule('Other', 'tf.Exp', function() return decline('no') end)");
    fs::copy(f / "abs.pb", f / "sub/b.pb");
    numpy::write_npy(f / "x.npy", Tensor::of(DType::f32, {2}, {1, 2}));
    create_hard_link(f / "neg.pb", f / "hard.tflite");
    std::vector<std::string> commands{"compile neg.pb -o hard.tflite",
                                      "run neg.pb --inputs x.npz -o sub/../x.npz",
                                      "run neg.pb --input x=x.npy -o ./x.npy",
                                      "compare neg.pb sub/b.pb -o sub/",
                                      "run shared.pbtxt --passes careless_fusion.lua -o careless_fusion.lua",
                                      fmt::format("reduce {} --passes sub/careless_fusion.lua -o sub", faulty)};
#ifndef _WIN32
    create_symlink("careless_fusion.lua", f / "soft.passlens");
    commands.push_back(fmt::format("check {} -o soft.passlens", faulty));
#endif
    const auto before = f.contents();
    for (const std::string& command : commands) VERIFY_MENTIONS(f.cli(command).errors, "would overwrite an input");
    QVERIFY(f.contents() == before);
  }

  void a_read_only_file_stays_data() { add_saves(); }
  void a_read_only_file_stays() {
    QFETCH(QString, command);
    QFETCH(QString, file);
    const Folder f;
    create_directories((f / file.toStdString()).parent_path());
    permissions(f.write(file.toStdString(), "old"), fs::perms::owner_read);
    const auto before = f.contents();
    VERIFY_MENTIONS(f.cli(command.toStdString()).errors, "it is read-only");
    QVERIFY(f.contents() == before);
  }

  void a_save_follows_a_link_and_keeps_permissions_data() { add_saves(); }
  void a_save_follows_a_link_and_keeps_permissions() {
#ifdef _WIN32
    QSKIP("Links need privileges.");
#endif
    QFETCH(QString, command);
    QFETCH(QString, file);
    const Folder f;
    const Path link = f / file.toStdString();
    const Path real = f / ("a long name " + std::string(240, 'x'));
    create_directories(link.parent_path());
    create_symlink(real, link);
    QVERIFY(f.cli(command.toStdString()).status < 2);
    const std::string written = read_file(real);
    constexpr fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
    write_file(real, "old");
    permissions(real, own);
    QVERIFY(f.cli(command.toStdString()).status < 2);
    QVERIFY(is_symlink(link) && read_file(real).size() == written.size() && status(real).permissions() == own);
  }

  void a_full_disk_or_a_kill_leaves_the_old_files_data() { add_saves(); }
  void a_full_disk_or_a_kill_leaves_the_old_files() {
#ifdef _WIN32
    QSKIP("There is no limit on the size of files.");
#else
    QFETCH(QString, command);
    QFETCH(QString, file);
    const Folder f;
    QVERIFY(f.cli(command.toStdString()).status < 2);
    const Path path = f / file.toStdString();
    const rlim_t room = file_size(path) - 1;
    for (const auto& [each, contents] : f.contents()) {
      if (each == path || (file.contains('/') && each.parent_path() == path.parent_path())) write_file(each, "old");
    }
    const auto before = f.contents();
    for (const bool is_killed : {false, true}) {
      QProcess process;
      process.setWorkingDirectory(QString::fromStdString(to_string(f / "")));
      process.setChildProcessModifier([=] {
        const rlimit size{room, room};
        const rlimit no_core_file{};
        setrlimit(RLIMIT_FSIZE, &size);
        setrlimit(RLIMIT_CORE, &no_core_file);
        std::signal(SIGXFSZ, is_killed ? SIG_DFL : SIG_IGN);
      });
      process.start(PASSLENS_BIN_DIR "/passlens-cli", command.split(' '));
      QVERIFY(process.waitForFinished(-1));
      QCOMPARE(process.exitStatus() == QProcess::CrashExit, is_killed);
      QVERIFY(std::ranges::includes(f.contents(), before));
      if (is_killed) continue;
      const std::string errors = process.readAllStandardError().toStdString();
      QCOMPARE(process.exitCode(), 2);
      VERIFY_MENTIONS(errors, "cannot be written");
      QVERIFY(errors.find(".part") == std::string::npos && f.contents() == before);
    }
#endif
  }

  void output_that_finds_no_room_is_an_error() {
    if (!fs::exists("/dev/full")) QSKIP("There is no full device.");
    const Folder f;
    QProcess process;
    process.setStandardOutputFile("/dev/full");
    process.start(PASSLENS_BIN_DIR "/passlens-cli", {"show", QString::fromStdString(to_string(f / "neg.pb"))});
    QVERIFY(process.waitForFinished(-1));
    QCOMPARE(process.exitCode(), 2);
  }
};

QTEST_GUILESS_MAIN(FilesTest)
#include "files_test.moc"
