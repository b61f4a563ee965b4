#pragma once

#include <QString>
#include <string_view>

#include "core/formats/files.h"

namespace passlens::views {

inline QString qt(std::string_view text) { return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())); }

/// Control characters cannot be drawn, and XML forbids them.
inline QString printable(QString text) {
  for (QChar& c : text) {
    if ((c.category() == QChar::Other_Control && c != '\t') || c.isNonCharacter()) c = QChar::ReplacementCharacter;
  }
  return text;
}

/// Names come from models, and must stay text wherever Qt would read markup.
inline QString html(std::string_view text) { return qt(text).toHtmlEscaped(); }
inline QString tooltip(const QString& text) {
  return "<p style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

inline QString qt_path(const Path& path) { return qt(to_string(path)); }
inline Path to_path(const QString& text) { return path_from(text.toStdString()); }

}  // namespace passlens::views
