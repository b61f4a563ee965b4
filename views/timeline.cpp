#include "views/timeline.h"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QLocale>

#include "views/text.h"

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
  for (const auto signal : {&Session::opened, &Session::steps_arrived, &Session::step_changed}) {
    connect(&session, signal, this, &Timeline::show_position);
  }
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
  if (session_.current_step() == 0) {
    edit_->setText(tr("The model as it was read"));
    rule_->setText(session_.step_count() > 0 ? tr("F11 steps to the next rewrite, and F10 to the next pass.")
                                             : QString());
    return;
  }
  const Step& step = session_.step(session_.current_step());
  edit_->setText(edit);
  rule_->setText(QString("%1  ·  %2").arg(qt(step.rule), qt(to_string(step.source()))));
}

}  // namespace passlens::views
