#pragma once

#include <QAbstractItemView>
#include <QDockWidget>
#include <QLabel>

#include "views/session/session.h"

// What the panels have in common.
namespace passlens::views {

/// The value that the selection follows, or else the one that is selected.
ValueId subject_of(const Session& session);

/// To the status bar.
inline void note(Session& session, const QString& message) { Q_EMIT session.noted(message); }
/// For a panel's worker.
Worker::Failure failure_to(Session& session);

/// A function that runs `refresh` at once if the dock can be seen, and otherwise when it next can.
std::function<void()> when_seen(QDockWidget& dock, const std::function<void()>& refresh);

/// Text that wraps, and never widens its panel.
QLabel* make_note(const QString& name, Qt::TextFormat format = Qt::PlainText);

/// Shows `text` in the view whenever it has no rows.
QLabel* show_when_empty(QAbstractItemView& view, const QString& text);

/// Gives the action to the widget, and its keys only while the focus is there.
void confine_to(QWidget& widget, QAction* action);

}  // namespace passlens::views
