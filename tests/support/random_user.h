#pragma once

#include <QComboBox>
#include <QMainWindow>
#include <QMenuBar>
#include <QMimeData>
#include <QPointer>
#include <QTest>

#include "core/eval/inputs.h"
#include "tests/support/dialogs.h"

namespace passlens::test {

/// Works a window's menus, keys and mouse at random, and answers whatever comes up. It knows nothing of passlens.
class RandomUser : public QObject {
 public:
  /// `choose_file` answers file dialogs.
  RandomUser(std::uint64_t seed, std::function<Path(const QFileDialog&)> choose_file)
      : random_(seed), choose_file_(std::move(choose_file)) {
    // A timer does not fire inside its own slot, and one answer may bring up the next question.
    connect(&poll_, &QTimer::timeout, this, [this] { QTimer::singleShot(0, this, &RandomUser::answer); });
    poll_.start(3);
  }

  int below(Int limit) { return static_cast<int>(random_.below(limit)); }
  template <class List>
  auto one_of(const List& list) {
    return list[below(std::ssize(list))];
  }

  void use_menu(QMainWindow& window) {
    QList<QAction*> actions;
    collect(*window.menuBar(), actions);
    // Those that have had their turn wait for the others.
    QList<QAction*> fresh = actions;
    fresh.removeIf([&](const QAction* action) { return used.contains(action->text()); });
    QAction* action = one_of(fresh.isEmpty() ? actions : fresh);
    used.insert(action->text());
    tell("chooses " + action->text());
    action->trigger();
  }

  void press_key(QWidget& window) {
    using enum Qt::Key;
    static constexpr std::array keys{Key_Left, Key_Right, Key_Right,  Key_Up,     Key_Down,   Key_Down,      Key_Home,
                                     Key_End,  Key_Tab,   Key_Return, Key_Escape, Key_Space,  Key_Backspace, Key_Delete,
                                     Key_F5,   Key_F9,    Key_F10,    Key_F11,    Key_PageUp, Key_PageDown,  Key_Z};
    static constexpr std::array modifiers{Qt::NoModifier, Qt::NoModifier, Qt::ShiftModifier, Qt::ControlModifier};
    const Qt::Key key = one_of(keys);
    const Qt::KeyboardModifier modifier = one_of(modifiers);
    tell("presses " + QKeySequence(modifier | key).toString());
    const QPointer<QWidget> target = focus_in(window);
    for (int held = below(4) == 0 ? 6 : 1; held > 0 && target; --held) QTest::keyClick(target, key, modifier);
  }

  void type_in(QWidget& widget) {
    const QString text = one_of(texts);
    tell("types " + text);
    QTest::keyClicks(&widget, text);
  }

  void use_mouse(QWidget& window) {
    QList<QWidget*> seen = window.findChildren<QWidget*>();
    seen.removeIf([&](const QWidget* each) {
      return each->visibleRegion().isEmpty() || !each->isEnabled() || each->window() != &window;
    });
    // Half by area and half by count, or small buttons would never be hit.
    const QWidget* region = below(2) == 0 ? &window : one_of(seen);
    const QPoint in_window = region->mapTo(&window, point_in(*region));
    const QPointer<QWidget> widget = window.childAt(in_window);
    if (!widget) return;
    const QPoint at = widget->mapFrom(&window, in_window);
    const QPoint global = widget->mapToGlobal(at);
    const int kind = below(8);
    tell(QString("uses the mouse (%1) on a %2 in a %3")
             .arg(kind)
             .arg(widget->metaObject()->className(), widget->parent()->metaObject()->className()));
    if (kind == 0) {
      QContextMenuEvent event(QContextMenuEvent::Mouse, at, global);
      QApplication::sendEvent(widget, &event);
    } else if (kind == 1) {
      QWheelEvent event(at, global, {}, {0, 120 * (below(9) - 4)}, {},
                        below(2) == 0 ? Qt::ControlModifier : Qt::NoModifier, Qt::NoScrollPhase, false);
      QApplication::sendEvent(widget, &event);
    } else if (kind == 2) {
      QHelpEvent event(QEvent::ToolTip, at, global);
      QApplication::sendEvent(widget, &event);
    } else if (kind == 3 && !widget->inherits("QDockWidget")) {
      drag(widget, at, at + QPoint(below(400) - 200, below(400) - 200));
    } else {
      QTest::mouseClick(widget, Qt::LeftButton, kind == 4 ? Qt::ShiftModifier : Qt::NoModifier, at);
      if (widget && kind == 5) QTest::mouseDClick(widget, Qt::LeftButton, {}, at);
      if (widget && kind == 5) QTest::mouseRelease(widget, Qt::LeftButton, {}, at);
    }
  }

  void drop(QWidget& window, const std::vector<Path>& files) {
    QMimeData data;
    QList<QUrl> urls;
    for (const Path& file : files) urls << QUrl::fromLocalFile(views::qt_path(file));
    data.setUrls(urls);
    tell("drops " + QUrl::toStringList(urls).join(' '));
    QDragEnterEvent enter(QPoint(9, 9), Qt::CopyAction, &data, {}, {});
    QApplication::sendEvent(&window, &enter);
    QDropEvent event({9, 9}, Qt::CopyAction, &data, {}, {});
    if (enter.isAccepted()) QApplication::sendEvent(&window, &event);
  }

  static QWidget* focus_in(QWidget& window) { return window.focusWidget() != nullptr ? window.focusWidget() : &window; }

  /// As it happens, if asked: a crash leaves no time for a summary.
  void tell(const QString& deed) {
    last_deed = deed;
    if (qEnvironmentVariableIsSet("PASSLENS_TELL_ACTIONS")) fmt::print(stderr, "{}\n", deed.toStdString());
  }

  QStringList texts;  ///< What it types.
  QString last_deed;
  QSet<QString> used;
  int questions_answered = 0;

 private:
  static void collect(QWidget& menu, QList<QAction*>& actions) {
    for (QAction* action : menu.actions()) {
      if (!action->isEnabled() || action->isSeparator()) continue;
      if (action->menu() == nullptr) {
        actions << action;
      } else {
        Q_EMIT action->menu()->aboutToShow();
        collect(*action->menu(), actions);
      }
    }
  }

  QPoint point_in(const QWidget& widget) {
    return {below(std::max(widget.width(), 1)), below(std::max(widget.height(), 1))};
  }

  static void drag(const QPointer<QWidget>& widget, QPoint from, QPoint to) {
    constexpr int moves = 4;
    QTest::mousePress(widget, Qt::LeftButton, {}, from);
    for (int move = 1; move <= moves && widget; ++move) {
      const QPoint at = from + ((to - from) * move / moves);
      QMouseEvent event(QEvent::MouseMove, at, widget->mapToGlobal(at), Qt::NoButton, Qt::LeftButton, {});
      QApplication::sendEvent(widget, &event);
      QApplication::processEvents();
    }
    if (widget) QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
  }

  void answer() {
    if (QWidget* popup = QApplication::activePopupWidget()) {
      const QPointer<QWidget> open = popup;
      for (int down = below(6); down >= 0; --down) QTest::keyClick(focus_in(*popup), Qt::Key_Down);
      tell("answers a popup");
      QTest::keyClick(focus_in(*popup), Qt::Key_Return);
      if (open) open->close();
      return;
    }
    const QPointer<QDialog> dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    if (!dialog || dialog->property("is answered").toBool()) return;
    dialog->setProperty("is answered", true);
    if (const auto* box = qobject_cast<QMessageBox*>(dialog)) {
      QAbstractButton* button = one_of(box->buttons());
      ++questions_answered;
      tell("answers " + button->text());
      button->click();
    } else if (const auto* chooser = qobject_cast<QFileDialog*>(dialog); chooser != nullptr && below(8) > 0) {
      const QString file = views::qt_path(choose_file_(*chooser));
      tell("answers " + file);
      chooser->findChild<QLineEdit*>("fileNameEdit")->setText(file);
      dialog->accept();
    } else if (chooser == nullptr) {
      for (QComboBox* choice : dialog->findChildren<QComboBox*>()) choice->setCurrentIndex(below(choice->count()));
      for (QLineEdit* field : dialog->findChildren<QLineEdit*>()) {
        if (field->text().isEmpty() || below(8) == 0) type_in(*field);
      }
      QTest::keyClick(dialog, Qt::Key_Return);
    }
    if (dialog && dialog->isVisible()) dialog->reject();
  }

  Random random_;
  std::function<Path(const QFileDialog&)> choose_file_;
  QTimer poll_;
};

}  // namespace passlens::test
