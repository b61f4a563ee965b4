#pragma once

#include "views/export/picture.h"

namespace passlens::views {

/// A page that needs no other file and runs no script. All that it is given is text, and none of it markup.
class HtmlPage {
 public:
  explicit HtmlPage(const QString& title);

  void heading(const QString& text);
  void paragraph(const QString& text);
  /// A paragraph that stands out, for the conclusion.
  void verdict(const QString& text, bool is_bad);
  /// An empty `header` is left out.
  void table(const QStringList& header, const QList<QStringList>& rows);
  void code(const QString& text);
  /// Some lines on either side of `line`, numbered, with that one marked.
  void source(const QString& text, int line);
  void picture(const Picture& picture);

  QString text() const;
  void write(const Path& path) const;

 private:
  QString title_;
  QString body_;
};

}  // namespace passlens::views
