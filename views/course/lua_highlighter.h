#pragma once

#include <QSyntaxHighlighter>
#include <QWidget>

namespace passlens::views {

/// Sets off Lua's keywords, strings and comments, in colours that suit the widget's palette.
class LuaHighlighter : public QSyntaxHighlighter {
 public:
  LuaHighlighter(QTextDocument* document, const QWidget& widget) : QSyntaxHighlighter(document), widget_(widget) {}

 protected:
  void highlightBlock(const QString& text) override;

 private:
  const QWidget& widget_;
};

}  // namespace passlens::views
