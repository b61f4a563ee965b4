#include "views/course/lua_editor.h"

#include <QPainter>
#include <QRegularExpression>
#include <QTextBlock>
#include <QToolTip>

#include "views/style/appearance.h"
#include "views/style/text.h"
#include "views/style/theme.h"

namespace passlens::views {
namespace {

constexpr QLatin1StringView indent("  ");

}  // namespace

LuaEditor::LuaEditor(QWidget* parent) : QPlainTextEdit(parent) {
  setFont(code_font());
  gutter_->installEventFilter(this);
  connect(this, &QPlainTextEdit::blockCountChanged, this, &LuaEditor::fit_gutter);
  connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
}

void LuaEditor::mark_line(int line, const QString& message, bool is_error) {
  // Lua reports a missing `end` on the empty line after the last.
  QTextBlock block = document()->findBlockByNumber(std::min(line, blockCount()) - 1);
  while (block.isValid() && block.text().trimmed().isEmpty() && block.previous().isValid()) block = block.previous();
  mark_ = block.isValid() ? QTextCursor(block) : QTextCursor();
  message_ = message;
  is_error_ = is_error;
  show_mark();
}

void LuaEditor::show_mark() {
  QList<QTextEdit::ExtraSelection> marks;
  if (!mark_.isNull()) {
    const Theme theme(palette());
    QTextEdit::ExtraSelection& words = marks.emplace_back(QTextEdit::ExtraSelection{QTextCursor(mark_.block()), {}});
    words.cursor.movePosition(QTextCursor::Right, QTextCursor::MoveAnchor,
                              static_cast<int>(mark_.block().text().indexOf(QRegularExpression("\\S|$"))));
    words.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    words.format.setBackground(is_error_ ? Theme::faded(theme.problem_text, 0.15) : theme.changed_background);
    words.format.setUnderlineColor(theme.problem_text);
    words.format.setUnderlineStyle(is_error_ ? QTextCharFormat::WaveUnderline : QTextCharFormat::NoUnderline);
  }
  setExtraSelections(marks);
  gutter_->update();
}

void LuaEditor::go_to_line(int line) {
  const QTextBlock block = document()->findBlockByNumber(line - 1);
  if (block.isValid()) setTextCursor(QTextCursor(block));
}

void LuaEditor::replace_text(const QString& text) {
  QTextCursor all(document());
  all.select(QTextCursor::Document);
  all.insertText(text);
  moveCursor(QTextCursor::Start);
}

void LuaEditor::fit_gutter() {
  const int width = fontMetrics().horizontalAdvance(QString("00%1").arg(std::max(blockCount(), 10)));
  setViewportMargins(width, 0, 0, 0);
  gutter_->setGeometry(contentsRect().x(), contentsRect().y(), width, contentsRect().height());
  setTabStopDistance(fontMetrics().horizontalAdvance(indent));
}

void LuaEditor::paint_gutter() {
  QPainter painter(gutter_);
  const Theme theme(palette());
  painter.fillRect(gutter_->rect(), theme.canvas);
  for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
    const QRectF line(2, blockBoundingGeometry(block).translated(contentOffset()).top(), gutter_->width() - 5,
                      fontMetrics().height());
    if (line.top() > gutter_->height()) break;
    const bool is_marked = block.blockNumber() + 1 == marked_line();
    painter.setPen(!is_marked ? theme.faint_text : is_error_ ? theme.problem_text : theme.text);
    painter.drawText(line, Qt::AlignRight, QString::number(block.blockNumber() + 1));
    if (is_marked) painter.drawText(line, Qt::AlignLeft, is_error_ ? "✗" : "▸");
  }
}

bool LuaEditor::eventFilter(QObject* watched, QEvent* event) {
  if (watched == gutter_ && event->type() == QEvent::Paint) paint_gutter();
  return QPlainTextEdit::eventFilter(watched, event);
}

bool LuaEditor::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->matches(QKeySequence::Save)) {
    event->accept();
    return true;
  }
  if (event->type() == QEvent::FontChange) fit_gutter();
  if (event->type() == QEvent::PaletteChange) {
    highlighter_->rehighlight();
    show_mark();
  }
  return QPlainTextEdit::event(event);
}

bool LuaEditor::viewportEvent(QEvent* event) {
  if (event->type() == QEvent::Resize) fit_gutter();
  if (event->type() != QEvent::ToolTip) return QPlainTextEdit::viewportEvent(event);
  const auto& help = static_cast<const QHelpEvent&>(*event);
  const bool is_on_mark = cursorForPosition(help.pos()).blockNumber() + 1 == marked_line();
  QToolTip::showText(help.globalPos(), is_on_mark ? tooltip(message_) : QString());
  return true;
}

void LuaEditor::keyPressEvent(QKeyEvent* event) {
  const bool is_plain = !isReadOnly() && (event->modifiers() & (Qt::ControlModifier | Qt::AltModifier)) == 0;
  if (event->matches(QKeySequence::Save)) {
    Q_EMIT save_requested();
  } else if (is_plain && (event->key() == Qt::Key_Tab || event->key() == Qt::Key_Backtab)) {
    indent_lines(event->key() == Qt::Key_Backtab);
  } else if (is_plain && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
    const QString before = textCursor().block().text().left(textCursor().positionInBlock());
    insertPlainText("\n" + before.left(before.indexOf(QRegularExpression("\\S|$"))));
    ensureCursorVisible();
  } else {
    QPlainTextEdit::keyPressEvent(event);
  }
}

void LuaEditor::indent_lines(bool is_outwards) {
  QTextCursor selection = textCursor();
  const QTextBlock end =
      document()->findBlock(std::max(selection.selectionEnd() - 1, selection.selectionStart())).next();
  selection.beginEditBlock();
  for (QTextBlock block = document()->findBlock(selection.selectionStart()); block.isValid() && block != end;
       block = block.next()) {
    QTextCursor start(block);
    if (!is_outwards) start.insertText(indent);
    for (int i = 0; is_outwards && i < indent.size() && block.text().startsWith(' '); ++i) start.deleteChar();
  }
  selection.endEditBlock();
}

}  // namespace passlens::views
