#include "views/session/preferences.h"

#include <QMenuBar>
#include <QShortcut>

#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/window_driver.h"
#include "views/panels/inspector.h"
#include "views/style/appearance.h"
#include "views/style/text.h"

using namespace passlens;
using namespace passlens::views;
using test::WindowDriver;

namespace {

using Owners = std::map<QString, QStringList>;

QStringList clashes_in(const Owners& by_key) {
  QStringList clashes;
  for (const auto& [key, owners] : by_key) {
    if (!key.isEmpty() && owners.size() > 1) clashes << key + ": " + owners.join(" and ");
  }
  return clashes;
}

/// Gathers the actions of a menu and of those under it, and the letters that any one of them has twice.
void walk(const QWidget& menu, QSet<const QAction*>& actions, QStringList& clashes) {
  Owners by_letter;
  for (const QAction* action : menu.actions()) {
    actions << action;
    by_letter[QKeySequence::mnemonic(action->text()).toString()] << action->text();
    if (action->menu() != nullptr) walk(*action->menu(), actions, clashes);
  }
  clashes << clashes_in(by_letter);
}

bool is_dark(const QWidget& widget) { return Theme(widget.palette()).is_dark; }

}  // namespace

class PreferencesTest : public QObject {
  Q_OBJECT

  test::Scratch folder_;

 private Q_SLOTS:
  void cleanup() {
    set_system_prefers_dark(false);
    set_scheme(Scheme::system);
    set_text_scale(1);
  }

  void every_key_is_in_a_menu_and_none_is_used_twice() {
    WindowDriver w(WindowDriver::example("tanh.pbtxt"));
    QSettings settings(qt_path(folder_ / "keys.ini"), QSettings::IniFormat);
    const Preferences preferences(w.window, settings);
    QSet<const QAction*> in_menus;
    QStringList faults;
    walk(*w.window.menuBar(), in_menus, faults);
    Owners by_key;
    for (const QAction* title : w.window.menuBar()->actions())
      by_key[QKeySequence::mnemonic(title->text()).toString()] << title->text();
    for (const QAction* action : w.window.findChildren<QAction*>()) {
      // Panels may share a key that works only inside them, but not with the window.
      const bool is_confined = action->shortcutContext() != Qt::WindowShortcut;
      for (const QKeySequence& key : action->shortcuts()) {
        QStringList& owners = by_key[key.toString()];
        if (!is_confined || !owners.contains("a panel")) owners << (is_confined ? "a panel" : action->text());
      }
      if (!action->shortcut().isEmpty() && !in_menus.contains(action)) faults << action->text() + " is in no menu";
    }
    for (const QShortcut* shortcut : w.window.findChildren<QShortcut*>())
      by_key[shortcut->key().toString()] << "a shortcut";
    QVERIFY(by_key.size() > 30);
    faults << clashes_in(by_key);
    QVERIFY2(faults.isEmpty(), qPrintable(faults.join("; ")));
  }

  void the_theme_follows_the_system_until_one_is_chosen() {
    WindowDriver w(WindowDriver::example("tanh.pbtxt"));
    w.press(Qt::Key_End);
    QVERIFY(!is_dark(w.pane(layout::after)));
    set_system_prefers_dark(true);
    QTRY_VERIFY(is_dark(w.pane(layout::after)));
    QTRY_VERIFY(w.find<Inspector>().toHtml().contains(Theme(Theme::palette(true)).changed_background.name()));
    w.find<QAction>("theme_light").trigger();
    QTRY_VERIFY(!is_dark(w.pane(layout::after)));
    w.find<QAction>("theme_system").trigger();
    QTRY_VERIFY(is_dark(w.pane(layout::after)));
    set_system_prefers_dark(false);
    QTRY_VERIFY(!is_dark(w.pane(layout::after)));
  }

  void larger_text_reaches_every_widget_and_the_graph() {
    WindowDriver w(WindowDriver::example("residual.pbtxt"));
    std::map<QWidget*, double> sizes;
    for (QWidget* widget : w.window.findChildren<QWidget*>()) {
      if (widget->isVisible()) sizes[widget] = widget->font().pointSizeF();
    }
    const double zoom = w.window.camera().zoom();
    w.press(Qt::Key_BracketRight, Qt::ControlModifier);
    w.press(Qt::Key_BracketRight, Qt::ControlModifier);
    QTRY_VERIFY(w.window.camera().zoom() > 1.2 * zoom);
    for (QWidget* widget : w.window.findChildren<QWidget*>()) {
      QVERIFY2(!sizes.contains(widget) || widget->font().pointSizeF() > 1.4 * sizes[widget],
               qPrintable(widget->metaObject()->className() + (" " + widget->objectName())));
    }
  }

  void ticks_docks_and_files_come_back() {
    const Path model = folder_.write("a & b.pbtxt", test::example("tanh.pbtxt"));
    const QString file = qt_path(folder_ / "settings.ini");
    {
      WindowDriver w;
      QSettings settings(file, QSettings::IniFormat);
      const Preferences preferences(w.window, settings);
      w.session.open({model}, {});
      w.settle();
      w.find<QAction>("theme_dark").trigger();
      w.press(Qt::Key_U, Qt::ControlModifier);
      w.find<QDockWidget>("Value").close();
      w.press(Qt::Key_F12);
      w.window.close();
    }
    cleanup();
    WindowDriver w;
    QSettings settings(file, QSettings::IniFormat);
    const Preferences preferences(w.window, settings);
    QTRY_VERIFY(is_dark(w.window));
    QVERIFY(w.pane(layout::after).overlay().titles_are_names);
    QVERIFY(!w.find<QDockWidget>("Inspector").isVisible());
    QAction* recent = w.find<QMenu>("recent").actions().front();
    QVERIFY(recent->text().endsWith("a && b.pbtxt"));
    recent->trigger();
    w.settle();
    QCOMPARE(w.session.debugger()->model()->options.file, model);
    QVERIFY(w.find<QDockWidget>("Inspector").isVisible() && !w.find<QDockWidget>("Value").isVisible());
  }

  void a_changed_model_offers_to_reload() {
    WindowDriver w(folder_.write("model.pbtxt", test::example("tanh.pbtxt")));
    for (const char* other : {"shared.pbtxt", "residual.pbtxt"}) {
      const int steps = w.session.step_count();
      folder_.write("model.pbtxt", test::example(other));
      QTRY_COMPARE(w.text("banner"), "model.pbtxt has changed since it was read.");
      QCOMPARE(w.session.step_count(), steps);
      w.find<QPushButton>("banner_button").click();
      w.settle();
      QVERIFY(w.session.step_count() > steps);
      QCOMPARE(w.text("banner"), "");
    }
  }
};

QTEST_MAIN(PreferencesTest)
#include "preferences_test.moc"
