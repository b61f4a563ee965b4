#include "views/session/preferences.h"

#include <QActionGroup>
#include <QDir>
#include <QEvent>
#include <QMenu>
#include <QScreen>

#include "views/style/text.h"

namespace passlens::views {
namespace {

constexpr qsizetype most_recent_files = 9;

QString key_of(const QAction& tick) { return "ticks/" + tick.objectName(); }

}  // namespace

void remember_ticks(QWidget& window, QSettings& settings) {
  for (QAction* action : window.findChildren<QAction*>()) {
    if (!action->isCheckable() || action->objectName().isEmpty()) continue;
    action->setChecked(settings.value(key_of(*action), action->isChecked()).toBool());
    // Only what the user triggers: a choice on the command line lasts for one run.
    QObject::connect(action, &QAction::triggered, &settings, [action, &settings] {
      for (const QAction* tick : action->actionGroup() != nullptr ? action->actionGroup()->actions() : QList{action})
        settings.setValue(key_of(*tick), tick->isChecked());
    });
  }
}

Preferences::Preferences(MainWindow& window, QSettings& settings)
    : window_(window), settings_(settings), recent_(new QMenu(tr("Open Recen&t"), &window)) {
  if (!window.restoreGeometry(settings.value("geometry").toByteArray())) {
    // The frame needs room too, and only the window manager knows how much.
    const QSize room = window.screen()->availableSize();
    if (window.width() >= room.width() || window.height() >= room.height()) window.setWindowState(Qt::WindowMaximized);
  }
  remember_ticks(window, settings);
  QMenu* file_menu = window.menus().menu(tr("&File"));
  recent_->setObjectName("recent");
  file_menu->insertMenu(file_menu->actions().at(1), recent_);
  list_recent_files();
  connect(file_menu, &QMenu::aboutToShow, this, &Preferences::list_recent_files);
  connect(&window.session(), &Session::opened, this, &Preferences::note_model);
  window.installEventFilter(this);
}

void Preferences::note_model(bool is_same_model) {
  // The start page has no docks. A lesson and the coco pipeline arrange their own, which are not the user's.
  const auto is_open = [this](const QString& title) { return !window_.findChild<QDockWidget*>(title)->isHidden(); };
  if (!has_docks_ && !is_open(tr("Lesson")) && !is_open(tr("Storage"))) {
    has_docks_ = true;
    window_.restoreState(settings_.value("docks").toByteArray());
  }
  const bool is_in_lesson = !window_.session().debugger()->options().rule_texts.empty();
  if (is_same_model || is_in_lesson) return;
  QStringList files = settings_.value("recent").toStringList();
  files.prepend(QFileInfo(qt_path(window_.session().debugger()->model()->options.file)).absoluteFilePath());
  files.removeDuplicates();
  settings_.setValue("recent", files.mid(0, most_recent_files));
}

void Preferences::list_recent_files() {
  recent_->clear();
  const QStringList files = settings_.value("recent").toStringList();
  recent_->setEnabled(!files.isEmpty());
  for (const QString& file : files) {
    const QString text = QDir::toNativeSeparators(file).replace('&', "&&");
    recent_->addAction(QString("&%1  ").arg(recent_->actions().size() + 1) + text, this,
                       [this, file] { Q_EMIT window_.menus().file_chosen(to_path(file)); });
  }
  recent_->addSeparator();
  recent_->addAction(tr("&Forget These"), this, [this] { settings_.remove("recent"); });
}

bool Preferences::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::Close) return false;
  settings_.setValue("geometry", window_.saveGeometry());
  if (has_docks_) settings_.setValue("docks", window_.saveState());
  return false;
}

}  // namespace passlens::views
