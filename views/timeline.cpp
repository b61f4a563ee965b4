#include "views/timeline.h"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QLocale>

#include "views/text.h"
#include "views/theme.h"

namespace passlens::views {

Timeline::Timeline(Session& session, const QList<QAction*>& buttons, QWidget* parent)
    : QWidget(parent), session_(session) {
  auto* bar = new QToolBar;
  bar->addActions(buttons);
  bar->setIconSize({16, 16});
  bar->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  scrubber_->setAccessibleName(tr("Step"));
  scrubber_->setRange(0, 0);
  position_->setObjectName("position");
  position_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  edit_->setObjectName("edit");
  rule_->setObjectName("rule");
  QFont code = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  code.setBold(true);
  edit_->setFont(code);
  for (QLabel* label : {edit_, rule_}) {
    label->setTextFormat(Qt::PlainText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);  // Long text must not widen the window.
  }

  auto* controls = new QHBoxLayout;
  controls->addWidget(bar);
  controls->addWidget(scrubber_, 1);
  controls->addWidget(position_);
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins(6, 0, 8, 4);
  rows->setSpacing(2);
  rows->addLayout(controls);
  rows->addWidget(edit_);
  rows->addWidget(rule_);

  connect(scrubber_, &QSlider::valueChanged, &session, &Session::go_to);
  connect(&session, &Session::opened, this, &Timeline::show_position);
  connect(&session, &Session::steps_arrived, this, &Timeline::show_position);
  connect(&session, &Session::step_changed, this, &Timeline::show_position);
  connect(&session, &Session::verdicts_arrived, this, &Timeline::show_rule);
  connect(&session, &Session::step_spelled, this, &Timeline::show_edit);
}

void Timeline::show_position() {
  const QSignalBlocker blocker(scrubber_);
  scrubber_->setMaximum(session_.step_count());
  scrubber_->setPageStep(std::max(1, session_.step_count() / 20));
  scrubber_->setValue(session_.current_step());
  const auto text = [&](int step) {
    return tr("%1 of %2").arg(QLocale().toString(step), QLocale().toString(session_.step_count()));
  };
  position_->setMinimumWidth(fontMetrics().horizontalAdvance(text(session_.step_count())) + 4);
  position_->setText(text(session_.current_step()));
}

void Timeline::show_edit(const QString& edit) {
  edit_->setText(session_.current_step() == 0 ? tr("The model as it was read") : edit);
  show_rule();
}

void Timeline::show_rule() {
  const int number = session_.current_step();
  if (number == 0) {
    rule_->setText(tr("F11 steps to the next rewrite, and F10 to the next pass."));
    return;
  }
  const Step& step = session_.step(number);
  QStringList parts{qt(step.rule), qt(to_string(step.source()))};
  if (number <= std::ssize(session_.report().steps)) parts << verdict_text(session_.report().steps[number - 1]);
  rule_->setText(parts.join("  ·  "));
  rule_->setToolTip(tooltip(rule_->text()));
}

}  // namespace passlens::views
