#include <QFileDialog>
#include <QProcess>
#include <QXmlStreamReader>

#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/window_driver.h"
#include "views/style/text.h"

using namespace passlens;
using namespace passlens::views;
using test::WindowDriver;

namespace {

/// What an XML parser makes of a file.
struct Markup {
  explicit Markup(const Path& path) {
    QXmlStreamReader reader(QByteArray::fromStdString(read_file(path)));
    while (!reader.atEnd()) {
      reader.readNext();
      if (reader.isCharacters()) texts << reader.text().toString();
      if (!reader.isStartElement()) continue;
      names << reader.name().toString();
      for (const QXmlStreamAttribute& attribute : reader.attributes()) names << attribute.name().toString();
    }
    require(!reader.hasError(), "{}", reader.errorString().toStdString());
  }

  QStringList texts;
  QSet<QString> names;  ///< Of elements and attributes.
};

}  // namespace

class ExportTest : public QObject {
  Q_OBJECT

  test::Scratch folder_;
  QString errors_;

  /// The exit status of a command, run with no display and with the scratch folder for a home.
  int run(const QString& command) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment.remove(name);
    environment.insert("XDG_CONFIG_HOME", qt_path(folder_ / "config"));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(qt_path(folder_ / ""));
    process.startCommand('"' + QString(PASSLENS_BIN_DIR "/") +
                         QString(command).replace(command.indexOf(' '), 1, "\" "));
    const bool has_ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    errors_ = process.readAllStandardError();
    return has_ended ? process.exitCode() : -1;
  }

 private Q_SLOTS:
  void initTestCase() {
    for (const char* name : {"tanh.pbtxt", "shared.pbtxt", "careless_fusion.lua"})
      folder_.write(name, test::example(name));
  }

  void a_step_becomes_a_picture_in_each_format() {
    for (const char* file : {"step.svg", "step.PNG", "step.pdf"})
      QCOMPARE(run(QString("passlens tanh.pbtxt --step 4 --export ") + file), 0);
    const QStringList texts = Markup(folder_ / "step.svg").texts;
    for (const char* text : {"replace(tanh_1).with(tanh_4)", "Before", "After", "tf.Tanh", "canon.Tanh", "+ new"})
      QVERIFY2(texts.contains(text), text);
    const QImage image(qt_path(folder_ / "step.PNG"), "png");
    QVERIFY(image.width() > 600 && !image.allGray());
    QVERIFY(read_file(folder_ / "step.pdf").starts_with("%PDF-"));
  }

  void a_report_holds_the_finding_and_a_command_that_gives_it_again() {
    QCOMPARE(run("passlens shared.pbtxt --passes careless_fusion.lua --seed 7 --check --export report.html"), 0);
    const Markup report(folder_ / "report.html");
    const QString text = report.texts.join('\n');
    for (const char* part :
         {"'conv' was -", "and is now 0", "tfl.CONV_2D", "8    replace(relu):with(conv)", "Difference"})
      QVERIFY2(text.contains(part), part);
    for (const char* name : {"script", "link", "img", "src", "href"}) QVERIFY(!report.names.contains(name));
    const QString command = text.split('\n').filter("passlens-cli ").at(0);
    QVERIFY(command.contains("--seed 7"));
    QCOMPARE(run(command), 1);

    QCOMPARE(run("passlens shared.pbtxt --check --export report.html"), 0);
    QVERIFY(Markup(folder_ / "report.html").texts.join(' ').contains("It agrees on these inputs."));
    QCOMPARE(run("passlens shared.pbtxt --step 4 --export report.html"), 0);
    QVERIFY(Markup(folder_ / "report.html").texts.contains("The steps have not been checked."));
  }

  void names_stay_text() {
    // NOLINTNEXTLINE(modernize-raw-string-literal): moc cannot read a raw string with quotes in it.
    const QString model = qt(test::example("shared.pbtxt")).replace("\"conv\"", "'<b x=\"1\">&amp;\\001%1'");
    folder_.write("<i>.pbtxt", model.toStdString());
    for (const char* file : {"names.svg", "names.html"}) {
      QCOMPARE(run(QString("passlens <i>.pbtxt --passes careless_fusion.lua --check --export ") + file), 0);
      const Markup markup(folder_ / file);
      QVERIFY(markup.texts.contains("<b x=\"1\">&amp;\uFFFD%1"));
      QVERIFY(!markup.names.contains("b") && !markup.names.contains("i"));
    }
  }

  void what_cannot_be_exported_is_refused() {
    folder_.write("inputs.svg", "kept");
    for (const auto& [arguments, message] :
         std::vector<std::pair<QString, QString>>{{"tanh.pbtxt --export x.gif", "x.gif: --export writes"},
                                                  {"tanh.pbtxt --step 99 --export x.svg", "there is no step 99"},
                                                  {"tanh.pbtxt --export nowhere/x.svg", "nowhere/x.svg"},
                                                  {"missing.pb --export x.svg", "missing.pb"},
                                                  {"tanh.pbtxt --inputs inputs.svg --export inputs.svg", "inputs.svg"},
                                                  {"--export x.svg", "needs a model"}}) {
      QCOMPARE(run("passlens " + arguments), 2);
      QVERIFY2(errors_.contains(message), qPrintable(errors_));
    }
    QVERIFY(!exists(folder_ / "x.svg"));
    QCOMPARE(read_file(folder_ / "inputs.svg"), "kept");
  }

  void a_screenshot_leaves_the_settings_alone() {
    create_directories(folder_ / "config/passlens");
    const std::string settings = "[ticks]\ntheme_dark=true\n";
    folder_.write("config/passlens/passlens.conf", settings);
    const auto is_dark = [&] { return QImage(qt_path(folder_ / "shot.png")).pixelColor(1000, 5).lightness() < 128; };
    QCOMPARE(run("passlens tanh.pbtxt --screenshot shot.png"), 0);
    QVERIFY(!is_dark());
    QCOMPARE(run("passlens tanh.pbtxt --theme dark --screenshot shot.png"), 0);
    QVERIFY(is_dark());
    QCOMPARE(read_file(folder_ / "config/passlens/passlens.conf"), settings);
  }

  void the_menu_exports_the_step_that_is_shown() {
    WindowDriver w(folder_ / "tanh.pbtxt");
    w.session.go_to(4);
    for (const auto& [modifier, file] :
         {std::pair(Qt::ShiftModifier, "tanh-step-4.svg"), std::pair(Qt::AltModifier, "tanh-step-4.html")}) {
      w.window.activateWindow();
      QVERIFY(QTest::qWaitForWindowActive(&w.window));
      QTimer::singleShot(0, [&w] { static_cast<QDialog&>(w.find<QFileDialog>()).accept(); });
      w.press(Qt::Key_E, Qt::ControlModifier | modifier);
      QVERIFY(Markup(folder_ / file).texts.contains("replace(tanh_1).with(tanh_4)"));
    }
  }
};

QTEST_MAIN(ExportTest)
#include "export_test.moc"
