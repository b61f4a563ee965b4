#include "views/course/course.h"

#include <QGuiApplication>
#include <QMenu>
#include <QSessionManager>
#include <QStandardPaths>

#include "core/debugger/values.h"
#include "core/teaching/grading.h"
#include "views/style/text.h"
#include "views/window/start_page.h"

namespace passlens::views {
namespace {

using teaching::CaseMark;

/// Where a student's rules wait between sittings. Two teachers' lessons of one name must not share it.
Path own_file(const teaching::Lesson& lesson) {
  const std::string title = lesson.title + lesson.pages[0].title;
  return to_path(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation)) / "lessons" /
         path_from(
             fmt::format("{}-{:04x}.lua", lesson.name(), hash_bytes(std::as_bytes(std::span(title))).low & 0xFFFFU));
}

bool is_shown(const teaching::Setup& setup, const Session& session) {
  return session.debugger() != nullptr && session.debugger()->model()->options.file == setup.model.file;
}

QString plain(QString label) { return label.remove('&').remove("…").toLower(); }

}  // namespace

Course::Course(MainWindow& window, const Path& bundled_lessons)
    : QObject(&window.session()),
      window_(window),
      session_(window.session()),
      lesson_dock_(window.add_panel({tr("Lesson"), pages_, Qt::LeftDockWidgetArea, {}, tr("F1"), false})),
      exercise_dock_(window.add_panel({tr("Exercise"), exercise_, Qt::RightDockWidgetArea, {}, tr("Ctrl+J"), false})) {
  add_menu();
  list_lessons(teaching::lessons_in(bundled_lessons));
  window.findChild<StartPage*>()->offer_lessons(lessons_menu_->actions());
  connect(pages_, &LessonPanel::turned, this, &Course::turn);
  connect(pages_, &LessonPanel::link_followed, this, &Course::follow_link);
  connect(exercise_, &ExercisePanel::rules_changed, this, &Course::run_edited_rules);
  connect(exercise_, &ExercisePanel::case_chosen, this, &Course::show_case);
  connect(exercise_, &ExercisePanel::hand_in_requested, this, [this] { ask_and_hand_in(&Course::hand_in); });
  connect(exercise_, &ExercisePanel::save_requested, &session_, &Session::save);
  connect(exercise_, &ExercisePanel::noted, &session_, &Session::noted);
  connect(exercise_, &ExercisePanel::failed, &session_, &Session::failed);
  connect(&session_, &Session::compiled, this, [this] {
    if (arrival_) std::exchange(arrival_, nullptr)();
  });
  connect(&session_, &Session::failed, this, [this] { arrival_ = nullptr; });
  connect(&session_, &Session::stopped, this, [this] { arrival_ = nullptr; });
  connect(&session_, &Session::opened, this, [this] {
    if (!is_shown(loaded_, session_)) arrival_ = nullptr;
  });
#if QT_CONFIG(sessionmanager)
  // Logging out closes no window.
  connect(qGuiApp, &QGuiApplication::commitDataRequest, this, [this](QSessionManager& manager) {
    if (!exercise_->is_saved() && manager.allowsInteraction() && !exercise_->may_leave()) manager.cancel();
  });
#endif
}

void Course::open(const Path& folder) {
  const std::vector<Path> found = teaching::lessons_in(folder);
  if (found.empty()) {
    Q_EMIT session_.failed(tr("%1: neither this folder nor one inside it has a lesson.md").arg(qt_path(folder)));
    return;
  }
  list_lessons(found);
  open_lesson(found.front());
}

void Course::open_lesson(const Path& folder) {
  try {
    teaching::Lesson lesson(folder);
    const auto exercise =
        exists(folder / "exercise.txt") ? std::make_shared<const teaching::Exercise>(lesson) : nullptr;
    if (!exercise_->may_leave()) return;
    if (exercise) {
      exercise_->open(exercise, qt(lesson.answer()), own_file(lesson));
    } else {
      exercise_->close_exercise();
    }
    lesson_ = std::move(lesson);
    window_.camera().prefer_whole_graph(true);
    window_.installEventFilter(this);  // The latest hears first, before the docks are remembered.
    show_page(0);
  } catch (const std::runtime_error& error) {
    Q_EMIT session_.failed(qt(error.what()));
  }
}

bool Course::close_lesson() {
  if (!exercise_->may_leave()) return false;
  exercise_->close_exercise();
  lesson_.reset();
  window_.camera().prefer_whole_graph(false);
  arrival_ = nullptr;
  lesson_dock_->hide();
  for (QDockWidget* dock : std::exchange(set_aside_, {})) dock->show();
  give_back_docks();
  return true;
}

bool Course::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::Close || close_lesson()) return false;
  event->ignore();
  return true;
}

Path Course::next_lesson() const {
  if (!lesson_) return {};
  const auto here = std::ranges::find(listed_, lesson_->folder);
  return listed_.end() - here > 1 && here[1].parent_path() == here->parent_path() ? here[1] : Path();
}

void Course::turn(int by) {
  if (!lesson_ || page_ + by < 0) return;
  if (page_ + by < std::ssize(lesson_->pages)) {
    show_page(page_ + by);
  } else if (const Path next = next_lesson(); !next.empty()) {
    open_lesson(next);
  }
}

void Course::show_page(int number) {
  if (!lesson_) return;
  page_ = number;
  const teaching::Page& page = lesson_->pages.at(number);
  pages_->show_page(*lesson_, number, !next_lesson().empty());
  // The student's rules may not even load, and the page must open all the same.
  teaching::Setup plain_setup = page.setup;
  std::erase(plain_setup.pipeline.rule_files, Path(teaching::own_rules));
  const auto arrive = [this, page] {
    go_to_step(qt(page.step));
    if (!page.selected.empty()) select(qt(page.selected));
  };
  load(plain_setup, [this, page, arrive] {
    arrange_docks(page.setup.runs_own_rules());
    window_.show_panel(page.setup.runs_own_rules() ? tr("Why not") : tr("Rule"));
    window_.show_panel(tr("Passes"));
    pages_->setFocus();
    for (const std::string& panel : page.panels) follow_link("panel", qt(panel));
    if (!page.setup.runs_own_rules()) return arrive();
    load(page.setup, arrive);
    exercise_->setFocus();
  });
}

void Course::load(const teaching::Setup& setup, std::function<void()> on_arrival) {
  loaded_ = setup;
  arrival_ = std::move(on_arrival);
  session_.open(setup.model, setup.pipeline_with(exercise_->text()));
}

void Course::show_case(const teaching::Case& chosen, const CaseMark& mark) {
  load(chosen.setup, [this, mark] {
    if (mark.kind == CaseMark::Kind::changes_values || mark.kind == CaseMark::Kind::breaks) {
      session_.run_to_bad_rewrite();
    } else if (mark.node != no_node) {
      go_to_step("end");
      session_.reveal(mark.node);
      window_.show_panel(tr("Why not"));
    } else {
      go_to_step(qt(teaching::own_rules));
    }
  });
}

void Course::run_edited_rules() {
  if (is_shown(loaded_, session_) && loaded_.runs_own_rules())
    session_.run_again(loaded_.pipeline_with(exercise_->text()));
}

void Course::follow_link(const QString& kind, const QString& target) {
  const auto find_action = [&]() -> QAction* {
    const QList<QAction*> actions = window_.findChildren<QAction*>();
    const auto found = std::ranges::find(actions, plain(target), [](QAction* action) { return plain(action->text()); });
    return found != actions.end() ? *found : nullptr;
  };
  if (session_.debugger() == nullptr) return;
  if (kind == "step") {
    go_to_step(target);
  } else if (kind == "node") {
    select(target);
  } else if (kind == "panel" && window_.findChild<QDockWidget*>(target) != nullptr) {
    window_.show_panel(target);
  } else if (QAction* action = kind == "menu" ? find_action() : nullptr) {
    action->trigger();
  } else {
    Q_EMIT session_.failed(tr("The lesson's link %1:%2 leads nowhere.").arg(kind, target));
  }
}

void Course::go_to_step(const QString& step) {
  if (step.isEmpty()) return;
  bool is_number = false;
  if (const int number = step.toInt(&is_number); is_number) return session_.go_to(number);
  const bool is_before = step.startsWith("before ");
  const std::string name = step.section(' ', is_before ? 1 : 0).toStdString();
  for (int number = 1; number <= session_.step_count(); ++number) {
    if (session_.step(number).rule == name || session_.step(number).pass == name)
      return session_.go_to(is_before ? number - 1 : number);
  }
  session_.go_to(session_.step_count());
  if (step != "end" && step != qt(teaching::own_rules)) Q_EMIT session_.failed(tr("%1 takes no step here.").arg(step));
}

void Course::select(const QString& name) {
  Values values(session_.debugger()->model(), session_.debugger()->history(), 0);
  const auto try_at = [&](int step) {
    values.seek(std::max(step, 0));
    session_.select(values.find(name.toStdString()));
  };
  try {
    try_at(session_.current_step());
  } catch (const Error&) {
    try {
      try_at(session_.current_step() - 1);  // The step that is shown may just have removed it.
    } catch (const Error& error) {
      Q_EMIT session_.failed(qt(error.what()));
    }
  }
}

void Course::hand_in(const Path& folder) {
  if (exercise_->exercise() != nullptr) exercise_->hand_in(folder);
}

void Course::hand_in_counterexample(const Path& folder) {
  const triage::Finding* finding = session_.finding_at(session_.current_step());
  if (finding != nullptr && exercise_->exercise() != nullptr)
    session_.reduce(*finding, teaching::counterexample_in(folder, *exercise_->exercise()));
}

}  // namespace passlens::views
