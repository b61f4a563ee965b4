#pragma once

#include <QPlainTextEdit>

#include "views/course/lua_highlighter.h"

namespace passlens::views {

/// An editor for rules, with line numbers, and a mark on the line that is at fault.
class LuaEditor : public QPlainTextEdit {
  Q_OBJECT

 public:
  explicit LuaEditor(QWidget* parent = nullptr);

  /// Line 0 takes the mark away. An error is underlined and gets a cross; any other line only a pointer.
  void mark_line(int line, const QString& message, bool is_error);
  /// From 1. The mark moves with its line as the text is edited.
  int marked_line() const { return mark_.isNull() ? 0 : mark_.blockNumber() + 1; }
  void go_to_line(int line);
  /// As one edit, which can be undone.
  void replace_text(const QString& text);

 Q_SIGNALS:
  void save_requested();

 protected:
  bool event(QEvent* event) override;
  bool viewportEvent(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void fit_gutter();
  void paint_gutter();
  void show_mark();
  void indent_lines(bool is_outwards);

  QWidget* gutter_ = new QWidget(this);
  LuaHighlighter* highlighter_ = new LuaHighlighter(document(), *this);
  QTextCursor mark_;
  QString message_;
  bool is_error_ = false;
};

}  // namespace passlens::views
