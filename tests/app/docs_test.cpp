#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QTest>

#include "tests/support/scratch.h"

using namespace passlens;

namespace {

QString read(const QString& name) {
  return QString::fromStdString(read_file(Path(PASSLENS_SOURCE_DIR) / name.toStdString()));
}

std::pair<int, QString> run(const QString& program, const QStringList& arguments) {
  QProcess process;
  process.setWorkingDirectory(PASSLENS_SOURCE_DIR "/resources/examples");
  process.start(PASSLENS_BIN_DIR "/" + program, arguments);
  return {process.waitForFinished() ? process.exitCode() : -1,
          process.readAllStandardOutput() + process.readAllStandardError()};
}

}  // namespace

class DocsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void the_page_of_ops_is_what_the_tables_say() { QCOMPARE(read("docs/ops.md"), run("passlens-cli", {"ops"}).second); }

  void the_readmes_check_finds_its_bug() {
    const QString arguments = QRegularExpression("bin/passlens-cli (.*)").match(read("README.md")).captured(1);
    const auto [status, output] = run("passlens-cli", arguments.split(' '));
    QCOMPARE(status, 1);
    QVERIFY2(output.contains("careless_fusion.lua:8"), qPrintable(output));
  }

  void every_link_leads_somewhere() {
    QStringList pages{"README.md"};
    for (const QString& page : QDir(PASSLENS_SOURCE_DIR "/docs").entryList({"*.md"})) pages << "docs/" + page;
    QVERIFY(pages.size() > 5);
    for (const QString& page : pages) {
      for (const QRegularExpressionMatch& link : QRegularExpression("\\]\\(([^)#]+)").globalMatch(read(page))) {
        QVERIFY2(QFileInfo(PASSLENS_SOURCE_DIR "/" + page).dir().exists(link.captured(1)),
                 qPrintable(page + ": " + link.captured(1)));
      }
    }
  }

  void the_window_saves_a_screenshot_or_says_why_not() {
    const test::Scratch scratch;
    const QString picture = QString::fromStdString(to_string(scratch / "window.png"));
    for (const QStringList& bad : {QStringList{"missing.pb"}, QStringList{"tanh.pbtxt", "--step", "99"}}) {
      const auto [status, output] = run("passlens", bad + QStringList{"--screenshot", picture});
      QCOMPARE(status, 2);
      QVERIFY2(output.contains(bad.back()) && !QFile::exists(picture), qPrintable(output));
    }
    QCOMPARE(run("passlens", {"tanh.pbtxt", "--step", "4", "--screenshot", picture}).first, 0);
    QVERIFY(read_file(scratch / "window.png").starts_with("\x89PNG"));
  }
};

QTEST_GUILESS_MAIN(DocsTest)
#include "docs_test.moc"
