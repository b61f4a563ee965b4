#pragma once

#include <QAbstractButton>
#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QTimer>

#include "views/style/text.h"

namespace passlens::test {

/// Works the next dialog that comes up.
template <class Dialog>
void when_asked(const std::function<void(Dialog&)>& reply) {
  auto* poll = new QTimer(qApp);
  QObject::connect(poll, &QTimer::timeout, [poll, reply] {
    auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget());
    if (dialog == nullptr) return;
    poll->stop();
    reply(*dialog);
  });
  poll->start(5);
}

inline void will_press(QMessageBox::StandardButton button) {
  when_asked<QMessageBox>([button](QMessageBox& box) { box.button(button)->click(); });
}

inline void will_choose(const Path& path) {
  when_asked<QFileDialog>([path](QFileDialog& dialog) {
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(views::qt_path(path));
    static_cast<QDialog&>(dialog).accept();
  });
}

}  // namespace passlens::test
