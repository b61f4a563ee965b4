#pragma once

#include <QColor>
#include <QPalette>

#include "core/layout/scene.h"
#include "core/triage/report.h"

namespace passlens::views {

/// The colours of a graph. A header shows the op's category, and an outline with a badge what a step did.
struct Theme {
  explicit Theme(const QPalette& palette);

  static QColor header(Category category);
  static QColor outline(layout::Mark mark);
  /// A glyph and a word, so that nothing depends on colour alone.
  static QString badge(layout::Mark mark);

  static inline const QColor selection{0x1A73E8};
  static inline const QColor problem{0xC5221F};
  static inline const QColor good{0x188038};

  QColor canvas;
  QColor body;
  QColor border;
  QColor text;
  QColor faint_text;
  QColor wire;
  QColor changed_background;
};

QString glyph(triage::Verdict verdict);
/// The glyph, the verdict in words, and any reason for it.
QString verdict_text(const triage::StepVerdict& verdict);

}  // namespace passlens::views
