#include <QDir>
#include <QFileDialog>
#include <QMenu>

#include "views/course/course.h"
#include "views/style/text.h"

namespace passlens::views {
namespace {

/// A lesson that cannot be read is listed by its folder, and says what is wrong when it is opened.
QString title_of(const Path& folder) {
  try {
    return qt(teaching::Lesson(folder).title).replace('&', "&&");
  } catch (const std::runtime_error&) {
    return qt_path(folder.filename()).replace('&', "&&");
  }
}

}  // namespace

void Course::add_menu() {
  Menus& menus = window_.menus();
  QMenu* menu = menus.menu(tr("&Learn"));
  lessons_menu_ = menu->addMenu(tr("&Lessons"));
  const auto open_folder = [this] {
    const QString folder = QFileDialog::getExistingDirectory(&window_, tr("Open a lesson, or a folder of lessons"));
    if (!folder.isEmpty()) open(to_path(folder));
  };
  menus.add(menu, tr("&Open a Lesson Folder…"), {tr("Ctrl+Shift+L")}, open_folder, false);
  const auto add = [&](const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run) {
    menus.add(menu, text, keys, [this, run] {
      if (lesson_) return run();
      Q_EMIT session_.noted(tr("No lesson is open."));
    });
  };
  add(tr("Clos&e the Lesson"), {}, [this] { close_lesson(); });
  menu->addSeparator();
  add(tr("&Next Page"), {tr("Alt+Right")}, [this] { turn(1); });
  add(tr("&Previous Page"), {tr("Alt+Left")}, [this] { turn(-1); });
  add(tr("&Reset the Page"), {}, [this] { turn(0); });
  menu->addSeparator();
  add(tr("&Save Your Rules"), {}, [this] { exercise_->save(); });
  add(tr("S&tart Over"), {}, [this] { exercise_->start_over(); });
  add(tr("Show or Hide the &Answer"), {}, [this] { exercise_->toggle_answer(); });
  add(tr("&Hand In Your Rules…"), {}, [this] { ask_and_hand_in(&Course::hand_in); });
  add(tr("Hand In a &Counterexample…"), {}, [this] {
    if (session_.finding_at(session_.current_step()) != nullptr)
      return ask_and_hand_in(&Course::hand_in_counterexample);
    Q_EMIT session_.failed(tr("A counterexample is made from a finding. Press F5 to run to one."));
  });
}

void Course::list_lessons(const std::vector<Path>& folders) {
  if (!listed_.empty()) lessons_menu_->addSeparator();
  for (const Path& given : folders) {
    const Path folder = canonical(given);
    if (std::ranges::count(listed_, folder) > 0) continue;
    listed_.push_back(folder);
    connect(lessons_menu_->addAction(title_of(folder)), &QAction::triggered, this,
            [this, folder] { open_lesson(folder); });
  }
}

void Course::ask_and_hand_in(void (Course::*write)(const Path&)) {
  if (exercise_->exercise() == nullptr) return;
  const QString folder =
      QFileDialog::getExistingDirectory(&window_, tr("Choose the folder that you will hand in"),
                                        hand_in_folder_.empty() ? QDir::homePath() : qt_path(hand_in_folder_));
  if (folder.isEmpty()) return;
  hand_in_folder_ = to_path(folder);
  (this->*write)(hand_in_folder_);
}

}  // namespace passlens::views
