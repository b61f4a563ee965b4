#include "views/banner.h"

#include <QBoxLayout>

#include "views/theme.h"

namespace passlens::views {

Banner::Banner(QWidget* parent) : QFrame(parent) {
  QPalette colors = palette();
  colors.setColor(QPalette::Window, Theme(colors).changed_background);
  setPalette(colors);
  setAutoFillBackground(true);
  message_->setObjectName("banner");
  message_->setTextFormat(Qt::PlainText);
  message_->setWordWrap(true);
  message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  message_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* dismiss = new QPushButton(tr("Dismiss"));
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(8, 4, 8, 4);
  row->addWidget(message_, 1);
  row->addWidget(go_);
  row->addWidget(dismiss);
  connect(go_, &QPushButton::clicked, this, [this] { go_there_(); });
  connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
  hide();
}

void Banner::tell(const QString& message, std::function<void()> go_there) {
  message_->setText(message);
  go_there_ = std::move(go_there);
  go_->setVisible(static_cast<bool>(go_there_));
  show();
}

}  // namespace passlens::views
