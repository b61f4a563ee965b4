#include "app/desktop.h"

#include <QApplication>
#include <QFileInfo>
#include <QFileOpenEvent>
#include <clocale>

#include "app/platform.h"
#include "views/style/text.h"

namespace passlens {
namespace {

class FileOpener : public QObject {
 public:
  explicit FileOpener(views::MainWindow& window) : QObject(&window), window_(window) {}

  bool eventFilter(QObject* /*receiver*/, QEvent* event) override {
    const auto* request = event->type() == QEvent::FileOpen ? dynamic_cast<QFileOpenEvent*>(event) : nullptr;
    if (request != nullptr) Q_EMIT window_.menus().file_chosen(views::to_path(request->file()));
    return request != nullptr;
  }

 private:
  views::MainWindow& window_;
};

}  // namespace

void provide_fonts() {
  const QString own = views::qt_path(data_folder() / "fonts" / "fonts.conf");
  const bool has_fonts = QFileInfo::exists("/etc/fonts/fonts.conf") || qEnvironmentVariableIsSet("FONTCONFIG_FILE") ||
                         qEnvironmentVariableIsSet("FONTCONFIG_PATH");
  if (!has_fonts && QFileInfo::exists(own)) qputenv("FONTCONFIG_FILE", own.toUtf8());
}

void introduce_application() {
  QApplication::setApplicationName("passlens");
  QApplication::setDesktopFileName("passlens");
  QApplication::setWindowIcon(QIcon(views::qt_path(data_folder() / "passlens.png")));
}

void undo_locale_of_user() {
  std::setlocale(LC_NUMERIC, "C");
  std::setlocale(LC_COLLATE, "C");
#ifdef Q_OS_MACOS
  std::setlocale(LC_CTYPE, "C");  // There, single bytes of UTF-8 would count as letters.
#endif
}

void accept_files_from_desktop(views::MainWindow& window) {
  // The filter sees every event of the application, so only macOS pays for it.
  if (QApplication::platformName() == "cocoa") QApplication::instance()->installEventFilter(new FileOpener(window));
}

}  // namespace passlens
