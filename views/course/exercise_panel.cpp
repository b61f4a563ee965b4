#include "views/course/exercise_panel.h"

#include <QBoxLayout>
#include <QMessageBox>

#include "core/teaching/grading.h"
#include "views/style/text.h"
#include "views/style/theme.h"

namespace passlens::views {
namespace {

using teaching::CaseMark;

void write_text(const Path& file, std::string_view text) {
  std::error_code ignored;
  create_directories(file.parent_path(), ignored);
  concerning(to_string(file), [&] { write_file(file, text); });
}

QString verdict_html(const teaching::Marks& marks, const Theme& theme) {
  const auto part = [&](bool is_right, const QString& text) {
    return QString("<span style='color: %1'>%2&nbsp;%3</span>")
        .arg((is_right ? theme.good_text : theme.problem_text).name(), is_right ? "✓" : "✗", text);
  };
  if (marks.error) return "<b>" + part(false, ExercisePanel::tr("The Lua has an error")) + "</b>";
  if (marks.passes())
    return "<b>" + part(true, ExercisePanel::tr("Passed: it agrees on these graphs and inputs")) + "</b>";
  const auto share = [&](const QString& what, teaching::Marks::Share count) {
    return count.of == 0
               ? QString()
               : part(count.right == count.of, QString("%1&nbsp;%2/%3").arg(what).arg(count.right).arg(count.of)) +
                     " &nbsp; ";
  };
  return "<b>" + share(ExercisePanel::tr("Fires"), marks.fires) + share(ExercisePanel::tr("Declines"), marks.declines) +
         share(ExercisePanel::tr("Keeps&nbsp;values"), marks.values) + "</b>";
}

}  // namespace

ExercisePanel::ExercisePanel(QWidget* parent) : QWidget(parent) {
  editor_->setObjectName("your rules");
  editor_->setAccessibleName(tr("Your rules"));
  answer_->setObjectName("answer");
  answer_->setAccessibleName(tr("The answer"));
  answer_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  editors_->addWidget(editor_);
  editors_->addWidget(answer_);
  setFocusProxy(editor_);
  verdict_->setObjectName("exercise verdict");
  verdict_->setTextFormat(Qt::RichText);
  remark_->setObjectName("exercise remark");
  remark_->setTextFormat(Qt::PlainText);
  remark_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  for (QLabel* label : {verdict_, remark_}) {
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  }
  cases_->setObjectName("cases");
  cases_->setAccessibleName(tr("The graphs of the exercise"));
  cases_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto* restart = new QPushButton(tr("Start over"));
  restart->setToolTip(tr("Go back to the starting file. Undo brings your text back."));
  auto* hand_in = new QPushButton(tr("Hand in…"));
  reveal_->setObjectName("reveal");

  auto* buttons = new QHBoxLayout;
  for (QPushButton* button : {save_, restart, hand_in}) buttons->addWidget(button);
  buttons->addStretch();
  buttons->addWidget(reveal_);
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins(4, 2, 4, 4);
  rows->setSpacing(4);
  rows->addLayout(buttons);
  for (QWidget* row : std::array<QWidget*, 4>{editors_, verdict_, cases_, remark_})
    rows->addWidget(row, row == editors_ ? 1 : 0);
  setEnabled(false);

  pause_.setSingleShot(true);
  pause_.setInterval(400);
  connect(&pause_, &QTimer::timeout, this, &ExercisePanel::start_marking);
  connect(editor_, &QPlainTextEdit::textChanged, this, &ExercisePanel::follow_typing);
  connect(editor_, &LuaEditor::save_requested, this, &ExercisePanel::save);
  connect(save_, &QPushButton::clicked, this, &ExercisePanel::save);
  connect(restart, &QPushButton::clicked, this, &ExercisePanel::start_over);
  connect(hand_in, &QPushButton::clicked, this, &ExercisePanel::hand_in_requested);
  connect(reveal_, &QPushButton::clicked, this, &ExercisePanel::toggle_answer);
  connect(cases_, &QListWidget::currentRowChanged, this, &ExercisePanel::show_remark);
  connect(cases_, &QListWidget::itemClicked, this, &ExercisePanel::choose_case);
  connect(cases_, &QListWidget::itemActivated, this, &ExercisePanel::choose_case);
}

void ExercisePanel::open(std::shared_ptr<const teaching::Exercise> exercise, const QString& answer,
                         const Path& own_file) {
  std::error_code ignored;
  std::string first_text = exists(own_file, ignored) ? teaching::read_text(own_file) : exercise->start;
  close_exercise();
  editor_->setPlainText(qt(first_text));
  seen_text_ = saved_text_ = text();
  exercise_ = std::move(exercise);
  own_file_ = own_file;
  save_->setToolTip(tooltip(tr("Keep your text for the next time, in %1").arg(qt_path(own_file))));
  answer_->setPlainText(answer);
  reveal_->setVisible(!answer.isEmpty());
  for (const teaching::Case& each : exercise_->cases) cases_->addItem(qt(each.about));
  setEnabled(true);
  start_marking();
}

void ExercisePanel::close_exercise() {
  exercise_.reset();
  worker_.cancel();
  pause_.stop();
  marks_ = {};
  cases_->clear();
  editor_->clear();
  editor_->mark_line(0, {}, false);
  editors_->setCurrentWidget(editor_);
  reveal_->setText(tr("Show the answer"));
  remark_->clear();
  verdict_->clear();
  save_->setEnabled(false);
  setEnabled(false);
}

void ExercisePanel::follow_typing() {
  // Colouring the text counts as a change too.
  if (!exercise_ || std::exchange(seen_text_, text()) == text()) return;
  save_->setEnabled(seen_text_ != saved_text_);
  worker_.cancel();
  pause_.start();
}

void ExercisePanel::start_marking() {
  verdict_->setText(tr("Checking…"));
  const bool is_edit = !marks_.cases.empty();
  const auto job = [this, exercise = exercise_, lua = text(), is_edit](const Worker::Context& context) {
    context.report([this, is_edit, marks = teaching::mark(*exercise, lua, context.stop)] {
      marks_ = marks;
      show_marks();
      if (is_edit && !marks.error) Q_EMIT rules_changed();
    });
  };
  worker_.start(job, [this](const QString& message) { Q_EMIT failed(message); });
}

void ExercisePanel::show_marks() {
  if (marks_.cases.empty()) return;
  const Theme theme(palette());
  verdict_->setText(verdict_html(marks_, theme));
  int first_wrong = -1;
  const auto is_wrong = [&](int row) { return row >= 0 && marks_.cases[row].kind != CaseMark::Kind::right; };
  for (int row = cases_->count() - 1; row >= 0; --row) {
    const teaching::Case& given = exercise_->cases[row];
    QListWidgetItem& item = *cases_->item(row);
    item.setText((is_wrong(row) ? "✗ " : "✓ ") +
                 (given.must_fire ? tr("Fire: %1") : tr("Decline: %1")).arg(qt(given.about)));
    item.setToolTip(tooltip(item.text() + "\n" + qt(marks_.cases[row].remark.with_line())));
    item.setForeground(is_wrong(row) ? theme.problem_text : theme.good_text);
    if (is_wrong(row)) first_wrong = row;
  }
  constexpr int most_rows = 7;
  cases_->setFixedHeight((std::min(cases_->count(), most_rows) * cases_->sizeHintForRow(0)) +
                         (2 * cases_->frameWidth()));
  remark_->setMinimumHeight(3 * fontMetrics().lineSpacing());
  if (!is_wrong(cases_->currentRow())) cases_->setCurrentRow(first_wrong);
  show_remark();
}

void ExercisePanel::show_remark() {
  if (marks_.cases.empty()) return;
  const int row = cases_->currentRow();
  const teaching::Remark remark = marks_.error.value_or(row >= 0 ? marks_.cases.at(row).remark : teaching::Remark());
  editor_->mark_line(remark.line, qt(remark.text), marks_.error.has_value());
  remark_->setText(remark.text.empty() ? tr("Click a graph to watch your rules work on it.") : qt(remark.with_line()));
}

void ExercisePanel::choose_case() {
  const int row = cases_->currentRow();
  if (row < 0 || marks_.cases.empty()) return;
  editor_->go_to_line(editor_->marked_line());
  Q_EMIT case_chosen(exercise_->cases[row], marks_.cases[row]);
}

bool ExercisePanel::save() {
  if (!exercise_) return true;
  try {
    write_text(own_file_, text());
  } catch (const Error& error) {
    Q_EMIT failed(qt(error.what()));
    return false;
  }
  saved_text_ = text();
  save_->setEnabled(false);
  Q_EMIT noted(tr("Wrote %1").arg(qt_path(own_file_)));
  return true;
}

bool ExercisePanel::may_leave() {
  if (is_saved()) return true;
  const QMessageBox::StandardButton choice =
      QMessageBox::question(window(), tr("Your rules are not saved"), tr("Save your rules for the next time?"),
                            QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
  return choice == QMessageBox::Discard || (choice == QMessageBox::Save && save());
}

void ExercisePanel::start_over() {
  if (!exercise_) return;
  if (editors_->currentWidget() == answer_) toggle_answer();
  editor_->replace_text(qt(exercise_->start));
}

void ExercisePanel::toggle_answer() {
  const bool shows_answer = editors_->currentWidget() == editor_ && !answer_->document()->isEmpty();
  editors_->setCurrentWidget(shows_answer ? answer_ : editor_);
  reveal_->setText(shows_answer ? tr("Back to yours") : tr("Show the answer"));
}

void ExercisePanel::hand_in(const Path& folder) {
  const Path file = teaching::rules_in(folder, *exercise_);
  Q_EMIT save_requested(file, [exercise = exercise_, lua = text(), file](const std::stop_token& stop) {
    write_text(file, lua);
    write_text(Path(file).replace_extension("txt"), report_text(*exercise, teaching::mark(*exercise, lua, stop)));
  });
}

void ExercisePanel::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
    QMetaObject::invokeMethod(this, &ExercisePanel::show_marks, Qt::QueuedConnection);
}

}  // namespace passlens::views
