#include "views/course/lua_highlighter.h"

#include <QRegularExpression>

#include "views/style/theme.h"

namespace passlens::views {

void LuaHighlighter::highlightBlock(const QString& text) {
  static const QRegularExpression token(
      "(?<long>--\\[\\[)|(?<comment>--.*)|(?<text>\"(\\\\.|[^\"])*\"?|'(\\\\.|[^'])*'?)|"
      "\\b(?<keyword>and|break|do|else|elseif|end|false|for|function|goto|if|in|local|nil|not|or|repeat|return|then|"
      "true|until|while)\\b");
  constexpr int in_long_comment = 1;
  const Theme theme(widget_.palette());
  const auto paint = [this](qsizetype from, qsizetype to, const QColor& color) {
    setFormat(static_cast<int>(from), static_cast<int>(to - from), color);
    return to;
  };
  const auto paint_long_comment = [&](qsizetype from) {
    const qsizetype end = text.indexOf("]]", from);
    if (end < 0) setCurrentBlockState(in_long_comment);
    return paint(from, end < 0 ? text.size() : end + 2, theme.faint_text);
  };
  setCurrentBlockState(0);
  qsizetype at = previousBlockState() == in_long_comment ? paint_long_comment(0) : 0;
  for (QRegularExpressionMatch match = token.match(text, at); match.hasMatch(); match = token.match(text, at)) {
    at = match.hasCaptured("long") ? paint_long_comment(match.capturedStart())
                                   : paint(match.capturedStart(), match.capturedEnd(),
                                           match.hasCaptured("comment") ? theme.faint_text
                                           : match.hasCaptured("text")  ? theme.good_text
                                                                        : widget_.palette().color(QPalette::Link));
  }
}

}  // namespace passlens::views
