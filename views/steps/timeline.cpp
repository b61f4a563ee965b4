#include "views/steps/timeline.h"

#include <QBoxLayout>
#include <QLocale>

#include "views/style/appearance.h"
#include "views/style/text.h"
#include "views/style/theme.h"

namespace passlens::views {

Timeline::Timeline(Session& session, const QList<QAction*>& buttons, QWidget* parent)
    : QWidget(parent), session_(session) {
  buttons_->addActions(buttons);
  buttons_->setIconSize({16, 16});
  buttons_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  scrubber_->setAccessibleName(tr("Step"));
  scrubber_->setRange(0, 0);
  position_->setObjectName("position");
  position_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  edit_->setObjectName("edit");
  rule_->setObjectName("rule");
  QFont code = code_font();
  code.setBold(true);
  edit_->setFont(code);
  for (QLabel* label : {edit_, rule_}) {
    label->setTextFormat(Qt::PlainText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);  // Long text must not widen the window.
  }

  auto* controls = new QHBoxLayout;
  controls->addWidget(buttons_);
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
  const StepRange shown = session_.shown_range();
  edit_->setText(shown.last == 0     ? tr("The model as it was read")
                 : shown.size() == 1 ? edit
                                     : tr("Steps %L1 to %L2: %3").arg(shown.first).arg(shown.last).arg(edit));
  show_rule();
}

void Timeline::show_rule() {
  const int number = session_.current_step();
  if (number == 0) {
    rule_->setText(tr("F11 steps to the next rewrite, and F10 to the next pass."));
    return;
  }
  const Step& step = session_.step(number);
  if (const StepRange shown = session_.shown_range(); shown.size() > 1) {
    const std::string_view first = session_.step(shown.first).pass;
    rule_->setText(tr("%1  ·  F11 steps into it")
                       .arg(first == step.pass ? qt(first) : tr("From %1 to %2").arg(qt(first), qt(step.pass))));
    rule_->setToolTip({});
    return;
  }
  QStringList parts{qt(step.rule), qt(to_string(step.source()))};
  if (number <= std::ssize(session_.report().steps)) parts << verdict_text(session_.report().steps[number - 1]);
  rule_->setText(parts.join("  ·  "));
  rule_->setToolTip(tooltip(rule_->text()));
}

}  // namespace passlens::views
