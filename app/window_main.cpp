#include <QApplication>
#include <QBuffer>
#include <QLoggingCategory>
#include <QScreen>
#include <QTimer>

#include "app/compare_flags.h"
#include "app/desktop.h"
#include "app/export_command.h"
#include "app/platform.h"
#include "app/status.h"
#include "views/compare/comparison_report.h"
#include "views/compare/comparison_window.h"
#include "views/course/course.h"
#include "views/panels/storage_panel.h"
#include "views/session/preferences.h"
#include "views/style/desktop_portal.h"
#include "views/style/text.h"
#include "views/window/main_window.h"

namespace passlens {
namespace {

int complain(const std::string& message) {
  std::cerr << "passlens: " << message << '\n';
  return status::bad_input;
}

void save_picture(QWidget& window, const Path& path) {
  QBuffer buffer;
  const std::string suffix = suffix_of(path);
  constexpr int quick_compression = 85;
  require(window.grab().save(&buffer, suffix.empty() ? "png" : suffix.c_str() + 1, quick_compression),
          "{}: that is not a picture format; try .png", to_string(path));
  concerning(to_string(path),
             [&] { write_file(path, std::as_bytes(std::span(buffer.data().constData(), buffer.size()))); });
}

[[noreturn]] void quit_now(int exit_status) {
  stop_writing_files();
  exit_now(exit_status);  // The compiler may still be running, and nothing is left to save.
}

/// Does not wait for the workers: some of their work, such as one large convolution, cannot be interrupted.
[[noreturn]] void show_until_closed(QWidget& window, QSettings& settings) {
  window.show();
  const int exit_status = QApplication::exec();
  settings.sync();
  if (settings.status() == QSettings::AccessError)
    complain(settings.fileName().toStdString() + ": the settings cannot be written");
  quit_now(exit_status);
}

void quit_with(const QString& message) { quit_now(complain(message.toStdString())); }

void screenshot_and_quit(QWidget& window, const Path& path, const std::function<bool()>& is_ready) {
  auto* poll = new QTimer(&window);
  QObject::connect(poll, &QTimer::timeout, [=, &window] {
    if (!is_ready()) return;
    try {
      QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
      save_picture(window, path);
      quit_now(status::fine);
    } catch (const Error& error) {
      quit_now(complain(error.what()));
    }
  });
  poll->start(2);
}

/// Waits for the first picture, or with `waits_for_all` for the whole pipeline and the selected value too.
void screenshot_and_quit(views::MainWindow& window, const Path& path, bool has_model, bool waits_for_all) {
  QObject::connect(&window.session(), &views::Session::failed, quit_with);
  screenshot_and_quit(window, path, [=, &window] {
    const bool is_at_rest = window.session().is_idle() && !window.findChild<views::StoragePanel*>()->is_busy();
    return !has_model || (window.session().is_drawn() && (!waits_for_all || is_at_rest));
  });
}

void screenshot_and_quit(views::ComparisonWindow& window, const Path& path) {
  QObject::connect(&window.session(), &views::ComparisonSession::failed, quit_with);
  screenshot_and_quit(window, path, [&window] { return window.is_idle(); });
}

void tick(const QWidget& window, const std::string& name, bool is_on = true) {
  for (QAction* action : window.findChildren<QAction*>(views::qt(name))) action->setChecked(is_on);
}

/// Without a display, only a file can be made.
void choose_platform([[maybe_unused]] bool wants_window, [[maybe_unused]] bool is_export) {
#ifdef Q_OS_LINUX
  const auto is_set = [](const char* name) { return !qEnvironmentVariableIsEmpty(name); };
  const bool has_display = is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") || is_set("QT_QPA_PLATFORM");
  require(has_display || !wants_window,
          "there is no display; without one, use --export FILE, --screenshot FILE or passlens-cli");
  if (!has_display || is_export) qputenv("QT_QPA_PLATFORM", "offscreen");
#endif
  // Qt's remarks on a missing desktop would bury the one message that matters.
  if (!wants_window) QLoggingCategory::setFilterRules("*.warning=false");
}

struct Showing {
  Path exported;
  Path screenshot;
  std::string theme;
  bool goes_to_divergence = false;
};

int compare_files(const ComparisonOptions& files, const Showing& showing) {
  if (!showing.exported.empty()) {
    const Comparison comparison(files);
    views::export_comparison(showing.exported, comparison, comparison.run(files.pairing.pins), files.pairing.pins);
    return status::fine;
  }
  views::ComparisonWindow window(files);
  if (showing.goes_to_divergence) window.go_to_first_divergence();
  QSettings settings("passlens", "passlens");
#ifdef Q_OS_LINUX
  std::optional<views::DesktopPortal> portal;
  if (showing.screenshot.empty()) portal.emplace();
#endif
  if (showing.screenshot.empty()) {
    window.resize(window.size().boundedTo(window.screen()->availableSize()));
    views::remember_ticks(window, settings);
  } else {
    screenshot_and_quit(window, showing.screenshot);
  }
  if (!showing.theme.empty()) tick(window, "theme_" + showing.theme);
  show_until_closed(window, settings);
}

int run_window(int argc, char** argv) {
  CLI::App command_line("A debugger for the graph rewrites of a neural-network compiler.", "passlens");
  Flags flags;
  flags.add_to(command_line);
  CompareFlags compare_flags;
  compare_flags.add_to(command_line);
  std::optional<int> step;
  std::string screenshot;
  command_line.add_option("--step", step, "Open at this step")->check(CLI::NonNegativeNumber);
  bool checks = false;
  command_line.add_flag("--check", checks, "Run to the first bad rewrite, or to the first divergence of two files");
  CLI::Option* screenshot_option =
      command_line.add_option("--screenshot", screenshot, "Save the whole window once the graph is drawn, and quit")
          ->type_name("FILE");
  std::string exported;
  command_line
      .add_option("--export", exported, "Save the step as .svg, .png or .pdf, or a report of it as .html, and quit")
      ->type_name("FILE")
      ->excludes(screenshot_option);
  std::string theme;
  command_line.add_option("--theme", theme, "The colours of the window")
      ->check(CLI::IsMember({"system", "light", "dark"}));
  if (const std::optional<int> early_exit = parse(command_line, argc, argv)) return *early_exit;
  const ModelOptions model = flags.model_options();
  const PipelineOptions pipeline = flags.pipeline_options("");
  flags.require_no_pipeline_for_recording();
  const std::optional<ComparisonOptions> two_files = compare_flags.options(flags);
  require(!two_files || !step, "two files have no steps");
  const bool wants_window = screenshot.empty() && exported.empty();
  if (!wants_window) model.refuse_to_overwrite(path_from(screenshot + exported), pipeline.rule_files);
  if (!wants_window && two_files) two_files->refuse_to_overwrite(path_from(screenshot + exported));

  choose_platform(wants_window, !exported.empty());
  provide_fonts();
  int no_arguments = 1;
  const QApplication application(no_arguments, argv);
  undo_locale_of_user();
  introduce_application();
  if (two_files) return compare_files(*two_files, {path_from(exported), path_from(screenshot), theme, checks});
  if (!exported.empty()) {
    ExportCommand{path_from(exported), step, checks, flags.memory_budget()}.run(model, pipeline);
    return status::fine;
  }

  views::MainWindow window(
      {data_folder() / "examples",
       {.name = pipeline.name, .knobs = pipeline.knobs, .rule_files = pipeline.rule_files, .edits = pipeline.edits},
       flags.memory_budget()});
  if (std::error_code ignored; is_directory(model.file, ignored)) {
    // Once the window is up, so that its failures are heard and its docks have their places.
    QTimer::singleShot(0, &window, [&] { window.session().findChild<views::Course*>()->open(model.file); });
  } else if (!model.file.empty()) {
    window.session().open(model, pipeline, step);
  }
  if (checks) {
    QObject::connect(&window.session(), &views::Session::opened, &window.session(), &views::Session::run_to_bad_rewrite,
                     Qt::SingleShotConnection);
  }
  if (!wants_window) {
    tick(window, "animation", false);
    if (!theme.empty()) tick(window, "theme_" + theme);
    screenshot_and_quit(window, path_from(screenshot), !model.file.empty(), step || checks);
    window.show();
    return QApplication::exec();
  }

#ifdef Q_OS_LINUX
  const views::DesktopPortal portal;
#endif
  window.resize(window.size().boundedTo(window.screen()->availableSize()));
  QSettings settings("passlens", "passlens");
  const views::Preferences preferences(window, settings);
  accept_files_from_desktop(window);
  if (!theme.empty()) tick(window, "theme_" + theme);
  show_until_closed(window, settings);
}

}  // namespace
}  // namespace passlens

int main(int argc, char** argv) {
  try {
    return passlens::leave_main(passlens::run_window(argc, argv));
  } catch (const std::exception& error) {
    return passlens::leave_main(passlens::complain(error.what()));
  }
}
