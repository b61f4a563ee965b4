// Seeded random actions against the real windows. PASSLENS_ACTIONS is their count and PASSLENS_SEED their seed, and
// PASSLENS_TELL_ACTIONS prints each. Workers race with them, so a seed repeats a run only roughly.

#include <QDesktopServices>
#include <QStandardPaths>

#include "core/formats/graphdef/graphdef.h"
#include "core/formats/numpy/numpy.h"
#include "tests/support/notation.h"
#include "tests/support/random_user.h"
#include "tests/support/running.h"
#include "tests/support/vendor_files.h"
#include "views/compare/comparison_window.h"
#include "views/course/course.h"
#include "views/window/activity_bar.h"

namespace passlens::test {
namespace {

using namespace views;
namespace fs = std::filesystem;

int setting(const char* name, int otherwise) {
  return qEnvironmentVariableIsSet(name) ? qEnvironmentVariableIntValue(name) : otherwise;
}

/// Copies of the examples and lessons and some more files, which nothing may change, and a folder for outputs.
struct Files {
  Files() {
    for (const char* name : {"examples", "lessons"})
      copy(Path(PASSLENS_SOURCE_DIR) / "resources" / name, scratch / name, fs::copy_options::recursive);
    write_vendor_files(scratch);
    const Written loop("tf.While(f32[]){tf.Less(%0, 20)}{tf.If(tf.Less(%0, 0), %0){tf.Neg(%0)}{tf.AddV2(%0, 3)}}");
    graphdef::write(scratch / "loop.pb", loop.graph);
    std::string chain = "x0 = f32[1,8,8,4]; ";
    constexpr int layers = 120;
    for (int i = 0; i < layers; ++i) {
      chain += fmt::format(
          "x{} = tf.Tanh(tf.AddV2(tf.Conv2D(x{}, f32[1,1,4,4]{{~}}, strides={{1,1,1,1}}, padding='SAME'), 0.5)); ",
          i + 1, i);
    }
    graphdef::write(scratch / "long.pb", Written(chain + fmt::format("x{}", layers)).graph);
    numpy::write_npy(scratch / "scalar.npy", Tensor::scalar(1));
    QImage picture(5, 4, QImage::Format_RGB32);
    picture.fill(Qt::darkCyan);
    require(picture.save(qt_path(scratch / "picture.png")), "the picture was not written");
    for (const auto& entry : fs::recursive_directory_iterator(scratch / "")) {
      if (entry.is_regular_file()) originals[entry.path()] = read_file(entry.path());
    }
    create_directory(scratch / "out");
  }

  /// Those with one of the suffixes in `patterns`, outputs among them.
  std::vector<Path> matching(const QString& patterns) const {
    std::vector<Path> found;
    for (const Path& folder : {scratch / "", scratch / "examples", scratch / "out"}) {
      for (const Path& file : teaching::entries_of(folder)) {
        if (file.has_extension() && patterns.contains("*" + qt(suffix_of(file)))) found.push_back(file);
      }
    }
    return found;
  }

  Scratch scratch;
  std::map<Path, std::string> originals;
};

class Sitting : public QObject {
 public:
  explicit Sitting(int seed) : user_(seed, [this](const QFileDialog& dialog) { return choose_file(dialog); }) {
    user_.texts = {"2", "1-4", "conv", "relu", "add_3", "-1", "1e99", "op == ", "end ", "--", "<b>", "(", " "};
    connect(&session_, &Session::failed, this, &Sitting::hear);
    window_.show();
    session_.open({files_.scratch / "examples/residual.pbtxt"}, {});
  }

  void act() {
    const QList<ComparisonWindow*> comparisons = window_.findChildren<ComparisonWindow*>();
    for (ComparisonWindow* each : comparisons)
      connect(&each->session(), &ComparisonSession::failed, this, &Sitting::hear, Qt::UniqueConnection);
    if (comparisons.size() > 2) comparisons.front()->close();
    QMainWindow* target = &window_;
    if (!comparisons.isEmpty() && comparisons.back()->isVisible() && user_.below(3) == 0) target = comparisons.back();
    target->show();
    target->activateWindow();
    const QPointer<QMainWindow> alive = target;
    QApplication::processEvents();
    if (!alive) return;

    const teaching::Exercise* unsaved = exercise_.is_saved() ? nullptr : exercise_.exercise();
    const int questions = user_.questions_answered;
    act_on(*target);
    QTest::qWait(user_.below(4) == 0 ? user_.below(30) : 0);
    expect(unsaved == nullptr || exercise_.exercise() == unsaved || user_.questions_answered > questions,
           "unsaved rules went without a question");
    expect_consistency();
  }

  /// What must hold once all work is done.
  void rest() {
    std::ignore = QTest::qWaitFor([this] { return busy_part().empty(); }, 120'000);
    expect(busy_part().empty(), busy_part() + " does not come to rest");
    expect(!session_.is_compiling(), "it is idle, and says that it compiles");
    for (const QWidget* widget : window_.findChildren<QWidget*>())
      expect(dynamic_cast<const ActivityBar*>(widget) == nullptr || widget->isHidden(), "it is idle, and shows work");
    for (const auto& [file, contents] : files_.originals)
      expect(read_file(file) == contents, "it changed " + to_string(file));
    if (session_.debugger() == nullptr) return;
    expect(session_.shown_steps() && session_.is_drawn(), "the step is not drawn");
    const layout::Scene* scene = window_.camera().scene();
    expect(scene != nullptr && scene->step == session_.current_step(), "the picture is of another step");
    expect(session_.compilation() == nullptr || session_.step_count() == session_.debugger()->history()->size(),
           "steps are missing");
    const Cursor cursor(session_.debugger()->history(), session_.current_step());
    const ValueId selected = session_.selection().after;
    expect(!selected || cursor.graph().contains(selected.node), "the selected node is not in the graph");
  }

 private:
  std::string busy_part() const {
    if (!session_.is_idle()) return "the session";
    if (session_.findChild<Course*>()->is_busy()) return "the lesson";
    return std::ranges::all_of(window_.findChildren<ComparisonWindow*>(), &ComparisonWindow::is_idle) ? ""
                                                                                                      : "a comparison";
  }

  void expect(bool holds, std::string_view otherwise) const {
    require(holds, "{}, after the user {}", otherwise, user_.last_deed.toStdString());
  }

  void hear(const QString& message) {
    for (const char* sign : {"std::", "::at", "_M_", "bad optional", "bad_", "filesystem error"}) {
      if (message.contains(sign)) leaked_message_ = message;
    }
  }

  void expect_consistency() {
    expect(leaked_message_.isEmpty(), "it showed a library's exception: " + leaked_message_.toStdString());
    expect(std::isfinite(window_.camera().centre().manhattanLength()) && window_.camera().zoom() > 0,
           "the view is lost");
    for (const ComparisonWindow* each : window_.findChildren<ComparisonWindow*>()) {
      const pairing::Pair* pair = each->pair();
      expect(pair == nullptr || pair - each->report()->pairs.data() < std::ssize(each->report()->pairs),
             "the selected pair is of another report");
    }
    const Debugger* debugger = session_.debugger();
    if (debugger == nullptr) return;
    expect(window_.windowTitle().startsWith(qt_path(debugger->model()->options.file.filename())),
           "the title names another model");
    expect(session_.current_step() <= session_.step_count() && session_.step_count() <= debugger->history()->size(),
           "it shows a step that there is not");
    const auto& shown = session_.shown_steps();
    expect(!shown || shown->is_merged() || shown->history() == debugger->history(), "it shows a step of another run");
    for (const triage::Finding& finding : session_.report().findings)
      expect(finding.step <= debugger->history()->size(), "a finding is of another run");
  }

  void act_on(QMainWindow& target) {
    const int kind = user_.below(100);
    if (kind < 36) {
      user_.use_menu(target);
    } else if (kind < 66) {
      user_.use_mouse(target);
    } else if (kind < 82) {
      user_.press_key(target);
    } else if (kind < 87) {
      QWidget* editor = exercise_.focusProxy();
      user_.type_in(editor->isVisible() ? *editor : *RandomUser::focus_in(target));
    } else if (kind < 89) {
      user_.tell("resizes the window");
      target.resize(300 + user_.below(1400), 200 + user_.below(900));
    } else if (kind < 96) {
      user_.drop(target, {user_.one_of(files_.matching(QString(models) + "*.lua *.npz *.npy *.png"))});
    } else if (kind < 98) {
      const char* other = user_.one_of(std::array{"after.tflite", "right.tflite", "custom.tflite", "loop.pb"});
      user_.drop(window_, {files_.scratch / "before.pb", files_.scratch / other});
    } else {
      change_behind_its_back();
    }
  }

  /// In place, as a converter or an editor would.
  void change_behind_its_back() {
    const bool is_model = user_.below(2) == 0;
    const Path file = files_.scratch / (is_model ? "out/changing.pb" : "out/changing.lua");
    user_.tell("changes " + qt_path(file));
    const std::vector<Path> sources = files_.matching(is_model ? "*.pb *.pbtxt" : "*.lua");
    const std::string contents = read_file(user_.one_of(sources));
    const int kind = user_.below(4);
    std::ofstream(file, std::ios::binary) << contents.substr(0, kind == 0 ? contents.size() / 2 : contents.size());
    if (kind == 1) remove(file);
    if (kind == 2) user_.drop(window_, {file});
  }

  Path choose_file(const QFileDialog& dialog) {
    const Path output = files_.scratch / fmt::format("out/é {}", user_.below(3));
    if (dialog.acceptMode() == QFileDialog::AcceptSave) {
      const bool tries_the_model = dialog.parent() == &window_ && session_.is_idle() && user_.below(4) == 0;
      return tries_the_model ? session_.debugger()->model()->options.file : output;
    }
    if (dialog.fileMode() != QFileDialog::Directory)
      return user_.one_of(files_.matching(user_.below(8) == 0 ? models : dialog.nameFilters().front()));
    return files_.scratch / (dialog.windowTitle().contains("lesson") ? "lessons" : "out");
  }

  static constexpr const char* models = "*.pb *.pbtxt *.tflite *.circle *.tosa *.passlens ";

  Files files_;
  RandomUser user_;
  MainWindow window_{{.examples_folder = files_.scratch / "examples"}};
  Session& session_ = window_.session();
  ExercisePanel& exercise_ = *window_.findChild<ExercisePanel*>();
  QString leaked_message_;
};

}  // namespace

class RandomActionsTest : public QObject {
  Q_OBJECT

 public Q_SLOTS:
  void open_no_browser(const QUrl& /*link*/) {}

 private Q_SLOTS:
  void initTestCase() {
    QStandardPaths::setTestModeEnabled(true);
    for (const char* scheme : {"http", "https"}) QDesktopServices::setUrlHandler(scheme, this, "open_no_browser");
    QApplication::setQuitOnLastWindowClosed(false);
  }
  void cleanupTestCase() {
    QDir(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation)).removeRecursively();
    for (const char* scheme : {"http", "https"}) QDesktopServices::unsetUrlHandler(scheme);
  }

  void nothing_breaks_and_nothing_is_lost() {
    constexpr int actions_between_rests = 20;
    QTest::failOnWarning(QRegularExpression("^(QObject|QPainter|QAbstractItem|QLayout|QThread|QTimer|QColor|QString)"));
    Sitting sitting(setting("PASSLENS_SEED", 1));
    for (int number = 1, count = setting("PASSLENS_ACTIONS", 400); number <= count; ++number) {
      const std::string fault = error_of([&] {
        sitting.act();
        if (number % actions_between_rests == 0) sitting.rest();
      });
      QVERIFY2(fault == "no error", fmt::format("action {}: {}", number, fault).c_str());
    }
  }
};

}  // namespace passlens::test

QTEST_MAIN(passlens::test::RandomActionsTest)
#include "random_actions_test.moc"
