#include "views/window/banner.h"

#include <QBoxLayout>
#include <QPainter>

#include "views/style/theme.h"

namespace passlens::views {

Banner::Banner(QWidget* parent) : QFrame(parent) {
  message_->setObjectName("banner");
  message_->setTextFormat(Qt::PlainText);
  message_->setWordWrap(true);
  message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  message_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  go_->setObjectName("banner_button");
  auto* dismiss = new QPushButton(tr("Dismiss"));
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(8, 4, 8, 4);
  row->addWidget(message_, 1);
  row->addWidget(go_);
  row->addWidget(dismiss);
  connect(go_, &QPushButton::clicked, this, [this] {
    const std::function<void()> act = go_there_;  // It may put up another message.
    act();
  });
  connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
  hide();
}

void Banner::tell(const QString& message, std::function<void()> go_there) {
  message_->setText(message);
  go_there_ = std::move(go_there);
  go_->setText(tr("Show"));
  go_->setVisible(static_cast<bool>(go_there_));
  show();
}

void Banner::offer(const QString& message, const QString& button, std::function<void()> act) {
  tell(message, [this, act = std::move(act)] {
    hide();
    act();
  });
  go_->setText(button);
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
  QPainter(this).fillRect(rect(), Theme(palette()).changed_background);
}

}  // namespace passlens::views
