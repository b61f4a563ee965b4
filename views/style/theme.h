#pragma once

#include <QColor>
#include <QPalette>

#include "core/layout/scene.h"
#include "core/triage/report.h"

namespace passlens::views {

/// The colours of a graph. A header shows the op's category, and an outline with a badge what a step did.
struct Theme {
  explicit Theme(const QPalette& palette);

  /// For the widgets.
  static QPalette palette(bool is_dark);
  /// Black or white, whichever reads better.
  static QColor text_on(const QColor& background);
  static QColor faded(QColor color, double opacity);

  QColor header(Category category) const;
  static QColor outline(layout::Mark mark);
  /// A glyph and a word, so that nothing depends on colour alone.
  static QString badge(layout::Mark mark);

  static inline const QColor selection{0x1A73E8};
  static inline const QColor problem{0xC5221F};
  static inline const QColor good{0x188038};

  bool is_dark;
  QColor canvas;
  QColor body;
  QColor border;
  QColor text;
  QColor faint_text;
  QColor good_text;
  QColor doubt_text;
  QColor problem_text;
  QColor wire;
  QColor silhouette;  ///< A graph that is too far away to show its nodes.
  QColor changed_background;
};

QString glyph(triage::Verdict verdict);
/// The glyph, the verdict in words, and any reason for it.
QString verdict_text(const triage::StepVerdict& verdict);

}  // namespace passlens::views
