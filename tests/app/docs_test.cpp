// Holds README.md and docs/*.md to what the programs do. docs/contributing.md says how a page spells its examples.

#include <fmt/format.h>

#include <QDirIterator>
#include <QJsonArray>
#include <QProcess>
#include <QTest>

#include "tests/support/command_line.h"
#include "tests/support/manual.h"
#include "tests/support/scratch.h"

using namespace passlens;
using namespace passlens::test;

namespace {

QString qt(const Path& path) { return QString::fromStdString(to_string(path)); }

struct Finished {
  int status = -1;
  QString output;
};

Finished run(QStringList words, const QString& folder = PASSLENS_SOURCE_DIR "/resources/examples") {
  QProcess process;
  process.setWorkingDirectory(folder);
  process.setProcessChannelMode(QProcess::MergedChannels);
  const QString program = PASSLENS_BIN_DIR "/" + words.takeFirst();
  process.start(program, words);
  const bool has_ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
  return {has_ended ? process.exitCode() : -1, QString::fromUtf8(process.readAll()).remove('\r')};
}

/// A copy of the shipped files, in which the commands of one page run one after another.
class Desk {
 public:
  Desk() {
    copy(Path(PASSLENS_SOURCE_DIR) / "resources", scratch_ / "resources", std::filesystem::copy_options::recursive);
    create_directory(folder_ / "plugin");
    copy(path_from(PASSLENS_EXAMPLE_PLUGIN), folder_ / "plugin" / "libexample_plugin.so");
  }

  const Path& folder() const { return folder_; }

  /// What went wrong, or nothing.
  QString try_out(const ShownCommand& shown) {
    QStringList words = shown.words;
    if (words[0] == "cd") return change_folder(words.value(1));
    words[0] = words[0].section('/', -1);
    if (words[0] != "passlens" && words[0] != "passlens-cli") return {};
    // A window would stay open.
    if (words[0] == "passlens" && !words.contains("--export") && !words.contains("--screenshot"))
      words << "--screenshot" << qt(scratch_ / "window.png");
    const auto [status, output] = run(words, qt(folder_));
    if (status != shown.status.value_or(0)) return QString("it ends with status %1:\n%2").arg(status).arg(output);
    return shown.allows(output) ? QString() : "it prints:\n" + output;
  }

 private:
  QString change_folder(const QString& name) {
    for (const Path& base : {folder_, scratch_ / "."}) {
      if (!is_directory(base / name.toStdString())) continue;
      folder_ = canonical(base / name.toStdString());
      return {};
    }
    return "there is no such folder";
  }

  Scratch scratch_;
  Path folder_ = scratch_ / "resources/examples";
};

/// Those that take no step on any shipped example.
QStringList idle_rules(const QString& lua) {
  const Desk desk;
  write_file(desk.folder() / "shown.lua", lua.toStdString());
  QStringList idle = all_matches(R"(rule\(\x22(\w+))", lua);
  for (const char* pipeline : {"none", "tflite", "coco"}) {
    for (const QString& model : QDir(qt(desk.folder())).entryList({"*.pbtxt"})) {
      if (idle.isEmpty()) return idle;
      const Command steps(desk.folder(), fmt::format("steps {} --pipeline {} --passes shown.lua --json",
                                                     model.toStdString(), pipeline));
      for (const QJsonValue step : steps.json()["steps"].toArray()) {
        if (step["pass"] == "shown.lua") idle.removeAll(step["rule"].toString());
      }
    }
  }
  return idle;
}

QString sorted_text(QStringList words) {
  words.sort();
  words.removeDuplicates();
  return words.join(' ');
}

}  // namespace

class DocsTest : public QObject {
  Q_OBJECT

  const std::vector<ManualPage> pages_ = manual_pages();

  /// With the page's name.
  std::vector<std::pair<QString, QString>> blocks_in(const QString& language) const {
    std::vector<std::pair<QString, QString>> found;
    for (const ManualPage& page : pages_) {
      for (const CodeBlock& block : page.blocks) {
        if (block.language == language) found.emplace_back(page.name, block.text);
      }
    }
    return found;
  }

 private Q_SLOTS:
  void the_page_of_ops_is_what_the_tables_say() {
    QCOMPARE(ManualPage("docs/ops.md").text, run({"passlens-cli", "ops"}).output);
  }

  void every_command_does_what_its_page_shows_data() {
    QTest::addColumn<int>("row");
    for (int row = 0; const ManualPage& page : pages_) QTest::newRow(qPrintable(page.name)) << row++;
  }
  void every_command_does_what_its_page_shows() {
    QFETCH(int, row);
    Desk desk;
    for (const CodeBlock& block : pages_[row].blocks) {
      if (const QString name = block.file_name(); !name.isEmpty())
        write_file(desk.folder() / name.toStdString(), block.text.toStdString());
      for (ShownCommand& command : block.commands()) {
        // The README shows a bug being found, and need not spell the status out.
        if (pages_[row].name == "README.md" && command.words.contains("check"))
          command.status = command.status.value_or(1);
        const QString fault = desk.try_out(command);
        QVERIFY2(fault.isEmpty(), qPrintable(command.words.join(' ') + ": " + fault));
      }
    }
  }

  void a_page_that_shows_something_else_is_found_out() {
    const auto fault_in = [](const QString& text) {
      return Desk().try_out(CodeBlock{"console", text}.commands().at(0));
    };
    QCOMPARE(fault_in("$ passlens-cli run \\\n  tanh.pbtxt\ny: float32[1,4] = […]\n"), "");
    QVERIFY(fault_in("$ passlens-cli run tanh.pbtxt\ny: float32[1,5] = […]\n").startsWith("it prints"));
    QVERIFY(fault_in("$ passlens-cli run tanh.pbtxt\n").startsWith("it prints"));
    QVERIFY(fault_in("$ passlens-cli run tanh.pbtxt # exit status 1\n…\n").startsWith("it ends with status 0"));
  }

  void every_rule_in_lua_fires() {
    QVERIFY(!blocks_in("lua").empty());
    for (const auto& [page, lua] : blocks_in("lua")) {
      QVERIFY2(lua.contains("rule(\""), qPrintable(page));
      QCOMPARE(idle_rules(lua).join(' '), "");
    }
  }

  void all_cpp_is_quoted_from_files_that_are_compiled() {
    QString sources;
    for (const char* folder : {"/core", "/resources/plugin", "/tests/passes"}) {
      for (QDirIterator files(QString(PASSLENS_SOURCE_DIR) + folder, {"*.cpp", "*.h"}, QDir::Files,
                              QDirIterator::Subdirectories);
           files.hasNext();)
        sources += QString::fromStdString(read_file(path_from(files.next().toStdString()))).simplified();
    }
    QVERIFY(!blocks_in("cpp").empty());
    for (const auto& [page, cpp] : blocks_in("cpp")) {
      for (const QString& paragraph : cpp.split("\n\n"))
        QVERIFY2(sources.contains(paragraph.simplified()), qPrintable(page + ": " + paragraph));
    }
  }

  void every_link_leads_somewhere() {
    QVERIFY(pages_.size() > 5);
    const QDir root(PASSLENS_SOURCE_DIR);
    for (const ManualPage& page : pages_) {
      for (const QString& link : page.relative_links()) {
        const QString file = link.section('#', 0, 0);
        const QString target = file.isEmpty() ? page.name : QFileInfo(page.name).dir().filePath(file);
        QVERIFY2(
            root.exists(target) && (!link.contains('#') || ManualPage(target).anchors().contains(link.section('#', 1))),
            qPrintable(page.name + ": " + link));
      }
    }
  }

  void the_page_of_the_command_line_has_the_commands_and_options_that_the_help_has() {
    const QString page = ManualPage("docs/command-line.md").prose;
    QString help = run({"passlens-cli", "--help"}).output;
    const QStringList commands =
        all_matches("^  ([a-z][a-z-]+)", help.section("Subcommands:", 1, -1, QString::SectionCaseInsensitiveSeps));
    QVERIFY(commands.contains("check"));
    QCOMPARE(sorted_text(all_matches("`passlens-cli ([a-z][a-z-]+)", page)), sorted_text(commands));

    for (const QString& command : commands) help += run({"passlens-cli", command, "--help"}).output;
    help += run({"passlens", "--help"}).output;
    const QString option = "(?<![\\w-])(--[a-z][a-z-]*|-[a-z]\\b)";
    QCOMPARE(sorted_text(all_matches(option, page)), sorted_text(all_matches(option, help)));
  }

  void the_window_saves_a_screenshot_or_says_why_not() {
    const Scratch scratch;
    const QString picture = qt(scratch / "window.png");
    for (const QStringList& bad : {QStringList{"missing.pb"}, QStringList{"tanh.pbtxt", "--step", "99"}}) {
      const auto [status, output] = run(QStringList{"passlens", "--screenshot", picture} + bad);
      QCOMPARE(status, 2);
      QVERIFY2(output.contains(bad.back()) && !QFile::exists(picture), qPrintable(output));
    }
    QCOMPARE(run({"passlens", "tanh.pbtxt", "--step", "4", "--screenshot", picture}).status, 0);
    QVERIFY(read_file(scratch / "window.png").starts_with("\x89PNG"));
  }
};

QTEST_GUILESS_MAIN(DocsTest)
#include "docs_test.moc"
