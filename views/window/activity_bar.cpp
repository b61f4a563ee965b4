#include "views/window/activity_bar.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QToolButton>

namespace passlens::views {

ActivityBar::ActivityBar(QStatusBar& bar) {
  activity_->setTextFormat(Qt::PlainText);
  auto* progress = new QProgressBar;
  progress->setRange(0, 0);
  progress->setMaximumWidth(120);
  auto* stop = new QToolButton;
  stop->setText(tr("Stop"));
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(activity_);
  // The bar must not grow when work begins, or all above it would jump.
  for (QWidget* widget : std::array<QWidget*, 2>{progress, stop}) {
    widget->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    row->addWidget(widget);
  }
  bar.addPermanentWidget(this);
  bar.setMinimumHeight(fontMetrics().height() + 10);
  hide();
  connect(stop, &QToolButton::clicked, this, &ActivityBar::stop_requested);
}

void ActivityBar::show_activity(const QString& what) {
  activity_->setText(what);
  setVisible(!what.isEmpty());
}

}  // namespace passlens::views
